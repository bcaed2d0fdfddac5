"""For listeners written in Python: typed events from a broker."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import get_args

import msgspec
from aiomqtt import Message

from motivic import Event
from motivic_stream.mqtt import connection
from motivic_stream.mqtt.broker import Broker
from motivic_stream.mqtt.client import MAX_INCOMING
from motivic_stream.mqtt.topics import topic
from motivic_stream.process.throttled_log import ThrottledLog

log = logging.getLogger(__name__)

LOCAL_BROKER = "mqtt://127.0.0.1:1883"


async def subscribe(
    broker: str | Broker = LOCAL_BROKER,
    *kinds: type[Event],
    source: str | None = None,
    on_connection: Callable[[bool], None] = lambda connected: None,
) -> AsyncGenerator[Event]:
    """Yield events for ever: of these kinds and this source, or by default of all.

    Waits for the broker and outlives its restarts; `on_connection` is told of each change.
    Raises MotivicError for a malformed URL, and if the first login is refused.
    """
    if unknown := [kind for kind in kinds if kind not in get_args(Event)]:
        raise TypeError(f"{unknown[0]!r} is not an event type of motivic.events")
    topics = {topic(source, str(kind.__struct_config__.tag)) for kind in kinds or get_args(Event)}
    decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
    warnings = ThrottledLog(log)
    async with aclosing(_from_thread(broker, sorted(topics))) as messages:
        async for message in messages:
            if isinstance(message, bool):
                on_connection(message)
                continue
            try:
                event = decoder.decode(message.payload)
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                warnings.warn(f"skipped a message on {message.topic.value!r}: {error}")
                continue
            # Motivic retains no event, so a retained one is somebody's old copy.
            if not message.retain and (not kinds or type(event) in kinds):
                yield event


async def _from_thread(broker: str | Broker, topics: list[str]) -> AsyncGenerator[Message | bool]:
    """The messages, and whether it is connected at each change.

    They come from a loop of their own, since aiomqtt cannot use the caller's default on Windows.
    """
    ours, theirs = asyncio.get_running_loop(), asyncio.SelectorEventLoop()
    waiting: deque[Message | bool | Exception] = deque()
    news = asyncio.Event()

    def put(item: Message | bool | Exception) -> None:
        waiting.append(item)
        if len(waiting) == 1:
            with suppress(RuntimeError):  # the caller's loop has closed
                ours.call_soon_threadsafe(news.set)

    async def listen() -> None:
        try:
            async with aclosing(connection.subscribe(broker, topics, put)) as messages:
                async for message in messages:
                    if len(waiting) < MAX_INCOMING:
                        put(message)
        except Exception as error:
            put(error)

    def run() -> None:
        with (
            asyncio.Runner(loop_factory=lambda: theirs) as runner,
            suppress(asyncio.CancelledError),
        ):
            runner.get_loop().run_until_complete(task)

    task = theirs.create_task(listen())
    threading.Thread(target=run, name="motivic subscriber", daemon=True).start()
    try:
        while True:
            await news.wait()
            news.clear()
            while waiting:
                if isinstance(item := waiting.popleft(), Exception):
                    raise item
                yield item
                await asyncio.sleep(0)  # a backlog must not starve the caller's other tasks
    finally:
        with suppress(RuntimeError):  # it has ended by itself
            theirs.call_soon_threadsafe(task.cancel)
