"""Plays the plugins' notes. It is in Motivic's own process, so no plugin's end leaves one on."""

import asyncio
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from motivic import midi
from motivic_stream.midi.messages import CHANNELS
from motivic_stream.midi.outlet import Outlet
from motivic_stream.plugins.calls import Play

MOST_NOTES = 10_000
"""That sound or are still to come, of one plugin."""


class ChannelPitch(NamedTuple):
    channel: int
    """From 0."""
    pitch: int


@dataclass(eq=False)
class ScheduledNote:
    plugin: Hashable
    source: str
    key: ChannelPitch
    velocity: int
    seconds: float


class NoteScheduler:
    def __init__(self, outlet: Outlet, dropped: Counter[str]) -> None:
        self._outlet, self._dropped = outlet, dropped
        self._timers: dict[Hashable, dict[ScheduledNote, asyncio.TimerHandle]] = {}
        """By plugin, what will start each note or, if it sounds, end it."""
        self._sounding: dict[ChannelPitch, ScheduledNote] = {}
        self._unended: set[ChannelPitch] = set()
        """Keys that came up while the port was away."""

    def play(self, plugin: Hashable, call: Play, wait: float, seconds: float) -> None:
        """After the `wait`, for so many `seconds`. Raises ValueError if too many notes wait."""
        if len(self._timers.get(plugin, ())) >= MOST_NOTES:
            raise ValueError(f"at most {MOST_NOTES:,} notes can wait to be played")
        note = ScheduledNote(
            plugin, call.source, ChannelPitch(call.channel - 1, call.pitch), call.velocity, seconds
        )
        timer = asyncio.get_running_loop().call_later(wait, self._strike, note)
        self._timers.setdefault(plugin, {})[note] = timer

    def stop(self, plugin: Hashable, source: str | None = None) -> None:
        """End or call off its notes for this source, or for all."""
        for note in list(self._timers.get(plugin, ())):
            if source in (None, note.source):
                self._end(note)

    def stop_all(self) -> None:
        for plugin in self._timers:
            self.stop(plugin)

    def clear(self) -> None:
        """For a port that has just opened: an unplug or a kill may have left notes on."""
        for key in list(self._unended):
            self._release(key)
        for channel in CHANNELS:
            self._outlet.send((midi.CONTROLLER | channel, midi.ALL_NOTES_OFF, 0))

    def _strike(self, note: ScheduledNote) -> None:
        if earlier := self._sounding.get(note.key):
            self._end(earlier)
        if self._outlet.send((midi.NOTE_ON | note.key.channel, note.key.pitch, note.velocity)):
            self._sounding[note.key] = note
            timer = asyncio.get_running_loop().call_later(note.seconds, self._end, note)
            self._timers[note.plugin][note] = timer
        else:
            self._dropped["plugin_notes_unsent"] += 1
            self._end(note)

    def _end(self, note: ScheduledNote) -> None:
        self._timers[note.plugin].pop(note).cancel()
        if self._sounding.get(note.key) is note:
            del self._sounding[note.key]
            self._release(note.key)

    def _release(self, key: ChannelPitch) -> None:
        if self._outlet.send((midi.NOTE_OFF | key.channel, key.pitch, 0)):
            self._unended.discard(key)
        else:
            self._unended.add(key)
