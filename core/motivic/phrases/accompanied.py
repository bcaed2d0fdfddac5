"""Where phrases begin when a player has more than a tune, as on a piano.

The melody alone then shows only short breaths. A phrase is closed by a cadence, a wait or a rest of
the whole texture, and opened by a new bass, register, touch or fullness, on a strong beat. Where a
section began the last time that this passage was heard, one begins again.

Each sign adds to the log-odds. With none, a phrase of the usual age is unlikely to be over, even if
a quick melody is sure of it. A slow melody is a song, and mostly has its way:

>>> texture = BIAS_LOG_ODDS + age_log_odds(USUAL_PHRASE_SECONDS)
>>> round(with_melody(texture, 4.0, pulse=0.2), 1), round(with_melody(texture, 4.0, pulse=0.6), 1)
(-3.0, 1.9)
"""

from collections import deque
from math import inf, log, log1p

from motivic.events import Chord
from motivic.floor import Floor
from motivic.moment import Moment
from motivic.note import Note
from motivic.tonality import STEP

BIAS_LOG_ODDS = -4.2
USUAL_OPENING_LOG_ODDS = 3.3
"""Stands for the signs of an opening while the next note has yet to come."""
SECTION_LOG_ODDS = 0.95

# The odds grow with the phrase's age, and with its square while it is short.
USUAL_PHRASE_SECONDS = 6.0
SHORT_PHRASE_SECONDS = 3.0

MELODY_WEIGHT = 0.3
# A slow melody is a song, whose breaths are its phrases. As its pulse goes from quick to sung, its
# own log-odds take over a growing share of the verdict.
QUICK_PULSE_SECONDS = 0.35
SUNG_PULSE_SECONDS = 0.55
MAX_SONG_SHARE = 0.7

MEAN_RATE = 0.1
"""How far each stroke pulls the running means."""
WAITS_COMPARED = 8
FIRST_WAIT_SECONDS = 0.3
NEW_PITCH_SECONDS = 4.0
"""A pitch that has not come for so long is wholly new again."""
HIGHEST_BASS = 66
DRONE_SECONDS = 8.0
"""A key that is held for longer fills no rest."""
LATE_ENTRY_SECONDS = 1.0
"""The melody may enter this long after the accompaniment has begun a phrase."""


class TextureJudge:
    """Gives log-odds from all of one channel's notes, for `with_melody` to complete."""

    def __init__(self, first: Note) -> None:
        self._last = first
        self._chord: Chord | None = None
        self._down: list[Note] = []
        """The last stroke, and the keys that were down when it came."""
        self._waits = deque([FIRST_WAIT_SECONDS], WAITS_COMPARED)
        self._mean_log_wait = log(FIRST_WAIT_SECONDS)
        self._mean_velocity, self._mean_size = float(first.velocity), 1.0
        self._struck_at = [-NEW_PITCH_SECONDS] * 128
        self._floor, self._melody_pitch = Floor(HIGHEST_BASS), first.pitch
        self._best, self._best_onset = -inf, first.onset
        """The highest log-odds since the melody's last note."""

    def hear(self, moment: Moment, section_is_due: bool) -> None:
        notes = moment.notes
        onset = notes[0].onset
        wait, self._chord = onset - self._last.onset, moment.chord
        odds = self._closing(onset) + self._opening(moment) + SECTION_LOG_ODDS * section_is_due
        if odds > self._best or onset - self._best_onset > LATE_ENTRY_SECONDS:
            self._best, self._best_onset = odds, onset
        self._waits.append(wait)
        self._mean_log_wait += MEAN_RATE * (log(wait + 0.03) - self._mean_log_wait)
        held = [n for n in self._down if n.key_up is None and onset < n.onset + DRONE_SECONDS]
        self._down, self._last = held + notes, notes[0]

    def begins(self, age: float) -> float:
        """The log-odds that the melody's new note begins a phrase, `age` seconds after the last."""
        best, self._best = self._best, -inf
        return BIAS_LOG_ODDS + best + age_log_odds(age)

    def has_ended(self, t: float, age: float) -> float:
        """Likewise for its next note, if that came at `t`."""
        return BIAS_LOG_ODDS + self._closing(t) + USUAL_OPENING_LOG_ODDS + age_log_odds(age)

    def _closing(self, t: float) -> float:
        """The weighted signs that a phrase closed before `t`."""
        wait, chord = t - self._last.onset, self._chord
        lifted = -inf if self._down else t
        for note in self._down:
            if (until := t if note.key_up is None else note.key_up) > lifted:
                lifted = until
        rest = log1p(10 * (t - lifted)) if t > lifted else 0.0
        over_mean_wait = log(wait + 0.03) - self._mean_log_wait
        over_longest_wait = log((wait + 0.05) / (max(self._waits) + 0.05))
        odds = 0.95 * rest + 0.3 * over_mean_wait + 0.5 * over_longest_wait
        if chord:
            degree = None if chord.root is None else (chord.root - self._last.key.tonic) % 12
            on_tonic, on_dominant, root_position = (
                degree == 0,
                degree == 7,
                chord.root == chord.bass,
            )
            odds += 0.65 * on_tonic + 0.8 * on_dominant + 0.55 * root_position
        return odds

    def _opening(self, moment: Moment) -> float:
        """The weighted signs that the stroke opens one. Also takes it into the running means."""
        notes, beat = moment.notes, moment.beat
        onset, size = notes[0].onset, len(notes)
        lowest, velocity, melody_pitch, new_pitches = 127, 0, None, 0.0
        for note in notes:
            if note.pitch < lowest:
                lowest = note.pitch
            if note.velocity > velocity:
                velocity = note.velocity
            if note.line == 0 and melody_pitch is None:
                melody_pitch = note.pitch
            newness = (onset - self._struck_at[note.pitch]) / NEW_PITCH_SECONDS
            new_pitches += (newness if newness < 1 else 1) / size
        for note in notes:
            self._struck_at[note.pitch] = onset
        leap = 0.0
        if melody_pitch is not None:
            leap = min(1.0, abs(melody_pitch - self._melody_pitch) / 12)
            self._melody_pitch = melody_pitch
        new_bass = max(0.0, min(1.0, (self._floor.depth(lowest, onset) + STEP) / 12))
        other_touch = min(2.0, abs(velocity - self._mean_velocity) / 15)
        other_size = abs(log(size / self._mean_size))
        downbeat = moment.on_beat and beat is not None and beat.number == 1
        self._floor.add(lowest, onset)
        self._mean_velocity += MEAN_RATE * (velocity - self._mean_velocity)
        self._mean_size += MEAN_RATE * (size - self._mean_size)
        return (
            1.3 * _resolves(moment, lowest)
            + 1.1 * new_bass
            + 0.9 * new_pitches
            + 0.5 * other_touch
            + 0.65 * other_size
            + 0.85 * leap
            + 0.5 * moment.on_beat
            + 0.5 * downbeat
        )


def _resolves(moment: Moment, lowest: int) -> bool:
    """Whether the stroke is the tonic chord in root position, after the dominant."""
    chord, (tonic, minor) = moment.chord, moment.notes[0].key
    if lowest % 12 != tonic or chord is None or chord.root != (tonic + 7) % 12:
        return False
    return all((note.pitch - tonic) % 12 in (0, 4 - minor, 7) for note in moment.notes)


def age_log_odds(age: float) -> float:
    age += 0.01
    return log(age / USUAL_PHRASE_SECONDS) + min(0.0, log(age / SHORT_PHRASE_SECONDS))


def with_melody(texture: float, melody: float, pulse: float) -> float:
    """Combine the log-odds from the texture with those from the melody alone. Rises with both."""
    odds = texture + MELODY_WEIGHT * melody
    slowness = (pulse - QUICK_PULSE_SECONDS) / (SUNG_PULSE_SECONDS - QUICK_PULSE_SECONDS)
    return odds + MAX_SONG_SHARE * min(max(slowness, 0.0), 1.0) * (melody - odds)
