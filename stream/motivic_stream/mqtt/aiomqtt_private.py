"""All that Motivic uses of aiomqtt's and paho's private parts.

tests/stream/mqtt/test_private_parts.py fails when a release changes one of them.
"""

from typing import Any

import aiomqtt
import paho.mqtt.client


class PahoClient(aiomqtt.Client):
    """Gives access to the paho client inside, and can close with no goodbye."""

    @property
    def paho(self) -> paho.mqtt.client.Client:
        return self._client

    def abort(self) -> None:
        """Close the socket at once. Unless it was told goodbye, the broker sends the will."""
        self._client._sock_close()
        for outcome in (self._connected, self._disconnected):
            if outcome.done() and not outcome.cancelled():
                outcome.exception()  # or asyncio logs that nobody looked at it

    def mend_websocket(self) -> None:
        """Keep a packet whose frame the socket took only in part, as it may a large catalog.

        paho's WebSocket then says that it sent 0 bytes, at which paho drops the packet and
        garbles the next. Told that the socket would block, it goes on with the same packet later.
        """
        websocket: Any = self._client.socket()
        send = websocket.send

        def send_or_block(data: bytes) -> int:
            if sent := send(data):
                return int(sent)
            raise BlockingIOError

        websocket.send = send_or_block
