"""A copy of the MIDI file with a marker at each section, phrase and occurrence of a motive."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mido import MetaMessage, MidiTrack

from motivic.midi import NOTE_ON
from motivic_stream.midi.files import MidiReader
from motivic_stream.midi.files.editing import editable
from motivic_stream.midi.files.events import NON_COMMERCIAL
from motivic_stream.midi.files.timing import merged
from motivic_stream.midi.messages import KIND_BITS
from motivic_stream.reports.analysis import Analysis
from motivic_stream.reports.saving import SIGNATURE
from motivic_stream.wording import changes, motive_title

ROUNDING_SECONDS = 1e-5


class Place(NamedTuple):
    seconds: float
    track: int
    tick: int


def with_markers(path: Path, analysis: Analysis) -> bytes:
    """Every other event stays on its own track and tick."""
    reader = MidiReader(path)
    file, places = editable(reader), list(_note_places(reader))
    labels: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for onset, label in _labels(analysis):
        at = bisect_left(places, onset - ROUNDING_SECONDS, key=lambda place: place.seconds)
        place = places[min(at, len(places) - 1)]
        labels[place.track][place.tick].append(label)
    for number, by_tick in labels.items():
        # One marker a tick, since some DAWs keep no more.
        markers = [(t, MetaMessage("marker", text=" / ".join(x))) for t, x in by_tick.items()]
        file.tracks[number] = _with_added(file.tracks[number], markers)
    file.tracks[0].insert(0, MetaMessage("sequencer_specific", data=(NON_COMMERCIAL, *SIGNATURE)))
    saved = BytesIO()
    file.save(file=saved)
    return saved.getvalue()


def _labels(analysis: Analysis) -> list[tuple[float, str]]:
    onsets = dict.fromkeys(onset for onset, _ in analysis.summary.boundaries)
    labels = [(statement.start, statement.title) for statement in analysis.form()]
    labels += [(onset, f"Phrase {number}") for number, onset in enumerate(onsets, 1)]
    for motive in analysis.summary.motives:
        title = motive_title(motive.id, motive.name)
        for appearance in analysis.appearances(motive):
            how = changes(appearance.variation)
            labels.append((appearance.start, title + (how and f" ({how})")))
    # Mido writes text as Latin-1, so this is what puts a name in the file as UTF-8.
    return [(onset, label.encode().decode("latin-1")) for onset, label in labels]


def _note_places(reader: MidiReader) -> Iterator[Place]:
    """In order of time. A marker belongs on the first track of its note's piece."""
    for number, (tracks, tempo_map) in enumerate(reader.pieces()):
        for tick, message in merged([track.messages() for track in tracks]):
            if message[0] & KIND_BITS == NOTE_ON:
                yield Place(tempo_map.seconds(tick), number, int(tick))


def _with_added(track: MidiTrack, markers: list[tuple[int, MetaMessage]]) -> MidiTrack:
    timed = list(zip(accumulate(message.time for message in track), track, strict=True))
    present = {(tick, message.text) for tick, message in timed if message.type == "marker"}
    timed += [(tick, marker) for tick, marker in markers if (tick, marker.text) not in present]
    result, before = MidiTrack(), 0
    for tick, message in sorted(timed, key=lambda pair: pair[0]):
        message.time, before = tick - before, tick
        result.append(message)
    return result
