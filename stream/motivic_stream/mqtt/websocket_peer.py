"""A client of the embedded broker that speaks MQTT over WebSocket, as a browser must.

The websockets library only makes and reads the bytes, so the limits of any `Peer` hold here too,
from before the handshake. amqtt's own WebSocket listener has no limits, and lets in any web site.
"""

import asyncio
import logging
from collections.abc import Sequence
from http import HTTPStatus

from websockets import CloseCode, Frame, Opcode, Request, ServerProtocol, State, Subprotocol

from motivic_stream.mqtt.origins import is_allowed
from motivic_stream.mqtt.peer import MAX_PAYLOAD_BYTES, Peer
from motivic_stream.process.throttled_log import ThrottledLog

CHUNK_BYTES = 1 << 16
MAX_FRAME_BYTES = MAX_PAYLOAD_BYTES + (1 << 17)
"""With room for the packet's topic."""

_library_log = logging.Logger("websockets", logging.CRITICAL)


class WebSocketPeer(Peer):
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        refusals: ThrottledLog,
        origins: Sequence[str],
    ) -> None:
        super().__init__(reader, writer, refusals)
        self._origins = origins
        self._unread = bytearray()
        """A frame may hold part of a packet, or several."""
        self._ended = False
        """The socket stays open a little longer, or amqtt would drop the last packets."""
        self._websocket = ServerProtocol(
            subprotocols=[Subprotocol("mqtt")], max_size=MAX_FRAME_BYTES, logger=_library_log
        )

    async def read_exactly(self, n: int) -> bytes:
        while len(self._unread) < n:
            if self._ended or not (chunk := await self.stream.read(CHUNK_BYTES)):
                raise asyncio.IncompleteReadError(b"", n)
            self._take(chunk)
        data = bytes(self._unread[:n])
        del self._unread[:n]
        return data

    def write(self, data: bytes) -> None:
        if self._websocket.state is State.OPEN:
            self._websocket.send_binary(data)
            self._flush()

    async def close(self) -> None:
        if self._websocket.state is State.OPEN:
            self._websocket.send_close(CloseCode.GOING_AWAY)
            self._flush()
        await super().close()

    def _take(self, chunk: bytes) -> None:
        self._websocket.receive_data(chunk)
        for event in self._websocket.events_received():
            match event:
                case Request():
                    if not self._shake_hands(event):
                        break  # frames may have come with the request
                case Frame(opcode=Opcode.BINARY | Opcode.CONT):
                    self._unread += event.data
                case Frame(opcode=Opcode.TEXT):
                    self._ended = True  # rule MQTT-6.0.0-1
                    break
        self._flush()

    def _shake_hands(self, request: Request) -> bool:
        """A request with no Origin is a program's, which could as well use TCP."""
        origins = request.headers.get_all("Origin")
        if refused := [each for each in origins if not is_allowed(each, self._origins)]:
            self.refusals.warn(_explain(refused[0]))
            response = self._websocket.reject(HTTPStatus.FORBIDDEN, "This origin is not listed.\n")
        else:
            response = self._websocket.accept(request)
        self._websocket.send_response(response)
        return response.status_code == HTTPStatus.SWITCHING_PROTOCOLS

    def _flush(self) -> None:
        for data in self._websocket.data_to_send():
            if data:
                super().write(data)
            else:  # the library's sign for the end
                self._ended = True


def _explain(origin: str) -> str:
    if origin in ("null", "file://"):
        return (
            "refused a page that was opened as a file, or in a sandboxed frame: "
            "serve it from http://localhost"
        )
    return f"refused a page from {origin[:200]!r}: if it is yours, add that to `embedded.origins`"
