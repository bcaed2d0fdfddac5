"""One source's connection to the broker: a last will belongs to a connection.

Events go out at QoS 0, so none is ever sent twice. What is written to a socket cannot be taken
back, so the broker is asked for a receipt now and then, and while one is overdue events wait in a
bounded queue, from which the stale ones can still be dropped.
"""

import asyncio
import math
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import NamedTuple

import aiomqtt

from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.client import TIMEOUT_SECONDS, Client
from motivic_stream.mqtt.connection import Reconnector
from motivic_stream.mqtt.settings import MqttSettings
from motivic_stream.mqtt.topics import OFFLINE, ONLINE
from motivic_stream.process.tasks import together

WINDOW = 512
"""Messages that may be on their way without a receipt."""
RECEIPT_SECONDS = 0.25
OVERDUE_SECONDS = 0.5
LAST_TRY_SECONDS = 1.0
"""How long closing waits for an absent broker."""


class Queued(NamedTuple):
    since: float
    topic: str
    payload: bytes


class Publisher:
    """Keeps `online` retained on the `presence` topic, and `offline` once it is gone."""

    def __init__(
        self,
        broker: Broker,
        settings: MqttSettings,
        presence: str,
        dropped: Counter[str],
        requests: tuple[str, Callable[[aiomqtt.Message], Awaitable[None]]] | None = None,
    ) -> None:
        self._settings, self._presence, self._requests = settings, presence, requests
        self._dropped = dropped
        self._reconnector = Reconnector(
            broker, aiomqtt.Will(presence, OFFLINE, qos=1, retain=True), patient=True
        )
        self._client: Client | None = None
        self._queue: deque[Queued] = deque()
        self._state = {presence: ONLINE}
        self._unsent_state: dict[str, bytes] = {}
        self._unconfirmed, self._overdue = 0, math.inf
        self._ask, self._progress = asyncio.Event(), asyncio.Event()
        self._source_waits = False
        self._task = asyncio.create_task(self._stay_connected())

    @property
    def connected(self) -> bool:
        return self._client is not None

    @property
    def is_keeping_up(self) -> bool:
        return self.connected and not self._queue

    def send(self, topic: str, payload: bytes) -> None:
        self._queue.append(Queued(perf_counter(), topic, payload))
        if len(self._queue) > self._settings.max_queue:
            self._queue.popleft()
            self._dropped["mqtt_overflow"] += 1
        self._flush()

    def retain(self, topic: str, payload: bytes) -> None:
        self._state[topic] = self._unsent_state[topic] = payload
        self._flush()

    async def wait_until_connected(self) -> None:
        while not self._client:
            await self._next_progress()

    async def wait_for_room(self, waiting: int = WINDOW) -> None:
        """Lets a source that can wait, such as a file, go no faster than the broker."""
        self._source_waits = len(self._queue) > waiting
        while self._source_waits and self._client and self._queue:
            await self._next_progress()
        self._source_waits = False

    async def close(self) -> bool:
        """Flush, and go offline. False if the broker could not be given everything."""
        try:
            while not self._client or self._queue or self._unsent_state or self._unconfirmed:
                self._ask.set()
                async with asyncio.timeout(TIMEOUT_SECONDS if self._client else LAST_TRY_SECONDS):
                    await self._next_progress()
            self._state[self._presence] = OFFLINE
            await self._client.publish(self._presence, OFFLINE, qos=1, retain=True)
            self._client.say_goodbye()
        except TimeoutError, aiomqtt.MqttError:
            return False
        finally:
            self._task.cancel()
            await asyncio.wait([self._task])
        return True

    async def _stay_connected(self) -> None:
        while True:
            async with self._reconnector.connect() as client:
                topics = [self._presence, *(self._requests or ())[:1]]
                await client.subscribe([(topic, 0) for topic in topics])
                self._client, self._unsent_state = client, dict(self._state)
                # `online` goes last, or a listener would take the last run's state for this one's.
                self._unsent_state[self._presence] = self._unsent_state.pop(self._presence)
                try:
                    self._flush()
                    await together([self._confirm(client), self._receive(client)])
                finally:
                    self._dropped += Counter(mqtt_unconfirmed=self._unconfirmed)
                    self._client, self._unconfirmed, self._overdue = None, 0, math.inf
                    self._progress.set()

    def _flush(self) -> None:
        queue, client, now = self._queue, self._client, perf_counter()
        # Nothing falls behind the music while the music itself is waiting.
        while (
            queue and now - queue[0].since > self._settings.stale_after and not self._source_waits
        ):
            queue.popleft()
            self._dropped["mqtt_stale"] += 1
        if not client or now > self._overdue:
            return
        if self._overdue == math.inf and (queue or self._unsent_state or self._unconfirmed):
            self._overdue = now + OVERDUE_SECONDS
            asyncio.get_running_loop().call_later(RECEIPT_SECONDS, self._ask.set)
        if self._unsent_state:
            for topic, payload in self._unsent_state.items():
                client.post(topic, payload, retain=True)
            self._unsent_state.clear()
            self._progress.set()
        while queue and self._unconfirmed < WINDOW:
            _, topic, payload = queue.popleft()
            client.post(topic, payload)
            self._unconfirmed += 1
        if self._unconfirmed >= WINDOW // 2:
            self._ask.set()

    async def _confirm(self, client: Client) -> None:
        while True:
            await self._ask.wait()
            self._ask.clear()
            count = self._unconfirmed
            await client.round_trip()
            self._unconfirmed -= count
            self._overdue = math.inf
            self._flush()
            self._progress.set()

    async def _receive(self, client: Client) -> None:
        async for message in client.incoming():
            if message.retain:
                continue  # a request left on the broker was not meant for this moment
            if message.topic.value != self._presence:
                if self._requests:
                    await self._requests[1](message)
            elif message.payload == OFFLINE and self._state[self._presence] == ONLINE:
                # The will of an earlier connection may come after this one said `online`.
                self.retain(self._presence, ONLINE)

    async def _next_progress(self) -> None:
        self._progress.clear()
        await self._progress.wait()
