"""What the monitor page costs on the densest stretch of a file.

    python -m tests.benchmarks.monitor_page FILE

Chromium draws in software here, which is its slowest way.
"""

import argparse
import time
from bisect import bisect
from pathlib import Path
from statistics import quantiles

from motivic import Analyzer
from motivic_stream.midi.files import read_midi
from tests.browser import ThreadedMonitor, chromium, open_page

SECONDS = 15
TIME_EACH_DRAWING = """
    window.drawings = [];
    const ask = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => ask((start) => {
        const began = performance.now();
        draw(start);
        drawings.push(performance.now() - began);
    });
"""


def end_of_densest(messages):
    onsets = [t for t, message in messages if message[0] >> 4 == 9 and message[2]]
    return max(onsets, key=lambda t: bisect(onsets, t) - bisect(onsets, t - SECONDS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--screenshot", type=Path)
    args = parser.parse_args()
    messages = read_midi(args.file)
    until = end_of_densest(messages)
    start = max(0, until - SECONDS)
    analyzer = Analyzer(source=args.file.stem)
    said = [event for t, message in messages if t <= until for event in analyzer.feed(message, t)]

    with (
        chromium() as browser,
        open_page(browser, 1920, 1080) as page,
        ThreadedMonitor() as monitor,
    ):
        monitor.send([event for event in said if event.t < start])
        page.add_init_script(TIME_EACH_DRAWING)
        page.goto(monitor.url)
        began = time.monotonic()
        for event in said:
            if event.t >= start:
                time.sleep(max(0, event.t - start - (time.monotonic() - began)))
                monitor.send([event])
        drawings, elapsed = page.evaluate("drawings"), time.monotonic() - began
        if args.screenshot:
            page.screenshot(path=args.screenshot)
    centiles = quantiles(drawings, n=100)
    print(f"{len(drawings) / elapsed:.0f} frames a second from {start:.0f} s to {until:.0f} s")
    print(f"script for a frame: median {centiles[49]:.1f} ms, 99th centile {centiles[98]:.1f} ms")


if __name__ == "__main__":
    main()
