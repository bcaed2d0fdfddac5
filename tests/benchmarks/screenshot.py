"""Runs the demo, and saves its monitor page as the picture in the README.

python -m tests.benchmarks.screenshot docs/monitor.png
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from tests.browser import chromium, open_page
from tests.servers import MOTIVIC

REACHED = """async (t) => {
    const page = await import("./live.js");
    while (![...page.score.notes.values()].some((note) => note.start >= t)) {
        await new Promise(requestAnimationFrame);
    }
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--at", type=float, default=52.0, help="seconds into the piece")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, open_page(browser) as page:
        free_ports = Path(folder, "free-ports.toml")
        free_ports.write_text("monitor = 0\n[embedded]\nport = 0\n")
        command = [*MOTIVIC, "demo", "--config", free_ports]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as demo:
            try:
                page.goto(next(line for line in demo.stderr if "Monitor: " in line).split()[-1])
                page.evaluate(REACHED, args.at)
                page.screenshot(path=args.path)
            finally:
                demo.terminate()


if __name__ == "__main__":
    main()
