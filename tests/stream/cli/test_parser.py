import os
import subprocess
import sys
from pathlib import Path

import pytest

from motivic_stream.cli import main
from motivic_stream.cli.parser import BROKEN_PIPE, COMMANDS
from tests.pianist import tune, write_midi
from tests.servers import MOTIVIC


def run(capsys, *args):
    with pytest.raises(SystemExit) as exit:
        main(args)
    return exit.value.code, *capsys.readouterr()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(capsys, command):
    status, out, _ = run(capsys, command, "--help")
    assert status == 0
    assert out.startswith(f"usage: motivic {command}")


def test_no_command_lists_them(capsys):
    status, out, err = run(capsys)
    assert (status, out) == (2, "")
    assert all(command in err for command in COMMANDS)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["replay", "a.mid", "--speed", "nan"], "not a number above 0"),
        (["replay", "a.mid", "--speed", "0"], "not a number above 0"),
        (["replay", "a.mid", "--monitor", "70000"], "not a port number"),
        (["replay", "a.mid", "--name", ""], "from 1 to 255 characters"),
        (["replay", "a.mid", "--motive", "a/x.mid", "--motive", "b/x.mid"], "two motives"),
        (["replay", "\x1b[2J\n.mid"], r"\x1b[2J\n.mid"),
        (["analyze", "a.mid", "--motive", "x=~no-such-user/x.mid"], "No such file"),
        (["listen", "--monitor", "Piano"], "put --monitor after it"),
        (["listen", "--forwarded", "--name", "room1"], "--forwarded SOURCE"),
        (["analyze", "a\0.mid"], "NUL"),
        (["replay", "a.mid", "--record", "a\0"], "NUL"),
        (["forward"], "--broker"),
    ],
)
def test_a_mistake_ends_on_a_line_that_names_it(capsys, args, cause):
    status, out, err = run(capsys, *args)
    assert status in (1, 2)
    assert out == ""
    assert cause in err.splitlines()[-1]


def test_a_closed_pipe_is_no_error(tmp_path):
    path = write_midi(tmp_path / "long.mid", tune(times=200))
    command = [*MOTIVIC, "analyze", "--format", "jsonl", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == BROKEN_PIPE


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_stop_nothing(tmp_path, mosquitto, closed):
    write_midi(tmp_path / "a.mid", tune())
    (tmp_path / "p.py").write_text("def on_event(event): print(event); open(event.type, 'w')")
    for command in (
        "analyze a.mid --format jsonl",
        f"replay a.mid --speed inf --plugin p.py --broker {mosquitto.url}",
    ):
        shell = ["sh", "-c", f'"$@" {command} {closed}', "sh", *MOTIVIC]
        done = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0 and "Traceback" not in done.stderr
    assert (tmp_path / "summary").exists()


def test_a_letter_that_the_output_cannot_hold_is_replaced(tmp_path):
    command = [*MOTIVIC, "analyze", write_midi(tmp_path / "Dvořák.mid", tune())]
    said = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert said.decode("cp1252").startswith("Dvo?ák")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
def test_a_full_disk_is_one_line(tmp_path):
    command = [*MOTIVIC, "analyze", write_midi(tmp_path / "a.mid", tune())]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "No space left" in done.stderr


def test_reading_the_configuration_loads_no_network_library():
    code = "import sys, motivic_stream.cli, motivic_stream.config; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "aiomqtt", "amqtt", "aiohttp", "rtmidi", "supriya_midi", "ssl"} & set(
        loaded
    )
