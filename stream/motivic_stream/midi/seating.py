"""Gives each instrument channels of its own, when several of one source send on the same."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from motivic import midi
from motivic.note import DRUM_CHANNEL
from motivic_stream.midi.messages import CHANNEL_BITS, CHANNELS, on_channel
from motivic_stream.midi.panel import Panel

DRUMS = DRUM_CHANNEL - 1
PITCHED = [channel for channel in CHANNELS if channel != DRUMS]


class Seating:
    """The first to play on a channel keeps it, and the others take the lowest that are free."""

    def __init__(self) -> None:
        self._seats: dict[tuple[Hashable, int], int] = {}
        self._panels: dict[tuple[Hashable, int], Panel] = defaultdict(Panel)
        """What each has sent besides notes."""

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
        if message[0] >= midi.SYSEX or len(message) < 2:
            return [message]
        key = instrument, (channel := message[0] & CHANNEL_BITS)
        panel = self._panels[key]
        if message[0] >= midi.KEY_PRESSURE:
            panel.take(bytes(message))
        if key not in self._seats and midi.is_note_on(message) and self.seat(*key) != channel:
            return [*self._leave(panel, channel), *self._moved(key, *panel.messages(), message)]
        return self._moved(key, message) if self._seats.get(key, channel) != channel else [message]

    def _moved(self, key: tuple[Hashable, int], *messages: Sequence[int]) -> list[Sequence[int]]:
        return [on_channel(self._seats[key], message) for message in messages]

    def _leave(self, panel: Panel, channel: int) -> list[bytes]:
        """Lift the pedals that it had pressed there, but not those that the channel's own holds."""
        staying = [self._panels[key] for key, seat in self._seats.items() if seat == channel]
        return [up for up in panel.pedals_up() if all(up not in p.pedals_up() for p in staying)]
