"""What the tune is in the habit of doing. Music repeats itself, and a figure keeps its role.

After C D E C, the tune has had D once and the step from C to D once, but never that from C to E:

>>> habits = Habits()
>>> for pitch in (60, 62, 64, 60):
...     habits.add_to_tune(pitch, weight=1.0)
>>> for pitch in (62, 64):
...     pitch_count, step_count, _, _ = habits.describe(pitch, velocity=80)
...     print(round(pitch_count), round(step_count))
1 1
1 0
"""

# Each note of the tune counts a little more than the last, so that old habits fade. All counts are
# scaled down long before they could overflow.
GROWTH_PER_NOTE = 1.003
MAX_NOTE_WORTH = 1e30

PITCHES = VELOCITIES = 128
HASH_SLOTS = 2003
"""Steps and figures are hashed into a prime number of slots, so that memory never grows."""

# Velocities are told apart in bands, each with a running share of notes that were the tune's.
BAND_VELOCITIES = 4
BAND_RATE = 0.05

UNHEARD_LOG_ODDS = -9.0
"""For a figure that has not been played."""


class Habits:
    def __init__(self) -> None:
        self._pitches, self._steps = [0.0] * PITCHES, [0.0] * HASH_SLOTS
        self._touches = [-1.0] * (VELOCITIES // BAND_VELOCITIES)
        """The share of notes so loud that were the tune's; below 0 while there have been few."""
        self._worth = 1.0
        self._figures = [UNHEARD_LOG_ODDS] * HASH_SLOTS
        """For each run of three top notes, the log-odds of the stroke that last ended it."""
        self._top = 0
        self._figure_from = self._step_from = 0
        """The hashes of the next figure and step, but for their last pitch."""

    def add_figure(self, top: int, odds: float) -> None:
        """Take a stroke's top pitch, and the log-odds of its likeliest note."""
        self._figures[(self._figure_from + top) % HASH_SLOTS] = odds
        self._figure_from, self._top = (self._top * PITCHES + top) * PITCHES, top

    def add_to_tune(self, pitch: int, weight: float) -> None:
        worth = self._worth = self._worth * GROWTH_PER_NOTE
        self._pitches[pitch] += weight * worth
        self._steps[(self._step_from + pitch) % HASH_SLOTS] += weight * worth
        self._step_from = pitch * PITCHES
        if worth > MAX_NOTE_WORTH:
            self._pitches = [count / worth for count in self._pitches]
            self._steps = [count / worth for count in self._steps]
            self._worth = 1.0

    def add_touch(self, velocity: int, in_tune: bool) -> None:
        band = velocity // BAND_VELOCITIES
        self._touches[band] += BAND_RATE * (in_tune - self._touches[band])

    def describe(self, pitch: int, velocity: int) -> tuple[float, float, float, float]:
        """The tune's use of this pitch and this step, the figure's last odds, and this touch's."""
        return (
            self._pitches[pitch] / self._worth,
            self._steps[(self._step_from + pitch) % HASH_SLOTS] / self._worth,
            self._figures[(self._figure_from + pitch) % HASH_SLOTS],
            self._touches[velocity // BAND_VELOCITIES],
        )
