"""What the two phrase models see. Training and live use both run this code."""

import cmath
import math
from bisect import bisect_left
from collections import deque

from motivic.phrases.segmenter import ONSET, Segmenter
from motivic.phrases.step import Step

Features = dict[str, float]

MEMORY = 272
"""Steps kept: enough to look up the furthest repeat, from a few notes back."""
HINDSIGHT = 4
"""How many further notes are heard before a note is judged again."""
PHRASES_KEPT = 8
LIKELY = 0.4
"""The chance from which later phrases are measured from a note, whatever the sensitivity."""
UNKNOWN = -99.0
FIFTHS = [cmath.rect(1, math.tau * 7 * pitch_class / 12) for pitch_class in range(12)]
"""Each pitch class's place on the circle of fifths."""


class Context:
    """The recent past of one melody."""

    def __init__(self, first: Step) -> None:
        self.steps = deque([first] * MEMORY, MEMORY)
        self.starts = [first]
        """The latest likely phrase starts, in order."""
        self._first = self._long = self._longer = self._rested = first
        self._long_span = 0.0
        self._waits = [0.0]
        self._register = float(first.pitch)
        self._key = 0j
        self._heard = [0.0] * 12
        self._heard_total = 0.0
        self._longest_rest = self._detachment = self._evenness = 0.0
        self._doubt = first
        self._measure()

    def believe(self, step: Step, chance: float) -> None:
        """Record a verdict on a recent note."""
        step.chance = chance
        if (chance >= LIKELY) != (step in self.starts):
            starts = [start for start in self.starts if start is not step]
            if chance >= LIKELY:
                starts = sorted([*starts, step], key=lambda start: start.index)
            self.starts = starts[-PHRASES_KEPT:]
            self._measure()
        if chance < LIKELY and (
            self._doubt.index <= self.starts[-1].index or chance > self._doubt.chance
        ):
            self._doubt = step

    def _measure(self) -> None:
        starts = self.starts
        spans = [b.onset - a.onset for a, b in zip(starts, starts[1:])]
        sizes = [b.index - a.index for a, b in zip(starts, starts[1:])]
        self.usual_span = sorted(spans)[len(spans) // 2] if spans else 0.0
        self._usual_size = sorted(sizes)[len(sizes) // 2] if sizes else 999
        self._spans = [0.0, 0.0, 0.0, *spans][-3:]
        self._sizes = [999, 999, *sizes][-2:]
        self._regular = (
            sum(abs(s - self.usual_span) < 0.1 * self.usual_span for s in spans) / len(spans)
            if len(spans) > 1
            else UNKNOWN
        )
        ends = starts[1:]
        self._closing = sorted(s.wait for s in ends)[len(ends) // 2] if ends else 0.0
        self._closing_rest = sum(s.rest / s.wait for s in ends) / len(ends) if ends else UNKNOWN

    def live(self, step: Step, segmenter: Segmenter) -> Features:
        """Take the next step, and describe it."""
        steps, starts = self.steps, self.starts
        one, two, three = steps[-1], steps[-2], steps[-3]
        steps.append(step)
        start, index, onset = starts[-1], step.index, step.onset
        wait, rest, pulse, pitch = step.wait, step.rest, step.pulse, step.pitch
        elapsed, size = onset - start.onset + 1e-3, index - start.index
        ranked = segmenter.thresholds[ONSET].ranked
        median = ranked[len(ranked) // 2] / 1000
        span3, span2, span1 = self._spans
        waits = self._waits
        rate = 1 / min(index, 32)
        self._register += rate * (one.pitch - self._register)
        weight = min(wait / pulse, 3)
        self._key += rate * (FIFTHS[one.pitch % 12] * weight - self._key)
        self._detachment += rate * (rest / wait - self._detachment)
        self._evenness += rate * (abs(math.log(wait / one.wait)) - self._evenness)
        heard = self._heard = [h * 0.98 for h in self._heard]
        heard[one.pitch % 12] += weight
        total = sum(heard)
        echo = steps[-1 - step.repeat_distance]
        onward = steps[-1 - one.repeat_distance]
        doubt = self._doubt
        doubted = doubt.index > start.index
        before = steps[max(-MEMORY, -2 - size)]
        before2 = steps[max(-MEMORY, -3 - size)]
        features = {
            "wait": wait,
            "wait_pulses": wait / pulse,
            "wait_medians": wait / median,
            "wait_rank": bisect_left(ranked, wait * 900) / len(ranked),
            "wait_growth": wait / one.wait,
            "wait_growth_1": one.wait / two.wait,
            "wait_1": one.wait / pulse,
            "wait_2": two.wait / pulse,
            "wait_3": three.wait / pulse,
            "wait_over_recent": wait / (max(waits[-4:]) + 0.01),
            "wait_over_phrase": wait / (max(waits[1 - size :]) + 0.01) if size > 1 else UNKNOWN,
            "wait_over_last_close": wait / start.wait,
            "usual_close": self._closing / wait,
            "rest": rest,
            "rest_pulses": rest / pulse,
            "rest_share": rest / wait,
            "rest_over_longest": rest / (self._longest_rest + 0.02),
            "longest_rest": self._longest_rest / pulse,
            "closing_rest": self._closing_rest,
            "detachment": self._detachment,
            "evenness": self._evenness,
            "pulse": pulse,
            "segment": segmenter.strength,
            "interval": step.interval,
            "interval_1": one.interval,
            "interval_2": two.interval,
            "height": pitch - self._register,
            "height_1": one.pitch - self._register,
            "from_start_pitch": pitch - start.pitch,
            "from_first_pitch": pitch - self._first.pitch,
            "from_close_pitch": one.pitch - start.pitch + start.interval,
            "phrase_rise": one.pitch - start.pitch,
            "degree": cmath.phase(self._key / FIFTHS[pitch % 12]),
            "degree_1": cmath.phase(self._key / FIFTHS[one.pitch % 12]),
            "degree_2": cmath.phase(self._key / FIFTHS[two.pitch % 12]),
            "tonality": abs(self._key),
            "heard": heard[pitch % 12] / total,
            "heard_1": heard[one.pitch % 12] / total,
            "heard_fifth": heard[(one.pitch + 7) % 12] / total,
            "heard_fourth": heard[(one.pitch + 5) % 12] / total,
            "notes_since_long": index - self._long.index,
            "since_long": (onset - self._long.onset) / median,
            "long_span": self._long_span / (onset - self._long.onset + 1e-3),
            "notes_since_rest": index - self._rested.index,
            "since_rest": onset - self._rested.onset,
            "size": size,
            "elapsed": elapsed,
            "elapsed_medians": elapsed / median,
            "elapsed_waits": elapsed / wait,
            "elapsed_octave": (math.log2(elapsed / median) + 0.25) % 1,
            "span_1": span1 / elapsed,
            "span_2": span2 / elapsed,
            "span_12": (span1 + span2) / elapsed,
            "span_pair": span2 / (span1 + elapsed),
            "span_pairs": (span2 + span3) / (span1 + elapsed),
            "span_usual": self.usual_span / elapsed,
            "span_closes": span1 / (elapsed - wait + start.wait),
            "span_miss": min(
                abs(span1 - elapsed),
                abs(span2 - elapsed),
                abs(span3 - elapsed),
                abs(span1 + span2 - elapsed),
            )
            / median,
            "last_span": span1,
            "last_size": self._sizes[1],
            "size_1": size - self._sizes[1],
            "size_2": size - self._sizes[0],
            "size_usual": size - self._usual_size,
            "regular": self._regular,
            "close_rhythm": abs(math.log(before.wait / one.wait))
            + abs(math.log(before2.wait / two.wait)),
            "start_chance": start.chance,
            "chance_1": one.chance,
            "chance_2": two.chance,
            "doubt": doubt.chance if doubted else 0,
            "doubt_place": (doubt.onset - start.onset) / elapsed if doubted else 0,
            "doubt_notes": index - doubt.index,
            "repeat": step.repeat_length,
            "repeat_1": one.repeat_length,
            "repeat_size": one.repeat_length - size,
            "repeat_distance": one.repeat_distance - size,
            "echo": echo.chance if step.repeat_length > 2 else UNKNOWN,
            "echo_onward": onward.chance if one.repeat_length > 2 else UNKNOWN,
            "echo_next": steps[-one.repeat_distance].chance
            if one.repeat_length > 2 and one.repeat_distance > 1
            else UNKNOWN,
            "age": min(index, 24),
        }
        waits.append(wait)
        del waits[:-24]
        self._longest_rest = max(rest, self._longest_rest * 0.97)
        if wait > 1.7 * pulse:
            self._long_span, self._long = onset - self._long.onset, step
        if rest > 0.6 * pulse and rest > 0.3 * wait:
            self._rested = step
        return features

    def hindsight(self, step: Step, live: Features) -> Features:
        """Describe a recent step again, by what followed it. A silence stands for missing notes."""
        steps = self.steps
        at = step.index - steps[-1].index - 1
        known = [steps[i] for i in range(at + 1, 0)]
        last = steps[-1]
        end = Step(last.index + 1, last.onset + 6, last.pitch)
        a, b, c, d = [*known, end, end, end, end][:HINDSIGHT]
        pulse, wait = step.pulse, step.wait
        earlier = [s for s in self.starts if s.index < step.index][-4:]
        rhythm = tune = 99.0
        last_rhythm = UNKNOWN
        for start in earlier:
            i = start.index - last.index - 1
            if i >= -MEMORY and i + 3 < 0:
                x, y, z = steps[i + 1], steps[i + 2], steps[i + 3]
                last_rhythm = (
                    abs(math.log(x.wait / a.wait))
                    + abs(math.log(y.wait / b.wait))
                    + abs(math.log(z.wait / c.wait))
                )
                rhythm = min(rhythm, last_rhythm)
                tune = min(
                    tune,
                    abs(x.interval - a.interval)
                    + abs(y.interval - b.interval)
                    + abs(z.interval - c.interval)
                    + (start.pitch != step.pitch),
                )
        echo = steps[max(-MEMORY, at - last.repeat_distance)]
        return live | {
            "chance": step.chance,
            "chance_a": a.chance,
            "chance_b": b.chance,
            "chance_c": c.chance,
            "chance_d": d.chance,
            "rival": max(a.chance, b.chance, c.chance, d.chance) - step.chance,
            "wait_a": a.wait / wait,
            "wait_b": b.wait / wait,
            "wait_c": c.wait / wait,
            "wait_d": d.wait / wait,
            "wait_rival": max(a.wait, b.wait, c.wait, d.wait) / wait,
            "rest_rival": (max(a.rest, b.rest, c.rest, d.rest) - step.rest) / pulse,
            "pulses_a": a.wait / pulse,
            "growth_b": b.wait / a.wait,
            "growth_c": c.wait / b.wait,
            "interval_a": a.interval,
            "interval_b": b.interval,
            "rise": d.pitch - step.pitch,
            "opening_rhythm": rhythm,
            "last_opening_rhythm": last_rhythm,
            "opening_tune": tune,
            "repeat_reach": last.repeat_length - len(known),
            "repeat_echo": echo.chance if last.repeat_length >= 3 else UNKNOWN,
            "known": len(known),
            "previous": steps[at - 1].chance,
            "gone": step.index - earlier[-1].index if earlier else 0,
        }
