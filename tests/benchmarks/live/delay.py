"""Delay from a note's sending, through JACK and Mosquitto, to a subscriber, beside a bare relay's.

Motivic has its default settings. First the piece's melody is played alone, at 12 notes a second.
Then its opening is played as it is, and each cue is timed from the note that decided it.
"""

import json
import random
import sys
import time
from collections import defaultdict
from itertools import islice, takewhile

from motivic import Analyzer, events
from tests.benchmarks.live import rig
from tests.pianist import Pianist
from tests.servers import Subscriber

ROUNDS = 2
CHORD_SECONDS = 0.05


def melody_alone(messages, count):
    rng, t, played, analyzer = random.Random(0), 0.0, [], Analyzer()
    heard = (event for when, message in messages for event in analyzer.feed(message, when))
    for note in islice((e for e in heard if type(e) is events.Note and e.line == 0), count):
        played += [(t, [0x90, note.pitch, note.velocity]), (t + 0.045, [0x90, note.pitch, 0])]
        t += rng.uniform(0.06, 0.1)
    return played


def perform(subscriber, piano, played):
    """Each payload with its arrival, and each `note` payload with the time when it was sent."""
    rig.wait_until_heard(subscriber, piano)
    time.sleep(0.3)
    subscriber.messages.clear()
    sent = defaultdict(list)
    for when, (_, message) in zip(piano.play(played), played, strict=True):
        if rig.is_note(message):
            sent[message[1]].append(when)
    time.sleep(0.3)
    heard = [
        (message.topic.rpartition("/")[2], json.loads(message.payload), message.timestamp)
        for message in subscriber.messages
        if message.topic.endswith(("/note", "/motive", "/marker"))
    ]
    notes = [(note, sent[note["pitch"]].pop(0), at) for kind, note, at in heard if kind == "note"]
    if any(sent.values()):
        sys.exit("a note was not heard")
    return heard, notes


def note_delays(subscriber, piano, played):
    return [arrived - sent for _, sent, arrived in perform(subscriber, piano, played)[1]]


def cue_delays(subscriber, piano, played):
    heard, notes = perform(subscriber, piano, played)
    sent = {(note["onset"], note["pitch"]): when for note, when, _ in notes}
    delays = defaultdict(list)
    for kind, cue, arrived in heard:
        if kind == "marker":  # from the first note of its chord, if it has one
            chord = [
                when for (onset, _), when in sent.items() if 0 <= cue["t"] - onset < CHORD_SECONDS
            ]
            delays[kind] += [arrived - min(chord)] if chord else []
        elif kind == "motive" and cue["phase"] in ("begun", "completed"):
            delays[cue["phase"]].append(arrived - sent[tuple(cue["notes"][-1])])
    return delays


def show(title, ours, bare):
    for label, share in (("median", 0.5), ("90th percentile", 0.9), ("99th percentile", 0.99)):
        if len(ours) * (1 - share) >= 2:
            a, b = (1000 * rig.percentile(delays, share) for delays in (ours, bare))
            print(f"{title} ({len(ours)}), {label}: {a:.2f} ms against {b:.2f}, {a / b:.2f} times")


def main():
    args = rig.arguments(__doc__, notes=200, seconds=60.0, follow="")
    single = melody_alone(rig.music(args.file), args.notes)
    opening = list(takewhile(lambda timed: timed[0] < args.seconds, rig.music(args.file)))
    with rig.servers() as broker, Subscriber(broker.port) as subscriber, Pianist() as piano:
        relay = sys.executable, "-m", f"{__package__}.relay", broker.port
        listen, bare, ours = ("listen", "--broker", broker.url), [], []
        for _ in range(ROUNDS):
            with rig.running(*relay):
                bare += note_delays(subscriber, piano, single)
            with rig.motivic(*listen):
                ours += note_delays(subscriber, piano, single)
        show("single notes", ours, bare)
        with rig.running(*relay):
            bare = note_delays(subscriber, piano, opening)
        with rig.motivic(*listen, *(("--follow", args.follow) if args.follow else ())):
            for kind, delays in cue_delays(subscriber, piano, opening).items():
                show(kind, delays, bare)


if __name__ == "__main__":
    main()
