"""MPE zones, in which each note of one player comes on a channel of its own."""

from motivic.notes.settings import NoteSettings

LOWER, UPPER = 1, 16
"""The two master channels."""
MOST_MEMBERS = 15
DATA_ENTRY, NRPN_FINE, NRPN_COARSE, RPN_FINE, RPN_COARSE = 6, 98, 99, 100, 101
CONTROLLERS = frozenset({DATA_ENTRY, NRPN_FINE, NRPN_COARSE, RPN_FINE, RPN_COARSE})
CONFIGURATION = {RPN_COARSE: 0, RPN_FINE: 6}


class Zones:
    def __init__(self, settings: NoteSettings) -> None:
        self._drum_channels = frozenset(settings.drum_channels)
        self._members = {LOWER: 0, UPPER: 0}
        self._selected: dict[int, dict[int, int]] = {LOWER: {}, UPPER: {}}
        self.players = list(range(UPPER + 1))
        """For each channel, the one that its notes are reported on."""
        self.drums = self._drum_channels
        if settings.mpe != "auto":
            self._configure(LOWER if settings.mpe == "lower" else UPPER, MOST_MEMBERS)

    def control(self, channel: int, controller: int, value: int) -> bool:
        """Take one of `CONTROLLERS`, and say whether the zones have changed."""
        selected = self._selected.get(channel)
        if selected is None:
            return False
        if controller in CONFIGURATION:
            selected[controller] = value
        elif controller != DATA_ENTRY:
            selected.clear()
        elif selected == CONFIGURATION:
            before = self.players
            self._configure(channel, min(value, MOST_MEMBERS))
            return self.players != before
        return False

    def _configure(self, master: int, members: int) -> None:
        """The newer zone takes any channels that both want."""
        other = LOWER + UPPER - master
        self._members[master] = members
        if members:
            self._members[other] = max(0, min(self._members[other], MOST_MEMBERS - 1 - members))
        zones = {
            **dict.fromkeys(range(LOWER + 1, LOWER + 1 + self._members[LOWER]), LOWER),
            **dict.fromkeys(range(UPPER - self._members[UPPER], UPPER), UPPER),
        }
        self.players = [zones.get(channel, channel) for channel in range(UPPER + 1)]
        self.drums = self._drum_channels.difference(zones)
