"""Whole event streams of seeded music, pinned, so that no change alters them unnoticed.

After a change that is meant to alter them, run `python -m tests.core.test_golden`.
"""

import json
from collections import defaultdict
from pathlib import Path
from zlib import crc32

import msgspec
import pytest

from tests.benchmarks import music
from tests.benchmarks.corpus import analyse, perform

GOLDEN = Path(__file__).with_name("golden.json")
PIECES = {
    "solo": lambda: music.first(600, music.solo(1)),
    "piano": lambda: perform(music.first(1200, music.piano(2)), 2),
    "band": lambda: (
        music.first(500, music.piano(3))
        + music.first(400, music.drums(3))
        + [[*note[:4], 1] for note in music.first(100, music.loop([36, 43, 41, 39], 0.5))]
    ),
}


def fingerprint(notes):
    """Each type of event apart, so that a failure names the stage that changed."""
    by_type = defaultdict(list)
    for event in analyse(notes):
        by_type[event.type].append(msgspec.structs.replace(event, seq=0))
    return {
        kind: f"{len(said)} events, CRC {crc32(msgspec.json.encode(said)):08x}"
        for kind, said in sorted(by_type.items())
    }


@pytest.mark.parametrize("title", PIECES)
def test_the_events_are_as_recorded(title):
    assert fingerprint(PIECES[title]()) == json.loads(GOLDEN.read_text())[title]


if __name__ == "__main__":
    recorded = {title: fingerprint(notes()) for title, notes in PIECES.items()}
    GOLDEN.write_text(json.dumps(recorded, indent=2) + "\n")
