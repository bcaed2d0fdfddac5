"""What a plugin is given in order to act."""

import math
from operator import index

import msgspec

from motivic import events
from motivic.catalog import Catalog
from motivic.commands import Command
from motivic_stream.plugins.calls import Link, Play, Publish, Send, StopPlaying, Time
from motivic_stream.requests.packed import pack


class Context:
    """One source, as a plugin sees it. Times are seconds on the clock of that source's events.

    Its methods may be called from any thread or task, and raise ValueError for what is unfit.
    """

    def __init__(self, source: str, link: Link) -> None:
        self._link = link
        self.source = source
        self.catalog = Catalog()
        """The motives and sections that are known."""
        self.section: events.Section | None = None
        self.key: events.Key | None = None
        self.chord: events.Chord | None = None
        self.bpm: float | None = None
        """The tempo, while there are beats."""
        self.beat: events.Beat | None = None
        """The latest, even after the beats have stopped."""

    def time(self) -> float:
        """The time now, which is a little past that of the event in hand."""
        return self._link(Time(self.source)) or 0.0

    def next_beat(self) -> float:
        """When the next beat is due, if the latest pulse goes on. Before any beat, now."""
        now = self.time()
        if not (self.beat and self.beat.bpm > 0):
            return now
        period = 60 / self.beat.bpm
        return self.beat.next + period * max(0, math.ceil((now - self.beat.next) / period))

    def play(
        self,
        pitch: int,
        *,
        at: float | None = None,
        length: float = 0.5,
        velocity: int = 80,
        channel: int = 1,
    ) -> None:
        """Have a note played on the MIDI output, now or `at` a time, and ended after its length."""
        at = None if at is None else float(at)
        note = Play(self.source, index(pitch), at, float(length), index(velocity), index(channel))
        self._link(note)

    def stop_playing(self) -> None:
        """End this plugin's notes for this source, and call off those that are still to come."""
        self._link(StopPlaying(self.source))

    def send(self, command: Command) -> None:
        """Have the source carry out one of `motivic.commands`, as a control request would."""
        self._link(Send(self.source, pack(command)))

    def publish(self, topic: str, payload: object) -> None:
        """On `motivic/<source>/plugin/<plugin>/<topic>`. All but text and bytes goes as JSON."""
        if isinstance(payload, str):
            payload = payload.encode()
        data = payload if isinstance(payload, bytes) else msgspec.json.encode(payload)
        self._link(Publish(self.source, topic, data))
