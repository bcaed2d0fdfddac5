"""CPU per note through the library, on real files and on the worst inputs that we know."""

import argparse
from pathlib import Path

import numpy as np

from motivic import Analyzer
from motivic_stream.midi.files import read_midi
from tests.benchmarks import music
from tests.benchmarks.timing import costs, stream

NOTES = 20_000
MADE = {
    "solo line": lambda: music.solo(11),
    "ostinato": lambda: music.loop([48, 55, 60, 63, 60, 55]),
    "one note repeated": lambda: music.loop([60]),
    "trill": lambda: music.loop([60, 62], 0.07),
    "sequencer, 16 steps": lambda: music.loop([n[2] for n in music.first(16, music.solo(3))]),
    "sequencer, 200 steps": lambda: music.loop([n[2] for n in music.first(200, music.solo(3))]),
    "random notes": lambda: music.noise(1),
    "random, three pitches": lambda: music.noise(1, (60, 62, 64)),
    "echoes on 16 channels": lambda: music.echoes(1),
    "clusters on 16 channels": lambda: music.clusters(1),
}
REAL = {
    "concert piano": "performances/*.mid",
    "band": "ensembles/openmsx*.mid",
    "drums": "ensembles/groove*.mid",
}


def show(title, figures, usual):
    median, worst = np.percentile(figures, [50, 99])
    mean = np.mean(figures)
    print(
        f"{title:26}{mean:7.0f}{median:8.0f}{worst:7.0f}{worst / median:12.1f}{mean / usual:11.2f}"
    )


def cue_rate(messages):
    analyzer = Analyzer()
    said = (event for t, message in messages for event in analyzer.feed(message, t))
    cues = sum(event.type == "motive" and event.phase != "abandoned" for event in said)
    onsets = [t for t, message in messages if message[0] >> 4 == 9]
    return cues / (onsets[-1] - onsets[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds performances/ and ensembles/")
    data = parser.parse_args().data
    pieces = {title: list(map(read_midi, sorted(data.glob(p)))) for title, p in REAL.items()}
    real = {title: [list(costs(m)) for m in files] for title, files in pieces.items()}
    usual = np.concatenate(real["concert piano"]).mean()
    print(f"{'µs a note':26}   mean  median    p99  p99/median  mean/piano")
    for title, files in real.items():
        show(title, np.concatenate(files), usual)
    for title, notes in MADE.items():
        show(title, list(costs(stream(music.first(NOTES, notes())))), usual)
    tenths = [part.mean() for part in np.array_split(max(real["concert piano"], key=len), 10)]
    print(f"longest piece, last tenth over seventh: {tenths[9] / tenths[6]:.2f}")
    print(f"most cues a second in a piano piece: {max(map(cue_rate, pieces['concert piano'])):.2f}")


if __name__ == "__main__":
    main()
