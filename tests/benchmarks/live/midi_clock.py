"""MIDI clock as a looper gets it: a performance goes in through JACK, and the ticks come back.

Jitter is how far a gap between two ticks is from the mean of the 12 gaps on either side. Error is
how far a beat of the clock is from the nearest labelled beat or half beat, of the `labels.jsonl`
beside the file. With a folder, its pieces are clocked with no port, and only the errors are given.
"""

import time

import numpy as np

from motivic_stream.midi.binding import Client
from tests.benchmarks.corpus import analyse_file, read_set
from tests.benchmarks.live import rig
from tests.pianist import Pianist
from tests.servers import Subscriber
from tests.stream.outputs.looper import clocked, songs


def through_jack(path):
    """(time, status) pairs, on the file's clock."""
    heard, played = [], rig.read(path)
    with rig.servers() as broker, Subscriber(broker.port) as subscriber, Pianist() as piano:
        looper = Client("in", "jack", "Looper")
        looper.listen(lambda message, _: heard.append((time.monotonic(), message[0])))
        looper.open_virtual("clock in")
        with rig.motivic("listen", "Piano", "--midi-clock", "Looper", "--broker", broker.url):
            rig.wait_until_heard(subscriber, piano)
            time.sleep(8)  # until that note's tempo is forgotten
            start = np.median(np.subtract(piano.play(played), [t for t, _ in played]))
        looper.stop_listening()
        looper.delete()
    return [(t - start, status) for t, status in heard]


def errors(found, labelled):
    """In milliseconds, and above 0 when the clock is late."""
    places = np.arange(len(labelled))
    halves = np.interp(np.arange(0, places[-1], 0.5), places, labelled)
    beats = np.array([t for ticks in found for t in ticks[::24] if t < halves[-1]])
    return 1000 * (beats - halves[abs(beats[:, None] - halves).argmin(axis=1)])


def report(label, values, unit):
    middle, high, highest = np.percentile(abs(values), [50, 95, 99])
    print(f"{label}: median {middle:.2f}, 95% {high:.2f}, 99% {highest:.2f} {unit}")


def main():
    path = rig.arguments(__doc__).file
    if not path:
        raise SystemExit("name a labelled MIDI file, or a folder of them")
    folder = path if path.is_dir() else path.parent
    labels = {piece["id"]: piece["beats"] for piece in read_set(folder / "labels.jsonl")}
    if path.is_dir():
        found = {id: songs(clocked(analyse_file(folder / f"{id}.mid"))) for id in labels}
        print(f"{sum(map(len, found.values()))} starts in {len(found)} pieces")
        report("error", np.concatenate([errors(found[id], labels[id]) for id in found]), "ms")
        return
    found = songs(through_jack(path))
    gaps = [1000 * np.diff(ticks) for ticks in found]
    jitter = [each[12:-12] - np.convolve(each, np.ones(25) / 25, "valid") for each in gaps]
    late = errors(found, labels[path.stem])
    print(f"{len(found)} starts, {sum(map(len, found))} ticks")
    report("jitter", np.concatenate(jitter), "ms")
    report("error", late, "ms")
    first, *_, last = map(np.median, np.array_split(late, 4))
    print(f"drift: {first:.1f} ms late in the first quarter, and {last:.1f} ms in the last")


if __name__ == "__main__":
    main()
