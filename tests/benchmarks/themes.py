"""Scores the live cues on whole performances whose themes are labelled.

A folder holds MIDI files and `labels.jsonl`. Each of a piece's `themes` has a `name`, a `tune` of
notes, the `[start, end]` of its `statements`, and `unsure` spans, which count neither way.
"""

from bisect import bisect_right
from collections import defaultdict
from statistics import mean

from motivic import Analyzer, events
from motivic_stream.midi.files import read_midi
from tests.benchmarks.corpus import read_set

EARLY, LATE, COVERED, IN_TIME = 0.5, 0.25, 0.7, 0.6
"""Shares of a statement: how far off a cue's first note may be, how much a whole occurrence must
cover, and how much may have gone by when it is begun."""


def cues(path, themes=(), analyzer=None, start=0.0):
    """The analyzer, if one is given, hears the file from `start` on."""
    analyzer = analyzer or Analyzer()
    for theme in themes:
        analyzer.teach(theme["name"], [(onset, pitch) for onset, _, pitch, *_ in theme["tune"]])
    said = [event for t, message in read_midi(path) for event in analyzer.feed(message, start + t)]
    said += analyzer.finish()
    return [event for event in said if type(event) is events.Motive], said[-1].t - start


def lies_on(notes, statement, whole):
    first, last, (start, end) = notes[0][0], notes[-1][0], statement
    covered = (min(last, end) - max(first, start)) / (end - start)
    return -EARLY <= (first - start) / (end - start) <= LATE and covered >= COVERED * whole


def counts(theme, told, whole=True):
    """Right, said and wanted, from (time, notes) pairs. A late `begun` counts neither way."""
    left, right, wrong = list(theme["statements"]), 0, 0
    for t, notes in told:
        if fitting := [statement for statement in left if lies_on(notes, statement, whole)]:
            start, end = nearest = min(fitting, key=lambda s: abs(s[0] - notes[0][0]))
            left.remove(nearest)
            right += whole or t <= start + IN_TIME * (end - start)
        elif not any(lies_on(notes, span, whole) for span in theme["unsure"]):
            wrong += 1
    return right, right + wrong, len(theme["statements"])


def f1(*rows):
    right, said, wanted = map(sum, zip(*rows, strict=True))
    return 2 * right / (said + wanted)


def when_named(path, piece):
    told, (said, _) = defaultdict(list), cues(path, piece["themes"])
    for cue in said:
        told[cue.name, cue.phase].append((cue.t, cue.notes))
    return {
        phase: f1(*[counts(th, told[th["name"], phase], whole) for th in piece["themes"]])
        for phase, whole in (("begun", False), ("completed", True))
    }


def unaided(path, piece, analyzer=None, start=0.0):
    """For each theme of three statements or more, the id that stands for it best."""
    if not (themes := [theme for theme in piece["themes"] if len(theme["statements"]) > 2]):
        return {}
    told, (said, seconds) = defaultdict(list), cues(path, (), analyzer, start)
    for cue in said:
        if cue.phase in ("discovered", "completed"):
            for notes in (*cue.earlier, cue.notes):
                if notes[0][0] >= start:
                    told[cue.id].append((cue.t, [(t - start, pitch) for t, pitch in notes]))
    best = [max([f1(counts(theme, one)) for one in told.values()], default=0) for theme in themes]
    figures = {"unaided": mean(best), "ids a minute": 60 * len(told) / seconds}
    if starts := [start for start, *_ in piece.get("pieces", ())]:
        home = {cue.id: bisect_right(starts, cue.t) for cue in reversed(said)}
        figures["foreign"] = mean(home[cue.id] != bisect_right(starts, cue.t) for cue in said)
    return figures


def score(folder):
    """Means over pieces."""
    columns = defaultdict(list)
    for piece in read_set(folder / "labels.jsonl"):
        if piece.get("themes"):
            path = folder / f"{piece['id']}.mid"
            for name, value in (when_named(path, piece) | unaided(path, piece)).items():
                columns[name].append(value)
    return {name: mean(values) for name, values in columns.items()}
