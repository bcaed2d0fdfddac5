"""The peak memory of `analyze --format jsonl` on one large MIDI file.

The largest file that is accepted holds about a million notes, and takes some ten minutes.
"""

import argparse
import itertools
import resource
import struct
import tempfile
from pathlib import Path

from motivic_stream.midi.files import MAX_FILE_BYTES, MidiReader
from motivic_stream.midi.files.events import quantity, stored
from tests.benchmarks import music
from tests.benchmarks.command import ANALYZE, cpu
from tests.benchmarks.timing import stream

LIMIT_MB = 200
HEADER = b"MThd" + struct.pack(">IHHH", 6, 0, 1, 500) + b"MTrk"
"""One track, with a tick for each millisecond."""
END = b"\0\xff\x2f\0"
REST = 5.0


def one_after_another(paths):
    start = 0.0
    for path in itertools.cycle(paths):
        for t, message in MidiReader(path):
            yield start + t, message
        start += t + REST


def write(path, messages, size):
    """As many of the messages as fit in so many bytes."""
    track, before = bytearray(), 0
    room = size - len(HEADER) - 4 - len(END)
    for t, message in messages:
        tick = max(before, round(1000 * t))
        event, before = quantity(tick - before) + stored(bytes(message)), tick
        if len(track) + len(event) > room:
            break
        track += event
    path.write_bytes(HEADER + (len(track) + len(END)).to_bytes(4) + track + END)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="to join (default: seeded piano music)")
    parser.add_argument("--mib", type=float, default=MAX_FILE_BYTES >> 20, help="the file's size")
    args = parser.parse_args()
    messages = one_after_another(args.files) if args.files else stream(music.piano(0))
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "long.mid"), messages, int(args.mib * 2**20))
        seconds = cpu(*ANALYZE, path)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6  # KiB on Linux
    print(
        f"{args.mib:g} MiB: a peak of {peak:.0f} MB (limit {LIMIT_MB}), in {seconds:.0f} s of CPU"
    )
    raise SystemExit(peak > LIMIT_MB)


if __name__ == "__main__":
    main()
