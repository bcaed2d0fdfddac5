"""Sums up the many `levels` events of an interval as one value for each level."""

from motivic.events import Levels

UNITS = {
    "familiarity": "%",
    "surprise": "%",
    "progress": "%",
    "density": "notes/s",
    "loudness": "%",
}


class MeanLevels:
    """Of several channels, the highest counts, as in MIDI cues."""

    def __init__(self) -> None:
        self._run = ""
        self._playing: dict[int, Levels] = {}
        """The latest of each channel, until its zeros come."""
        self._sums, self._count = dict.fromkeys(UNITS, 0.0), 0

    def add(self, levels: Levels) -> None:
        if levels.run != self._run:  # the analysis has started afresh, and no zeros will come
            self._run, self._playing = levels.run, {}
        self._playing[levels.channel] = levels
        if not levels.density:
            del self._playing[levels.channel]
        self._count += 1
        for level in UNITS:
            self._sums[level] += self._highest(level)

    def take(self) -> dict[str, float]:
        """The means since the last call, rounded in their units; zeros once no one plays."""
        means: dict[str, float] = {}
        for level, unit in UNITS.items():
            has_mean = self._playing and self._count
            mean = self._sums[level] / self._count if has_mean else self._highest(level)
            means[level] = round(100 * mean) if unit == "%" else round(mean, 1)
        self._sums, self._count = dict.fromkeys(UNITS, 0.0), 0
        return means

    def _highest(self, level: str) -> float:
        return max([getattr(each, level) for each in self._playing.values()], default=0.0)
