"""Cues as MIDI notes and controllers, for a DAW or a lighting desk."""

import contextlib
import logging
import math
import time
from collections.abc import Iterable, Sequence

from motivic import Event
from motivic_stream.errors import MotivicError
from motivic_stream.midi.names import find_port
from motivic_stream.midi.settings import Backend
from motivic_stream.midi.system import MidiSystem
from motivic_stream.outputs.complaints import Complaints
from motivic_stream.outputs.cue_board import CUE_TYPES, CueBoard, Message
from motivic_stream.outputs.cue_settings import CueSettings
from motivic_stream.outputs.worker import Worker

log = logging.getLogger(__name__)

NAME = "Motivic cues"
QUEUE_LIMIT = 10_000
SCAN_PERIOD = 0.5
GRACE = 3.0
DRAIN = 0.1
"""Seconds that the port stays open after the last message, which the driver may still hold."""


class MidiCues(Worker[Event]):
    """Waits for its port and opens it again after an unplug. Cues due meanwhile are dropped."""

    def __init__(self, settings: CueSettings, backend: Backend = "auto") -> None:
        super().__init__("midi_cues", limit=QUEUE_LIMIT, grace=GRACE)
        self._wanted, self._board = settings.port, CueBoard(settings)
        self._system = MidiSystem("out", backend, NAME)
        self._complaints = Complaints(log)
        self.connected = self._overflowed = False
        try:
            self._connect()
        except MotivicError:
            self._system.close()
            raise

    def send(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, CUE_TYPES):
                if len(self._jobs) == QUEUE_LIMIT:
                    self._overflowed = True
                self._put(event)

    def _work(self) -> None:
        next_scan = 0.0
        while not self._finished:
            due = min(next_scan, self._board.deadline) - time.monotonic()
            events, now = self._take(max(due, 0)), time.monotonic()
            if now >= next_scan:
                next_scan = now + SCAN_PERIOD
                self._check_port()
            if self._overflowed:  # the end of a held cue may be among those lost
                self._overflowed = False
                self._play(self._board.clear())
            self._play(self._board.advance(now))
            for event in events:
                self._play(self._board.hear(event, now))
        self._play(self._board.advance(math.inf))
        time.sleep(DRAIN)
        self._system.close()

    def _check_port(self) -> None:
        try:
            if self.connected and not self._system.is_open():
                self.connected = False
                self._system.close_port()
            if not self.connected:
                self._connect()
        except MotivicError as error:
            self.connected = False
            self._complaints.warn(f"cannot send MIDI cues: {error}")

    def _connect(self) -> None:
        port: str | None = NAME
        if not self._wanted:
            self._system.open_virtual(NAME)
        elif port := find_port(self._wanted, names := self._system.names()):
            self._system.open(port)
        else:
            there = ", ".join(map(repr, names)) or "none"
            self._complaints.warn(f"waiting for the MIDI output {self._wanted!r} (now: {there})")
            return
        log.info("sending MIDI cues to %s", port)
        self.connected = True
        # An unplug or a kill may have left the other end with a note on.
        self._play(self._board.clear())

    def _play(self, messages: Iterable[Message]) -> None:
        for message in messages:
            if self.connected:
                try:
                    self._system.client.send_message(message)
                    continue
                except Exception as error:  # rtmidi's errors differ from driver to driver
                    self._complaints.warn(f"cannot send MIDI cues: {error}")
                    self.connected = False
                    with contextlib.suppress(Exception):
                        self._system.close_port()
            self._count("unsent")
