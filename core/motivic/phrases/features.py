"""What the phrase models see. Training and live use both run this code.

A suffix `_1` or `_2` means one or two notes (or phrases) earlier. Touch is left out, since no
training set has any.
"""

from bisect import bisect_left
from collections import deque
from math import log, log2

from motivic.phrases.arrival import MIN_WAIT_SECONDS, Arrival
from motivic.phrases.context import LONG_WAIT_PULSES, UNKNOWN, Context
from motivic.phrases.segmenter import ONSET, Segmenter

Features = dict[str, float]

HINDSIGHT_NOTES = 4
"""How many further notes are heard before a note is judged again."""
OPENINGS_COMPARED = 3
MIN_REPEAT_INTERVALS = 3
"""A shorter repeat is chance."""
STYLE_MEMORY_NOTES = 32
"""Register and articulation are averaged over about this many notes."""
CLEAR_REST_PULSES = 0.6
CLEAR_REST_SHARE = 0.3
"""A rest is clear if it is longer than both of these; the share is of the wait."""
NO_NOTE = Arrival(index=0, onset=0.0, pitch=0)
"""Stands for the notes that never came, when a silence cuts hindsight short."""


class Describer:
    """Describes each arrival of one melody."""

    def __init__(self, context: Context, segmenter: Segmenter) -> None:
        self._context, self._segmenter = context, segmenter
        self._long = self._rested = first = context.starts[0]
        self._waits = deque([MIN_WAIT_SECONDS], 4)
        self._register = float(first.pitch)
        self._detachment = 0.0

    def describe_wait(self, arrival: Arrival) -> Features:
        """All that is known of the next arrival before its note has come."""
        context = self._context
        last, before_last, start = context.arrivals[-1], context.arrivals[-2], context.starts[-1]
        wait, rest, pulse = arrival.wait, arrival.rest, arrival.pulse
        size, elapsed = arrival.index - start.index, arrival.onset - start.onset + 0.001
        ranked = self._segmenter.thresholds[ONSET].ranked or [round(1000 * wait)]
        median = ranked[len(ranked) // 2] / 1000
        (span_3, span_2, span_1), (size_2, size_1) = context.spans, context.sizes
        return {
            # Timing.
            "pulse": pulse,
            "wait": wait,
            "wait_pulses": wait / pulse,
            "wait_pulses_2": before_last.wait / pulse,
            "wait_rank": bisect_left(ranked, 900 * wait) / len(ranked),
            "wait_growth": wait / last.wait,
            "wait_growth_1": last.wait / before_last.wait,
            "wait_over_recent": wait / max(self._waits),
            "notes_since_long": arrival.index - self._long.index,
            # Rests.
            "rest": rest,
            "length": wait - rest,
            "rest_pulses": rest / pulse,
            "rest_share": rest / wait,
            "detachment": self._detachment,
            "closing_rest": context.closing_rest,
            "notes_since_rest": arrival.index - self._rested.index,
            "since_rest": arrival.onset - self._rested.onset,
            # Pitch and key.
            "interval_1": last.interval,
            "interval_2": before_last.interval,
            "height_1": last.pitch - self._register,
            "degree_1": _degree(last.pitch, arrival),
            "minor": arrival.key.minor,
            # The phrase that would end here, against earlier ones.
            "size": size,
            "over_size_1": size - size_1 if size_1 else UNKNOWN,
            "over_size_2": size - size_2 if size_2 else UNKNOWN,
            "over_usual_size": size - context.usual_size if size_1 else UNKNOWN,
            "elapsed_pulses": elapsed / pulse,
            "elapsed_waits": elapsed / wait,
            "elapsed_medians": elapsed / median,
            "squareness": (log2(elapsed / median) + 0.25) % 1,
            "span_1": span_1 / elapsed,
            "span_1_between_closes": span_1 / (abs(elapsed - wait) + start.wait),
            "span_miss": min(
                abs(span_1 - elapsed),
                abs(span_2 - elapsed),
                abs(span_3 - elapsed),
                abs(span_1 + span_2 - elapsed),
            )
            / median,
            "start_chance": start.chance,
            "chance_1": last.chance,
            # Whether a phrase began at the same place in an earlier repeat.
            "repeat_over_size": last.repeat_length - size,
            "echo_1": echo(context, last, -1),
        }

    def describe(self, arrival: Arrival) -> Features:
        """Describe an arrival on its onset, and add it to the context."""
        context, wait, rest, pulse = self._context, arrival.wait, arrival.rest, arrival.pulse
        features = self.describe_wait(arrival)
        context.arrivals.append(arrival)
        features["segment"] = self._segmenter.strength
        features["interval"] = arrival.interval
        features["height"] = arrival.pitch - self._register
        features["from_start"] = arrival.pitch - context.starts[-1].pitch
        features["degree"] = _degree(arrival.pitch, arrival)
        features["echo"] = echo(context, arrival, 0)
        notes = min(arrival.index, STYLE_MEMORY_NOTES)
        self._register += (arrival.pitch - self._register) / (notes + 1)
        self._detachment += (rest / wait - self._detachment) / notes
        self._waits.append(wait)
        if wait > LONG_WAIT_PULSES * pulse:
            self._long = arrival
        if rest > CLEAR_REST_PULSES * pulse and rest > CLEAR_REST_SHARE * wait:
            self._rested = arrival
        return features


def with_hindsight(context: Context, arrival: Arrival, live: Features) -> Features:
    """Describe a recent arrival again, adding what followed it to its `live` features."""
    latest = context.back(0)
    age = latest.index - arrival.index
    a, b, c, d = [  # The notes that followed it.
        context.back(age - i) if i <= age else NO_NOTE for i in range(1, HINDSIGHT_NOTES + 1)
    ]
    earlier = [start for start in context.starts if start.index < arrival.index]
    size = arrival.index - earlier[-1].index if earlier else 0
    rhythms, tunes = [], []
    for start in earlier[-OPENINGS_COMPARED:]:
        ago = latest.index - start.index
        if ago >= 3:
            x, y, z = context.back(ago - 1), context.back(ago - 2), context.back(ago - 3)
            rhythms.append(
                abs(log(x.wait / a.wait)) + abs(log(y.wait / b.wait)) + abs(log(z.wait / c.wait))
            )
            tunes.append(
                abs(x.interval - a.interval)
                + abs(y.interval - b.interval)
                + abs(z.interval - c.interval)
                + (start.pitch != arrival.pitch)
            )
    return live | {
        "chance": arrival.chance,
        "chance_1": context.back(age + 1).chance,
        "next_chance": a.chance,
        "second_chance": b.chance,
        "rival_chance": max(a.chance, b.chance, c.chance, d.chance) - arrival.chance,
        "rival_wait": max(a.wait, b.wait, c.wait, d.wait) / arrival.wait,
        "next_wait": a.wait / arrival.wait,
        "second_wait": b.wait / arrival.wait,
        "third_growth": c.wait / b.wait,
        "next_interval": a.interval,
        "revised_size": size,
        "size_revision": size - live["size"],
        "opening_rhythm_miss": min(rhythms) if rhythms else UNKNOWN,
        "opening_rhythm_miss_1": rhythms[-1] if rhythms else UNKNOWN,
        "opening_tune_miss": min(tunes) if tunes else UNKNOWN,
        "later_echo": echo(context, latest, age),
    }


def echo(context: Context, repeating: Arrival, age: int) -> float:
    """The chance that a phrase began at the note `age` notes ago, the last time round.

    The last time round is the earlier stretch of the line that `repeating` repeats.
    """
    if repeating.repeat_length < MIN_REPEAT_INTERVALS:
        return UNKNOWN
    return context.back(age + repeating.repeat_distance).chance


def _degree(pitch: int, arrival: Arrival) -> int:
    """The pitch's place in the key, in fifths above the flat seventh, where the stable are low."""
    return (7 * (pitch - arrival.key.tonic) + 2) % 12
