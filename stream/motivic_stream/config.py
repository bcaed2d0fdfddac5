"""Reads a TOML file, or a bundled profile, into the analysis's settings and the live path's."""

import os
import re
from pathlib import Path
from typing import Annotated
lazy from difflib import get_close_matches

import msgspec
from msgspec import Meta

import motivic
from motivic_stream.errors import MotivicError
from motivic_stream.midi.settings import InputSettings
from motivic_stream.mqtt.settings import EmbeddedSettings, HomeAssistantSettings, MqttSettings
from motivic_stream.outputs.cues.rules import CueRule
from motivic_stream.outputs.cues.settings import ClockSettings, CueSettings
from motivic_stream.text import printable

MAX_FILE_BYTES = 1 << 20
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
BACKSLASHES = r"write a path with backslashes in single quotes, as in 'D:\takes\new'"

_PACKAGE = Path(__file__).parent
_PROFILE_FOLDERS = (_PACKAGE / "profiles", _PACKAGE.parents[1] / "configs")  # wheel, checkout


class Config(motivic.Config, frozen=True):
    name: str | None = None
    """The source's name in topics and events."""
    osc: tuple[str, ...] = ()
    """`HOST:PORT` of each OSC receiver."""
    cues: tuple[CueRule, ...] = ()
    """Which cue goes out as which MIDI or OSC message."""
    plugins: tuple[str, ...] = ()
    """`FILE.py`, `FILE.py:FUNCTION` or an entry point's name."""
    midi_out: str | None = None
    """The MIDI output for the plugins' notes; "" makes a virtual one."""
    memory: Path | None = None
    """The file that keeps the catalog across restarts."""
    record: Path | None = None
    """The folder that keeps what was played."""
    monitor: Annotated[int, Meta(ge=0, le=65535)] | bool = False
    """Whether to serve the monitor page, or the port to serve it on."""
    read_only: bool = False
    """Whether the monitor page takes no commands, as for a kiosk."""
    named_motives: dict[str, Path] = {}  # noqa: RUF012 (msgspec copies it)
    follow: tuple[Path, ...] = ()
    """The pieces to follow, as MIDI files with markers."""
    input: InputSettings = InputSettings()
    mqtt: MqttSettings = MqttSettings()
    embedded: EmbeddedSettings = EmbeddedSettings()
    home_assistant: HomeAssistantSettings = HomeAssistantSettings()
    midi_cues: CueSettings = CueSettings()
    midi_clock: ClockSettings = ClockSettings()


def typed_path(text: str) -> Path:
    """With `~` expanded, which no shell does in a file or after `=`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)


def profiles() -> dict[str, Path]:
    folder = next((folder for folder in _PROFILE_FOLDERS if folder.is_dir()), None)
    return {path.stem: path for path in sorted(folder.glob("*.toml"))} if folder else {}


def load_config(choice: str | Path | None = None) -> Config:
    """The settings in a file or a profile, or the defaults. Paths are relative to the file."""
    if choice is None:
        return Config()
    path = typed_path(str(choice))
    try:
        if not path.is_file():
            path = profiles().get(str(choice), path)
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise MotivicError(f"{choice}: a configuration is at most {MAX_FILE_BYTES} bytes")

        def beside_file(_: type, value: object) -> Path:
            if not isinstance(value, str):
                raise TypeError("Expected a path in quotes")
            if CONTROL.search(value):  # in double quotes, \t is a tab
                raise MotivicError(
                    f'{choice}: "{printable(value)}" has a control character; {BACKSLASHES}'
                )
            return path.parent / typed_path(value)

        text = data.decode("utf-8-sig")
        config = msgspec.toml.decode(text, type=Config, dec_hook=beside_file)
        plugins = [str(beside_file(Path, p)) if ".py" in p else p for p in config.plugins]
        return msgspec.structs.replace(config, plugins=tuple(plugins))
    except FileNotFoundError:
        known = ", ".join(profiles())
        raise MotivicError(f"{choice}: no such file or profile (profiles: {known})") from None
    except OSError as error:
        raise MotivicError(f"{choice}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise MotivicError(f"{choice}: not UTF-8 text; save it again as UTF-8") from None
    except RecursionError:
        raise MotivicError(f"{choice}: nested too deeply to be a configuration") from None
    except msgspec.ValidationError as error:
        raise MotivicError(f"{choice}: {_explain(str(error))}") from None
    except (msgspec.DecodeError, ValueError) as error:
        hint = f"; {BACKSLASHES}" if re.search("escape|hex value", str(error), re.I) else ""
        raise MotivicError(f"{choice}: not valid TOML: {error}{hint}") from None


def keys(table: type[msgspec.Struct] = Config) -> list[str]:
    """Every table and setting, by its dotted name."""
    found = []
    for field in msgspec.structs.fields(table):
        found.append(field.name)
        if isinstance(field.default, msgspec.Struct):
            found += [f"{field.name}.{key}" for key in keys(type(field.default))]
    return found


def _explain(error: str) -> str:
    """Put msgspec's error in the file's own terms."""
    problem, _, place = error.partition(" - at `$.")
    place = place.removesuffix("`")
    if not (unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL)):
        return f"`{place}`: {problem}" if place else problem
    key = f"{place}.{unknown[1]}" if place else unknown[1]
    if re.fullmatch(r"(cues|midi_cues\.rules)\[\d+\]", place):
        return f"unknown setting `{key}`; {_hint_for_rule(unknown[1])}"
    misplaced = [known for known in keys() if known.rpartition(".")[2] == unknown[1]]
    close = misplaced or get_close_matches(key.lower(), keys(), n=1)
    if not close:
        return f"unknown setting `{key}`"
    where = ", above the first table" if place and "." not in close[0] else ""
    return f"unknown setting `{key}`; did you mean `{close[0]}`{where}?"


def _hint_for_rule(key: str) -> str:
    """`name` is also a setting of the source, but in a rule it is meant for the cue."""
    if key == "name":
        return "a rule names its cue with `motive`, `section` or `marker`"
    if close := get_close_matches(key.lower(), keys(CueRule), n=1, cutoff=0.75):
        return f"did you mean `{close[0]}`?"
    if key in keys():
        return "it is no part of a rule, and belongs above the first table"
    return f"a rule has {', '.join(keys(CueRule))}"
