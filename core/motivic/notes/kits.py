"""Which channels are drum parts: by the settings, and as GS, XG or General MIDI 2 declares."""

from collections.abc import Iterable, Sequence

from motivic.note import DRUM_CHANNEL

GM2_DRUMS, GM2_MELODY, XG_DRUMS = 120, 121, (126, 127)
"""Banks. Under GS, the last two hold ordinary instruments."""
GS_PARTS = (10, *range(1, 10), *range(11, 17))
"""Their channels."""


class Kits:
    def __init__(self, configured: Iterable[int]) -> None:
        self._configured = frozenset(configured)
        self.channels = set(self._configured)
        self._banks: dict[int, int] = {}
        self._by_bank: set[int] = set()
        self._is_gs = False

    def select_bank(self, channel: int, bank: int) -> None:
        self._banks[channel] = bank

    def change_program(self, channel: int) -> None:
        """Many files choose bank 0 on their drum channel, so that undoes only another bank."""
        bank = self._banks.get(channel)
        if bank == GM2_DRUMS or (bank in XG_DRUMS and not self._is_gs):
            if channel not in self.channels:
                self._by_bank.add(channel)
            self._declare(channel, drums=True)
        elif bank == GM2_MELODY or channel in self._by_bank:
            self._by_bank.discard(channel)
            self._declare(channel, drums=False)

    def take_sysex(self, message: Sequence[int]) -> None:
        match list(message[1:9]):
            case [0x41, _, 0x42, 0x12, 0x40, part, 0x15, kit] if part >> 4 == 1:
                self._declare(GS_PARTS[part & 15], drums=kit > 0)
            case [0x43, _, 0x4C, 0x08, part, 0x07, kit, _] if 0 <= part < 16:
                self._declare(part + 1, drums=kit > 0)
            case [0x41, _, 0x42, 0x12, 0x40 | 0x00, 0x00, 0x7F, _]:
                self._reset(gs=True)
            case [0x43, _, 0x4C, 0x00, 0x00, 0x7E, _, _] | [0x7E, _, 0x09, 0x01 | 0x03, _]:
                self._reset(gs=False)

    def _declare(self, channel: int, *, drums: bool) -> None:
        """A channel that the user has made a drum part stays one."""
        if drums:
            self.channels.add(channel)
        elif channel == DRUM_CHANNEL or channel not in self._configured:
            self.channels.discard(channel)

    def _reset(self, *, gs: bool) -> None:
        self.channels, self._banks, self._by_bank = set(self._configured), {}, set()
        self._is_gs = gs
