"""Events and music for the tests of outputs."""

from motivic import events

TUNE = [(60, 0.25), (64, 0.25), (67, 0.5), (66, 0.25), (69, 0.25), (62, 0.25), (71, 0.25), (72, 1)]
"""Pitches and lengths."""
WHO = {"source": "piano", "channel": 2, "line": 0, "t": 3_000_000.0}
NOW = WHO["t"]


def note(pitch=60, **fields):
    return events.Note(**WHO | {"onset": NOW, "pitch": pitch, "velocity": 80} | fields)


def boundary(**fields):
    own = {"onset": NOW, "pitch": 60, "level": "phrase", "strength": 0.5, "cues": {}}
    return events.Boundary(**WHO | own | fields)


def variation(transposition):
    return events.Variation(
        transposition=transposition, tempo=1, ornament=0, dimensions=(), similarity=1
    )


def ranked(id, *occurrences, channel=2, **fields):
    """Each occurrence is a fourth below the one before."""
    hearings = tuple(events.Hearing(channel, variation(-5 * k)) for k in range(len(occurrences)))
    own = {"salience": 1, "count": len(occurrences), "hearings": hearings}
    return events.RankedMotive(id=id, occurrences=occurrences, **own | fields)


def motive(phase, **fields):
    same = variation(-5)
    own = {"id": 7, "notes": ((NOW, 60),), "count": 3, "salience": 0.75, "variation": same}
    return events.Motive(phase=phase, **WHO | own | fields)


def cycle(phase):
    return events.Cycle(id=4, phase=phase, period=3, rounds=8, **WHO)


def section(id, since, earlier=None, **fields):
    own = {"source": "piano", "t": since + 1.5, "count": 2, "tempo": 1, "transposition": 0}
    return events.Section(id=id, since=since, earlier=earlier, **own | fields)


def beat(t, number):
    return events.Beat(source="piano", t=t, number=number, bpm=120, next=t + 0.5, confidence=0.75)


def key(t, tonic, mode, name):
    return events.Key(source="piano", t=t, tonic=tonic, mode=mode, name=name, confidence=0.75)


def chord(root, triad, name=None):
    return events.Chord(source="piano", t=NOW, root=root, triad=triad, bass=root, name=name)


def presence(present, **fields):
    return events.Presence(**{"source": "piano", "t": NOW, "present": present} | fields)


def marker(name):
    return events.Marker(source="piano", t=NOW, piece="sonata", number=3, name=name, at=12.5)


def levels(**fields):
    own = {"familiarity": 1, "surprise": 0, "progress": 0.5, "density": 5, "loudness": 0.25}
    return events.Levels(**WHO | own | fields)


def played(shifts=(0, 0, 0), tune=TUNE, channel=0, rest=1.5):
    """Timed messages: the tune at each transposition, with a rest after each."""
    messages, t = [], 0.0
    for shift in shifts:
        for pitch, length in tune:
            messages.append((t, bytes([0x90 | channel, pitch + shift, 80])))
            messages.append((t + length - 0.025, bytes([0x80 | channel, pitch + shift, 0])))
            t += length
        t += rest
    return messages
