"""Gives each instrument channels of its own, when several of one source send on the same."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from motivic import midi
from motivic.note import DRUM_CHANNEL
from motivic_stream.midi.instrument_state import InstrumentState
from motivic_stream.midi.messages import CHANNEL_BITS, CHANNELS, on_channel

DRUMS = DRUM_CHANNEL - 1
PITCHED = [channel for channel in CHANNELS if channel != DRUMS]


class ChannelMap:
    """The first to play on a channel keeps it, and the others take the lowest that are free."""

    def __init__(self) -> None:
        self._assigned: dict[tuple[Hashable, int], int] = {}
        self._states: dict[tuple[Hashable, int], InstrumentState] = defaultdict(InstrumentState)
        """What each has sent besides notes. Both are by instrument and the channel it sends on."""

    def is_taken(self, channel: int) -> bool:
        return channel in self._assigned.values()

    def assign(self, instrument: Hashable, channel: int) -> int:
        """Its channel from now on. Drums share theirs, as does any other once none is free."""
        if (instrument, channel) not in self._assigned:
            choices = [channel, *PITCHED] if channel != DRUMS else []
            free = (each for each in choices if not self.is_taken(each))
            self._assigned[instrument, channel] = next(free, channel)
        return self._assigned[instrument, channel]

    def route(self, instrument: Hashable, message: Sequence[int]) -> list[Sequence[int]]:
        """What to hear for a live message. A pedal unit plays no note, and so is never moved."""
        if message[0] >= midi.SYSEX or len(message) < 2:
            return [message]
        key = instrument, (channel := message[0] & CHANNEL_BITS)
        state = self._states[key]
        if message[0] >= midi.KEY_PRESSURE:
            state.take(bytes(message))
        if key not in self._assigned and midi.is_note_on(message) and self.assign(*key) != channel:
            return [*self._leave(state, channel), *self._moved(key, *state.messages(), message)]
        stays = self._assigned.get(key, channel) == channel
        return [message] if stays else self._moved(key, message)

    def _moved(self, key: tuple[Hashable, int], *messages: Sequence[int]) -> list[Sequence[int]]:
        return [on_channel(self._assigned[key], message) for message in messages]

    def _leave(self, state: InstrumentState, channel: int) -> list[bytes]:
        """Lift its pedals on the channel, but not those that the channel's owner holds."""
        staying = [self._states[key] for key, given in self._assigned.items() if given == channel]
        return [up for up in state.pedals_up() if all(up not in p.pedals_up() for p in staying)]
