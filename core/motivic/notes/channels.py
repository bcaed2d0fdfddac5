"""What an instrument has said of its channels, which as a rule it says only once."""

from motivic.notes.bends import Bend
from motivic.notes.kits import Kits
from motivic.notes.settings import NoteSettings
from motivic.notes.zones import Zones


class Channels:
    def __init__(self, settings: NoteSettings) -> None:
        self.zones, self.kits = Zones(settings), Kits(settings.drum_channels)
        self.bends = [Bend() for _ in self.zones.players]

    def set_bend_range(self, channel: int, semitones: int) -> None:
        """The members of an MPE zone share theirs."""
        zones = self.zones
        for other, bend in enumerate(self.bends):
            fellow = zones.is_member(other) and zones.players[other] == zones.players[channel]
            if other == channel or (fellow and zones.is_member(channel)):
                bend.range = semitones
