"""Whose each channel is. In an MPE zone or on a guitar, one player's notes come on many."""

from motivic.notes.settings import NoteSettings

LOWER, UPPER = 1, 16
"""The two master channels."""
MOST_MEMBERS = 15


class Zones:
    def __init__(self, settings: NoteSettings) -> None:
        self._members = {LOWER: 0, UPPER: 0}
        self._fixed = settings.one_player
        self.players = [LOWER if self._fixed else channel for channel in range(UPPER + 1)]
        """For each channel, the one that its notes are reported on."""
        if settings.mpe != "auto":
            self.configure(LOWER if settings.mpe == "lower" else UPPER, MOST_MEMBERS)

    def is_member(self, channel: int) -> bool:
        return not self._fixed and self.players[channel] != channel

    def configure(self, master: int, members: int) -> bool:
        """Say whether the zones have changed. The newer takes any channels that both want."""
        if self._fixed or master not in self._members:
            return False
        other, before = LOWER + UPPER - master, self.players
        self._members[master] = members = min(members, MOST_MEMBERS)
        if members:
            self._members[other] = max(0, min(self._members[other], MOST_MEMBERS - 1 - members))
        zones = {
            **dict.fromkeys(range(LOWER + 1, LOWER + 1 + self._members[LOWER]), LOWER),
            **dict.fromkeys(range(UPPER - self._members[UPPER], UPPER), UPPER),
        }
        self.players = [zones.get(channel, channel) for channel in range(UPPER + 1)]
        return self.players != before
