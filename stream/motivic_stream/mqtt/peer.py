"""One client of the embedded broker: its socket, as amqtt reads and writes it, within limits."""

# mypy: disable-error-code="import-untyped"

import asyncio
import logging
import math
import re
from time import perf_counter

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.errors import MQTTError
from amqtt.session import Session

from motivic_stream.process.throttled_log import ThrottledLog

MAX_PAYLOAD_BYTES = 16 << 20
GREETING_SECONDS = 10.0
OTHER_VERSION = re.compile(rb"\x10.{1,4}\0(?:\x04MQTT|\x06MQIsdp)([^\x04])", re.DOTALL)
"""A CONNECT packet as far as its protocol level, if that is not 3.1.1's."""
OPENING_BYTES = 14
VERSIONS = {3: "MQTT 3.1", 5: "MQTT 5"}
UNACCEPTABLE_VERSION = b"\x20\x02\x00\x01"
"""The CONNACK that rule MQTT-3.1.2-2 asks for."""

log = logging.getLogger(__name__)


class Peer(StreamReaderAdapter, StreamWriterAdapter):  # type: ignore[misc]
    """Speaks MQTT straight over TCP."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, refusals: ThrottledLog
    ) -> None:
        StreamReaderAdapter.__init__(self, reader)
        StreamWriterAdapter.__init__(self, writer)
        self.stream, self.transport, self.refusals = reader, writer.transport, refusals
        self.session: Session | None = None
        """None until the client has been let in."""
        self._heard = perf_counter()
        self._opening = b""

    @property
    def backlog(self) -> int:
        return self.transport.get_write_buffer_size()

    @property
    def frozen(self) -> bool:
        """MQTT allows one and a half times the keep-alive."""
        patience = 1.5 * self.session.keep_alive if self.session else GREETING_SECONDS
        return perf_counter() - self._heard > (patience or math.inf)

    async def read(self, n: int = -1) -> bytes:
        if n > MAX_PAYLOAD_BYTES:
            log.warning("cut off a client that sent over %d MB at once", MAX_PAYLOAD_BYTES >> 20)
            self.transport.abort()
        session = self.session
        if n == 1:
            # A packet begins. amqtt would read on before it had handled the last.
            await asyncio.sleep(0)
        # Reading no faster than messages are passed on leaves a fast publisher to TCP.
        while session and session.delivered_message_queue.qsize():
            if self.transport.is_closing():
                break
            await asyncio.sleep(0)
        data = await self.read_exactly(n)
        if session:
            self._heard = perf_counter()
        elif len(self._opening) < OPENING_BYTES:
            self._opening += data[:OPENING_BYTES]
            self._refuse_other_versions()
        return data

    async def read_exactly(self, n: int) -> bytes:
        return await self.stream.readexactly(n)

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    async def drain(self) -> None:
        """No one waits for a subscriber."""

    async def close(self) -> None:
        self.transport.close()

    def _refuse_other_versions(self) -> None:
        """amqtt would first read the whole packet as 3.1.1, and wait for bytes that never come."""
        if found := OTHER_VERSION.match(self._opening):
            version = VERSIONS.get(ord(found[1]), "another MQTT")
            self.refusals.warn(
                f"refused a client that speaks {version}: set it to MQTT 3.1.1, "
                "or use a broker of your own with --broker"
            )
            self.write(UNACCEPTABLE_VERSION)
            raise MQTTError(version)
