"""A plugin that answers each phrase with one of the player's own motives, in key and on the beat.

motivic listen --plugin answer.py --midi-out YOUR-SYNTHESIZER
"""

import random

from motivic.events import Ending
from motivic_stream import Context

SCALES = {"major": (0, 2, 4, 5, 7, 9, 11), "minor": (0, 2, 3, 5, 7, 8, 10)}


def on_event(event: Ending, context: Context) -> None:
    motives = [m for m in context.catalog.motives if not (m.drum or m.section or m.muted)]
    if not (motives and context.key and context.beat):
        return
    notes, key = random.choice(motives).notes, context.key
    scale = [pitch for pitch in range(128) if (pitch - key.tonic) % 12 in SCALES[key.mode]]
    shift = min(range(-5, 7), key=lambda by: (sum(p + by not in scale for _, p in notes), abs(by)))
    start, step = context.next_beat(), 60 / context.beat.bpm / 4
    context.stop_playing()
    for onset, pitch in notes:
        in_key = min(scale, key=lambda near: abs(near - pitch - shift))
        context.play(in_key, at=start + round(onset / step) * step, length=2 * step)
