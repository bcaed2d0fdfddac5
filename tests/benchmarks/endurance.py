"""What eight hours of other music do to the next piece: to its themes, and to a note's cost.

One analyzer hears the Mozart and then the pop songs. Each piece is then played to a copy of it.
"""

import argparse
import multiprocessing
from pathlib import Path
from statistics import mean

from motivic import Analyzer
from motivic_stream.midi.files import read_midi
from tests.benchmarks import themes
from tests.benchmarks.corpus import read_set
from tests.benchmarks.timing import costs

BEFORE, SCORED = ("mozart", "pop-train"), ("fugues", "recitals", "sonatas")
PAUSE = 20.0


def tire(analyzer, concerts, hours):
    """Returns the time at the end."""
    now = 0.0
    for path in [path for name in BEFORE for path in sorted((concerts / name).glob("*.mid"))]:
        if now < 3600 * hours:
            for t, message in read_midi(path):
                analyzer.feed(message, now + t)
            now += t + PAUSE
    return now


def in_a_copy(work, *args):
    """Of this process, since an analyzer cannot be copied."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(work(*args)))
    child.start()
    theirs.close()
    result = ours.recv()
    child.join()
    return result


def cost_of_remembering(catalog, paths):
    spent = [0.0, 0.0]
    for messages in map(read_midi, paths):
        remembering = Analyzer()
        remembering.restore(catalog)
        for turn, analyzer in enumerate((Analyzer(), remembering)):
            spent[turn] += sum(costs(messages, analyzer))
    return spent[1] / spent[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds concerts/")
    parser.add_argument("--hours", type=float, default=8)
    args = parser.parse_args()
    concerts, tired = args.data / "concerts", Analyzer()
    start = tire(tired, concerts, args.hours)
    catalog = tired.catalog()
    print(f"{start / 3600:.1f} hours, {tired.notes_read} notes, {len(catalog.motives)} motives")
    for name in SCORED:
        rows = []
        for piece in read_set(concerts / name / "labels.jsonl"):
            path = concerts / name / f"{piece['id']}.mid"
            if piece.get("themes") and (fresh := themes.unaided(path, piece)):
                later = in_a_copy(themes.unaided, path, piece, tired, start)
                rows.append((fresh["unaided"], later["unaided"]))
        fresh, later = map(mean, zip(*rows, strict=True))
        print(f"themes in {name}: {fresh:.3f} afresh, {later:.3f} after", flush=True)
    ratio = cost_of_remembering(catalog, sorted((concerts / "fugues").glob("*.mid")))
    print(f"cost of a note with that catalog, over none: {ratio:.2f}")


if __name__ == "__main__":
    main()
