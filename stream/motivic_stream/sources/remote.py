"""One forwarder, as the analysis hears it: by the sender's clock, whatever the network does."""

import math
from time import perf_counter

from motivic_stream.live.performer import Performer
from motivic_stream.midi.echoes import EchoFilter
from motivic_stream.mqtt.forwarding import Heartbeat, Packet
from motivic_stream.sources.inlet import CATCH_UP
from motivic_stream.sources.sink import Gate
from motivic_stream.state import Input

GONE_SECONDS = 5.0
"""A forwarder that has not been heard for this long is taken to have gone."""


class Remote:
    def __init__(self, name: str, performer: Performer, max_rate: int) -> None:
        """`name` is the one in its topics. Of two with one name, the second's performer differs."""
        self.name, self.performer = name, performer
        self.run: str | None = None
        self.heard = -math.inf
        self._gate, self._echoes = Gate(max_rate, performer.dropped), EchoFilter()
        self._next, self._offset = 0, 0.0
        self._last: tuple[float, float] | None = None
        self._online = self._beats = False
        self._port = Input(connected=True, name=name)
        self.lose("waiting for `motivic forward`")

    @property
    def is_heard(self) -> bool:
        return perf_counter() < self.heard + GONE_SECONDS

    @property
    def is_gone(self) -> bool:
        return not (self._online or self.is_heard)

    def play(self, packet: Packet) -> None:
        performer, now = self.performer, perf_counter()
        if not self._follow(packet.run, packet.seq, packet.messages[0][0]):
            performer.dropped["forward_repeated"] += len(packet.messages)
            return
        self._next += len(packet.messages)
        due = self._when_due(packet.messages[-1][0], now)
        for t, message in packet.messages:
            if not self._echoes.is_echo(message, now) and self._gate.admits(message, now):
                performer.feed(message, round(t + self._offset, 6), due)

    def beat(self, beat: Heartbeat) -> None:
        """No timer runs past the next heartbeat, so a hold in the network is no rest."""
        if beat.until <= beat.t:
            self.lose("`motivic forward` is offline")
        elif self._follow(beat.run, beat.seq, beat.t):
            self._beats, self._port = True, beat.input
            self.performer.clock.set(beat.t + self._offset)
            self.come_online()
            self.performer.expect(beat.until + self._offset)

    def show_port(self, port: Input) -> None:
        """Heartbeats say the same, and also whose port it is."""
        if not self._beats:
            self._port = port
            if self._online:
                self.performer.set_input(port)

    def come_online(self) -> None:
        self._online = True
        self.performer.set_input(self._port)

    def check_heartbeat(self) -> None:
        if self._beats and not self.is_heard:
            self.lose("`motivic forward` is not heard")

    def lose(self, detail: str) -> None:
        self._online, self._beats, self.heard = False, False, -math.inf
        self.performer.set_input(Input(connected=False, name=self._port.name, detail=detail))
        self.performer.expect(math.inf)

    def _follow(self, run: str, seq: int, t: float) -> bool:
        """Catch up with the sender's count of messages. False if that has been passed."""
        performer, self.heard = self.performer, perf_counter()
        if run != self.run:
            # The forwarder's clock has begun again, and ours must not.
            performer.expect(math.inf)
            performer.release_all()
            self._offset = round(performer.clock.now() - t, 4)
            self.run, self._next, self._last, self._beats = run, seq, None, False
        if seq > self._next:
            performer.dropped["forward_lost"] += seq - self._next
            performer.release_all()
            self._next = seq
        return seq == self._next

    def _when_due(self, t: float, now: float) -> float:
        """When a packet would have come on the quickest journey so far, to tell how late it is."""
        last_t, last_due = self._last or (t, now)
        self._last = t, min(now, last_due + max(0.0, t - last_t) * CATCH_UP)
        return self._last[1]
