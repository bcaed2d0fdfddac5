"""Where phrases begin when a player has more than a tune, as on a piano.

The melody alone then shows only short breaths. A phrase is closed by a cadence, a wait or a rest of
the whole texture, and opened by a new bass, register, touch or fullness, on a strong beat. Where a
section began the last time that this passage was heard, one begins again.
"""

from collections import deque
from math import inf, log, log1p

from motivic.events import Chord
from motivic.floor import Floor
from motivic.moment import Moment
from motivic.note import Note
from motivic.phrases.step import Step
from motivic.tonality import STEP

WEIGHTS = {
    # What closes a phrase.
    "rest": 0.95,
    "wait": 0.3,
    "longest_wait": 0.5,
    "on_tonic": 0.65,
    "on_dominant": 0.8,
    "root_position": 0.55,
    # What opens one.
    "resolution": 1.3,
    "new_bass": 1.1,
    "new_pitches": 0.9,
    "other_touch": 0.5,
    "other_size": 0.65,
    "leap": 0.85,
    "on_beat": 0.5,
    "downbeat": 0.5,
    "section": 0.95,
}
"""Log-odds for each unit of each sign."""
BIAS, USUAL_OPENING = -4.2, 3.3
"""The second stands for the signs of an opening while the next note has yet to come."""
USUAL_SECONDS, SHORT_SECONDS = 6.0, 3.0
"""The odds grow with the phrase's age, and with its square while it is short."""
MELODY, QUICK, SUNG, MOST_SONG = 0.3, 0.35, 0.55, 0.7
"""The weight of the melody's own log-odds. A slow one is a song, whose breaths are its phrases: so
between these seconds a note, it takes over up to this share of the verdict."""
RECENT, LAST_WAITS, FORGOTTEN = 0.1, 8, 4.0
"""How far each stroke pulls the running means, how many waits one is compared with, and the seconds
after which a pitch is new again."""
HIGHEST_BASS = 66
DRONE = 8.0
"""Seconds after which a held key fills no rest."""
ENTRY = 1.0
"""The melody may enter so many seconds after the accompaniment has begun a phrase."""

Signs = dict[str, float]


class Accompanied:
    """One for each channel."""

    def __init__(self, first: Note) -> None:
        self._last = first
        self._chord: Chord | None = None
        self._down: list[Note] = []
        """The keys that are, and the last to come up."""
        self._waits = deque([0.3], LAST_WAITS)
        self._log_wait, self._touch, self._size = log(0.3), float(first.velocity), 1.0
        self._struck = [-FORGOTTEN] * 128
        self._floor, self._tune = Floor(HIGHEST_BASS), first.pitch
        self._best, self._best_onset = -inf, first.onset
        """The highest log-odds since the melody's last note."""

    def hear(self, moment: Moment, section_is_due: bool) -> None:
        notes = moment.notes
        onset = notes[0].onset
        wait, self._chord = onset - self._last.onset, moment.chord
        signs = self._closing(onset) | self._opening(moment)
        signs["section"] = section_is_due
        if (odds := _weigh(signs)) > self._best or onset - self._best_onset > ENTRY:
            self._best, self._best_onset = odds, onset
        self._waits.append(wait)
        self._log_wait += RECENT * (log(wait + 0.03) - self._log_wait)
        self._down = [n for n in self._down if n.key_up is None and onset < n.onset + DRONE] + notes
        self._last = notes[0]

    def begins(self, step: Step, melody: float, age: float) -> float:
        """The log-odds that the melody's new note begins a phrase, given those from it alone."""
        best, self._best = self._best, -inf
        return _with_melody(best, melody, step, age)

    def has_ended(self, awaited: Step, melody: float, age: float) -> float:
        """Likewise for its next note, which has not come yet."""
        return _with_melody(
            _weigh(self._closing(awaited.onset)) + USUAL_OPENING, melody, awaited, age
        )

    def _closing(self, t: float) -> Signs:
        last, chord = self._last, self._chord
        wait = t - last.onset
        lifted = max([note.held_until(t) for note in self._down], default=t)
        degree = (chord.root - last.key.tonic) % 12 if chord and chord.root is not None else None
        return {
            "rest": log1p(10 * max(0.0, t - lifted)),
            "wait": log(wait + 0.03) - self._log_wait,
            "longest_wait": log((wait + 0.05) / (max(self._waits) + 0.05)),
            "on_tonic": degree == 0,
            "on_dominant": degree == 7,
            "root_position": bool(chord and chord.root == chord.bass),
        }

    def _opening(self, moment: Moment) -> Signs:
        """Also takes the stroke into the running means."""
        notes, chord, beat = moment.notes, moment.chord, moment.beat
        onset, (tonic, minor) = notes[0].onset, notes[0].key
        pitches = [note.pitch for note in notes]
        lowest, touch = min(pitches), max([note.velocity for note in notes])
        tune = next((note.pitch for note in notes if note.line == 0), self._tune)
        on_tonic = lowest % 12 == tonic and all(
            (p - tonic) % 12 in (0, 4 - minor, 7) for p in pitches
        )
        signs = {
            "resolution": on_tonic and bool(chord and chord.root == (tonic + 7) % 12),
            "new_bass": max(0.0, min(1.0, (self._floor.depth(lowest, onset) + STEP) / 12)),
            "new_pitches": sum([min(1.0, (onset - self._struck[p]) / FORGOTTEN) for p in pitches])
            / len(pitches),
            "other_touch": min(2.0, abs(touch - self._touch) / 15),
            "other_size": abs(log(len(notes) / self._size)),
            "leap": min(1.0, abs(tune - self._tune) / 12),
            "on_beat": moment.on_beat,
            "downbeat": moment.on_beat and bool(beat and beat.number == 1),
        }
        for pitch in pitches:
            self._struck[pitch] = onset
        self._floor.add(lowest, onset)
        self._tune = tune
        self._touch += RECENT * (touch - self._touch)
        self._size += RECENT * (len(notes) - self._size)
        return signs


def _weigh(signs: Signs) -> float:
    return sum([WEIGHTS[name] * value for name, value in signs.items()])


def _with_melody(texture: float, melody: float, step: Step, age: float) -> float:
    age += 0.01
    odds = BIAS + texture + MELODY * melody
    odds += log(age / USUAL_SECONDS) + min(0.0, log(age / SHORT_SECONDS))
    song = MOST_SONG * min(max((step.pulse - QUICK) / (SUNG - QUICK), 0.0), 1.0)
    return odds + song * (melody - odds)
