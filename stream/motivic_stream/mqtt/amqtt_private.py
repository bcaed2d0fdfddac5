"""All that Motivic uses of amqtt's private parts: how it lets clients in, and passes messages on.

Every subscription is granted at QoS 0, so a message is written straight to its subscribers'
sockets, in order, and the only backlog is there. tests/stream/mqtt/test_private_parts.py fails when
a release changes one of these parts.
"""

# mypy: disable-error-code="import-untyped"

import logging
from collections.abc import Callable
from typing import Any

from amqtt.broker import Broker
from amqtt.mqtt.publish import PublishPacket
from amqtt.session import Session

from motivic_stream.mqtt.peer import Peer


class Router(Broker):  # type: ignore[misc]
    """amqtt's broker with no sockets of its own. `on_backlog` is called when a peer is behind."""

    def __init__(self, admits: Callable[[Session], bool], on_backlog: Callable[[], None]) -> None:
        logging.getLogger("amqtt").setLevel(logging.CRITICAL)
        listeners = {"default": {"type": "external"}}
        super().__init__({"listeners": listeners, "plugins": {}, "session_expiry_interval": 0})
        self.admits, self.on_backlog = admits, on_backlog

    async def serve(self, peer: Peer) -> None:
        """Until the client has gone, after which nothing of it is kept."""
        try:
            await self.external_connected(peer, peer, "default")
        finally:
            if peer.session and (client_id := peer.session.client_id):
                latest, _ = self.sessions.get(client_id, (None, None))
                if latest is peer.session:
                    await self._cleanup_session(client_id)

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        pattern, _ = subscription
        return int(await super().add_subscription((pattern, 0), session))

    async def _handle_client_session(
        self, reader: Any, writer: Any, session: Session, handler: Any, *args: Any
    ) -> None:
        if not self.admits(session):
            # amqtt would first evict any client with the same id, and then keep the stranger's.
            handler.attach(session, reader, writer)
            await handler.mqtt_connack_authorize(False)
            return
        reader.session = session
        await super()._handle_client_session(reader, writer, session, handler, *args)

    async def _authenticate(self, *_: Any) -> bool:
        return True

    async def _broadcast_message(
        self,
        session: Session | None,
        topic: str | None,
        data: bytes | bytearray | None,
        force_qos: int | None = None,
    ) -> None:
        peers = {
            handler.writer
            for pattern, subscribers in self.subscriptions.items()
            if self._matches(topic or "", pattern)
            for subscriber, _ in subscribers
            if (handler := self._get_handler(subscriber))
        }
        if not (peers and topic):
            return
        packet = PublishPacket.build(topic, bytes(data or b""), None, False, 0, False).to_bytes()
        for peer in peers:
            if isinstance(peer, Peer):
                peer.write(packet)
                if peer.backlog:
                    self.on_backlog()

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        # amqtt would greet each new client with the state that anyone else has subscribed to.
        pattern, _ = subscription
        if any(subscriber is session for subscriber, _ in self.subscriptions.get(pattern, ())):
            await super()._publish_retained_messages_for_subscription((pattern, 0), session)
