import json
import subprocess
import sys
import tomllib

import pytest

from tests.benchmarks import evaluate
from tests.project.tools import ROOT


def test_every_set_has_a_floor():
    floors = tomllib.loads(evaluate.FLOORS.read_text())
    for task, (_, sets) in (evaluate.TASKS | evaluate.CONCERTS).items():
        assert [title for title in sets if floors[task][title]] == sets


@pytest.mark.parametrize(("melody", "status"), [(range(12), 0), (range(3), 1)])
def test_the_evaluation_fails_under_a_floor(tmp_path, melody, status):
    piece = {"id": "a", "notes": [[k, 0.9, 60 + k, 80] for k in range(12)], "melody": list(melody)}
    (tmp_path / "melody").mkdir()
    for title in evaluate.TASKS["melody"][1]:
        (tmp_path / "melody" / f"{title}.jsonl").write_text(json.dumps(piece))
    command = [sys.executable, "-m", evaluate.__name__, tmp_path, "--task", "melody"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, "under its floor" in done.stderr) == (status, bool(status))
