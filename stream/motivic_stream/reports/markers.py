"""A copy of the MIDI file with a marker at each section, phrase and occurrence of a motive."""

from bisect import bisect_left
from collections import defaultdict
from io import BytesIO
from itertools import accumulate
from pathlib import Path

from mido import MetaMessage, MidiFile, MidiTrack

from motivic_stream.midi.files import load_midi
from motivic_stream.midi.files.reader import ONE_AFTER_ANOTHER
from motivic_stream.midi.files.timing import play
from motivic_stream.midi.files.tracks import Track
from motivic_stream.reports.piece import Piece
from motivic_stream.reports.saving import SIGNATURE
from motivic_stream.wording import changes, motive_title

ROUNDING_SECONDS = 1e-5


def with_markers(path: Path, piece: Piece) -> bytes:
    """Every other event stays on its own track and tick."""
    file = load_midi(path)
    times, places = _note_places(file)
    labels: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for onset, label in _labels(piece):
        track, tick = places[min(bisect_left(times, onset - ROUNDING_SECONDS), len(times) - 1)]
        labels[track][tick].append(label)
    for number, by_tick in labels.items():
        # One marker a tick, since some DAWs keep no more.
        markers = [(t, MetaMessage("marker", text=" / ".join(x))) for t, x in by_tick.items()]
        file.tracks[number] = _merged(file.tracks[number], markers)
    file.tracks[0].insert(0, MetaMessage("sequencer_specific", data=(0x7D, *SIGNATURE)))
    saved = BytesIO()
    file.save(file=saved)
    return saved.getvalue()


def _labels(piece: Piece) -> list[tuple[float, str]]:
    onsets = dict.fromkeys(onset for onset, _ in piece.summary.boundaries)
    labels = [(part.start, part.title) for part in piece.form()]
    labels += [(onset, f"Phrase {number}") for number, onset in enumerate(onsets, 1)]
    for motive in piece.summary.motives:
        title = motive_title(motive.id, motive.name)
        for hearing in piece.hearings(motive):
            how = changes(hearing.variation)
            labels.append((hearing.start, title + (how and f" ({how})")))
    # Mido writes text as Latin-1, so this is what puts a name in the file as UTF-8.
    return [(onset, label.encode().decode("latin-1")) for onset, label in labels]


def _note_places(file: MidiFile) -> tuple[list[float], list[tuple[int, int]]]:
    """Each note's time, and the track and tick where a marker for it belongs.

    The reader's own timing gives the times: it plays the places as if they were messages.
    """
    apart, tracks = file.type == ONE_AFTER_ANOTHER, []
    for number, messages in enumerate(file.tracks):
        track = Track()
        for message in messages:
            track.length += message.time
            if message.type == "note_on":
                track.messages.append((track.length, b"%d %d" % (number * apart, track.length)))
            elif message.type == "set_tempo":
                track.tempos.append((track.length, message.tempo))
        tracks.append(track)
    timed = play([[track] for track in tracks] if apart else [tracks], file.ticks_per_beat, False)
    places = [place.split() for _, place in timed]
    return [t for t, _ in timed], [(int(track), int(tick)) for track, tick in places]


def _merged(track: MidiTrack, markers: list[tuple[int, MetaMessage]]) -> MidiTrack:
    timed = list(zip(accumulate(message.time for message in track), track, strict=True))
    present = {(tick, message.text) for tick, message in timed if message.type == "marker"}
    timed += [(tick, marker) for tick, marker in markers if (tick, marker.text) not in present]
    merged, before = MidiTrack(), 0
    for tick, message in sorted(timed, key=lambda pair: pair[0]):
        message.time, before = tick - before, tick
        merged.append(message)
    return merged
