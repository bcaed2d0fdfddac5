"""Gives each instrument channels of its own, when several of one source send on the same."""

from collections.abc import Hashable, Sequence

from motivic.note import DRUM_CHANNEL
from motivic_stream.midi import codes
from motivic_stream.midi.panel import Panel

DRUMS = DRUM_CHANNEL - 1
PITCHED = [channel for channel in range(16) if channel != DRUMS]


def is_a_note(message: Sequence[int]) -> bool:
    return message[0] & 0xF0 == codes.NOTE_ON and len(message) == 3 and message[2] > 0


def on_channel(channel: int, message: Sequence[int]) -> bytes:
    return bytes((message[0] & 0xF0 | channel, *message[1:]))


class Seating:
    """The first to play on a channel keeps it, and the others take the lowest that are free."""

    def __init__(self) -> None:
        self._seats: dict[tuple[Hashable, int], int] = {}
        self._panels: dict[tuple[Hashable, int], Panel] = {}
        """What each has sent on a channel on which it has not played yet."""

    def is_taken(self, channel: int) -> bool:
        return channel in self._seats.values()

    def seat(self, instrument: Hashable, channel: int) -> int:
        """Drums share theirs, as does one for whom none is left."""
        if (instrument, channel) not in self._seats:
            choices = [channel, *PITCHED] if channel != DRUMS else []
            free = (each for each in choices if not self.is_taken(each))
            self._seats[instrument, channel] = next(free, channel)
        return self._seats[instrument, channel]

    def route(self, instrument: Hashable, message: Sequence[int]) -> list[Sequence[int]]:
        """What to hear for a live message. A pedal unit plays no note, and so is never moved."""
        if message[0] >= codes.SYSEX or len(message) < 2:
            return [message]
        key = instrument, (channel := message[0] & 0xF)
        if (seat := self._seats.get(key)) is not None:
            return [message if seat == channel else on_channel(seat, message)]
        panel = self._panels.setdefault(key, Panel())
        if not is_a_note(message):
            panel.take(bytes(message))
            return [message]
        if (seat := self.seat(*key)) == channel:
            return [message]
        return [*panel.pedals_up(), *[on_channel(seat, m) for m in (*panel.messages(), message)]]
