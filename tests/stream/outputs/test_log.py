import os
import subprocess
from contextlib import suppress

from tests.pianist import tune, write_midi
from tests.servers import MOTIVIC, PATIENCE


def test_a_frozen_terminal_holds_up_neither_the_cues_nor_the_end(mosquitto, subscriber, tmp_path):
    read, write = os.pipe()
    os.set_blocking(write, False)
    with suppress(BlockingIOError):
        while True:
            os.write(write, b".")
    os.set_blocking(write, True)
    piece = write_midi(tmp_path / "a.mid", tune())
    command = [*MOTIVIC, "replay", piece, "--speed", "inf", "--broker", mosquitto.url]
    try:
        subprocess.run(command, stdout=write, stderr=write, timeout=PATIENCE, check=True)
    finally:
        os.close(read)
        os.close(write)
    assert subscriber.wait("summary")["motives"]
