"""What the tune is in the habit of doing. Music repeats itself, and a figure keeps its role."""

GROWTH = 1.003
"""How much more each note of the tune counts than the last, so that old habits fade."""
RESCALE = 1e30
"""The worth of a note at which all counts are scaled down, long before they could overflow."""
PITCHES, SLOTS = 128, 2003
"""Steps and figures each share a prime number of slots, so that memory never grows."""
TOUCH_STEP, TOUCH_RATE = 4, 0.05
"""Velocities are told apart in steps of this size. Each note pulls its step's share this far."""
UNHEARD = -9.0
"""The log-odds of a figure that has not been played."""


class Habits:
    def __init__(self) -> None:
        self._pitches, self._steps = [0.0] * PITCHES, [0.0] * SLOTS
        self._touches = [-1.0] * (PITCHES // TOUCH_STEP)
        """The share of notes so loud that were the tune's; below 0 while there have been few."""
        self._worth = 1.0
        self._figures = [UNHEARD] * SLOTS
        """For each run of three top notes, the log-odds of the stroke that last ended it."""
        self._top = self._figure_from = self._step_from = 0

    def add_figure(self, top: int, odds: float) -> None:
        """Take a stroke's top pitch, and the log-odds of its likeliest note."""
        self._figures[(self._figure_from + top) % SLOTS] = odds
        self._figure_from, self._top = (self._top * PITCHES + top) * PITCHES, top

    def add_to_tune(self, pitch: int, weight: float) -> None:
        worth = self._worth = self._worth * GROWTH
        self._pitches[pitch] += weight * worth
        self._steps[(self._step_from + pitch) % SLOTS] += weight * worth
        self._step_from = pitch * PITCHES
        if worth > RESCALE:
            self._pitches = [count / worth for count in self._pitches]
            self._steps = [count / worth for count in self._steps]
            self._worth = 1.0

    def add_touch(self, velocity: int, in_tune: bool) -> None:
        step = velocity // TOUCH_STEP
        self._touches[step] += TOUCH_RATE * (in_tune - self._touches[step])

    def describe(self, pitch: int, velocity: int) -> tuple[float, float, float, float]:
        """The tune's use of this pitch and this step, the figure's last odds, and this touch's."""
        return (
            self._pitches[pitch] / self._worth,
            self._steps[(self._step_from + pitch) % SLOTS] / self._worth,
            self._figures[(self._figure_from + pitch) % SLOTS],
            self._touches[velocity // TOUCH_STEP],
        )
