"""Cues as MIDI notes and controllers, for a DAW or a lighting desk."""

import asyncio
import logging
import math
from collections.abc import Iterable, Sequence
from typing import Self

from motivic import Event
from motivic_stream.complaints import Complaints
from motivic_stream.errors import MotivicError
from motivic_stream.midi.names import choices, find_port
from motivic_stream.midi.settings import Backend
from motivic_stream.midi.system import MidiSystem
from motivic_stream.outputs import Output
from motivic_stream.outputs.cue_board import CueBoard, Message
from motivic_stream.outputs.cue_settings import CueSettings

log = logging.getLogger(__name__)

NAME = "Motivic cues"
SCAN_PERIOD = 0.5
DRAIN = 0.1
"""Seconds that the port stays open after the last message, which the driver may still hold."""


class MidiCues(Output):
    """Waits for its port, and opens it again after an unplug. Cues due meanwhile are dropped."""

    def __init__(self, settings: CueSettings, backend: Backend = "auto") -> None:
        super().__init__()
        self._wanted, self._backend, self._board = settings.port, backend, CueBoard(settings)
        self._complaints = Complaints(log)
        self._timer: asyncio.TimerHandle | None = None
        self.connected = False

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._system = MidiSystem("out", self._backend, NAME)
        try:
            self._connect()
        except MotivicError:
            self._system.close()
            raise
        self._watching = asyncio.create_task(self._watch_port())
        return self

    async def __aexit__(self, *error: object) -> None:
        self._watching.cancel()
        if self._timer:
            self._timer.cancel()
        try:
            self._play(self._board.advance(math.inf))
            await asyncio.sleep(DRAIN)
        finally:
            self._system.close()

    def send(self, events: Sequence[Event]) -> None:
        now = self._loop.time()
        for event in events:
            self._play(self._board.hear(event, now))
        self._set_timer()

    def _set_timer(self) -> None:
        # All pulses are equally long, so a new one never ends before the timer that is set.
        if not self._timer and (deadline := self._board.deadline) < math.inf:
            self._timer = self._loop.call_at(deadline, self._end_pulses, deadline)

    def _end_pulses(self, deadline: float) -> None:
        self._timer = None
        self._play(self._board.advance(deadline))
        self._set_timer()

    async def _watch_port(self) -> None:
        while True:
            await asyncio.sleep(SCAN_PERIOD)
            try:
                if not (self.connected and self._system.is_open()):
                    self.connected = False
                    self._system.close_port()
                    self._connect()
            except MotivicError as error:
                self._lose(error)

    def _connect(self) -> None:
        port: str | None = NAME
        if not self._wanted:
            self._system.open_virtual(NAME)
        elif port := find_port(self._wanted, names := self._system.names()):
            self._system.open(port)
        else:
            there = choices(names) or "none"
            self._complaints.warn(f"waiting for the MIDI output {self._wanted!r} (now: {there})")
            return
        log.info("sending MIDI cues to %s", port)
        self.connected = True
        # An unplug or a kill may have left the other end with a note on.
        self._play(self._board.clear())

    def _play(self, messages: Iterable[Message]) -> None:
        for message in messages:
            try:
                if self.connected:
                    self._system.send(message)
            except MotivicError as error:
                self._lose(error)
            if not self.connected:
                self.dropped["midi_cues_unsent"] += 1

    def _lose(self, error: Exception) -> None:
        self.connected = False
        self._complaints.warn(f"cannot send MIDI cues: {error}")
