"""Named motives, given as short MIDI files."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from motivic import Analyzer, Config, events
from motivic.align.match import TOGETHER
from motivic_stream.errors import MotivicError
from motivic_stream.midi.files import MidiReader

MAX_NOTES = 5000
"""In the whole file. The analyzer has its own, lower limit for the melody."""


@dataclass(frozen=True)
class Theme:
    name: str
    path: Path
    notes: events.Occurrence
    lengths: tuple[float, ...]
    drum: bool

    def teach(self, analyzer: Analyzer) -> int:
        """Make the analyzer know this motive from its first occurrence. Returns its id."""
        try:
            return analyzer.teach(self.name, self.notes, lengths=self.lengths, drum=self.drum)
        except ValueError as error:
            raise MotivicError(f"{self.path} cannot be a named motive: {error}") from None


def read_theme(name: str, path: str | Path, config: Config | None = None) -> Theme:
    """The melody of the file's highest channel: all of a single line, or else as heard live."""
    path = Path(path)
    if not name.strip():
        raise MotivicError(f"the motive in {path} has an empty name")
    config = config or Config()
    # The file need not be on the channel that the instrument plays on.
    lines = replace(config.lines, channels=Config().lines.channels)
    analyzer = Analyzer(replace(config, lines=lines))
    heard: list[events.Event] = []
    for t, message in MidiReader(path):
        heard += (e for e in analyzer.feed(message, t) if type(e) in (events.Note, events.Release))
        if analyzer.notes_read > MAX_NOTES:
            raise MotivicError(f"{path} has over {MAX_NOTES} notes; a named motive is a short tune")
    parts: dict[int, list[events.Note]] = {}
    ends: dict[tuple[int, events.NoteName], float] = {}
    for event in heard + analyzer.finish():
        if type(event) is events.Note:
            parts.setdefault(event.channel, []).append(event)
        elif type(event) is events.Release:
            ends[event.channel, (event.onset, event.pitch)] = event.t
    melodies = {c: melody for c, notes in parts.items() if (melody := _melody(notes))}
    if not melodies:
        raise MotivicError(f"{path} has no melody, so it cannot be a named motive")
    channel = max(melodies, key=lambda c: (not parts[c][0].drum, fmean(p for _, p in melodies[c])))
    start = melodies[channel][0][0]
    notes = tuple((round(onset - start, 6), pitch) for onset, pitch in melodies[channel])
    lengths = tuple(ends[channel, note] - note[0] for note in melodies[channel])
    return Theme(name, path, notes, lengths, drum=parts[channel][0].drum)


def _melody(notes: list[events.Note]) -> list[events.NoteName]:
    """A single line, in which no two notes begin together, has no accompaniment to leave out."""
    single = all(b.onset - a.onset > TOGETHER for a, b in pairwise(notes))
    return [(note.onset, note.pitch) for note in notes if single or note.line == 0]
