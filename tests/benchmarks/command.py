"""The `analyze` command's CPU, beside just reading the same files and just importing libraries."""

import argparse
import resource
import subprocess
import sys
from pathlib import Path

ANALYZE = "-m", "motivic_stream", "analyze", "--format", "jsonl"
ITERATE = "-c", "import mido, sys\nfor f in sys.argv[1:]:\n for _ in mido.MidiFile(f): pass"


def cpu(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(title, ours, baseline, runs):
    """The best of several runs, taken in turns."""
    a, b = map(min, zip(*[(cpu(*ours), cpu(*baseline)) for _ in range(runs)], strict=True))
    print(f"{title:14} {a:6.2f} s against {b:5.2f} s: {a / b:.2f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds performances/, ensembles/ and smf/")
    data = parser.parse_args().data
    for folder in ("performances", "ensembles"):
        files = sorted(data.glob(f"{folder}/*.mid"))
        compare(folder, (*ANALYZE, *files), (*ITERATE, *files), 3)
    tiny = data / "smf" / "made-baseline.mid"
    compare("start-up", (*ANALYZE, tiny), ("-c", "import numpy, mido"), 9)


if __name__ == "__main__":
    main()
