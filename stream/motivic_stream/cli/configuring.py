"""How the command line's options overrule the configuration."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from motivic_stream.config import Config, load_config, typed_path
from motivic_stream.errors import MotivicError
from motivic_stream.mqtt.topics import MAX_NAME_LENGTH
from motivic_stream.text import legible


def configure(args: Namespace) -> Config:
    """An option replaces its setting or, if it may be repeated, adds to it."""
    config, option = load_config(args.config), vars(args).get
    if (name := option("name", None)) is not None or (name := config.name) is not None:
        check_name(name)
    dimensions = (*config.miner.dimensions, "beat") if option("metre") else None
    return _overrule(
        config,
        miner=_overrule(config.miner, dimensions=dimensions),
        name=name,
        osc=tuple(dict.fromkeys([*config.osc, *(option("osc") or ())])),
        plugins=(*config.plugins, *(option("plugin") or ())),
        follow=tuple(dict.fromkeys([*config.follow, *(option("follow") or ())])),
        midi_out=option("midi_out"),
        memory=option("memory"),
        record=option("record"),
        monitor=option("monitor"),
        read_only=option("read_only") or None,
        named_motives=_with_motives(config.named_motives, option("motive") or ()),
        input=_overrule(
            config.input, backend=option("backend"), ports=tuple(option("ports") or ()) or None
        ),
        mqtt=_overrule(config.mqtt, broker=option("broker")),
        home_assistant=_overrule(config.home_assistant, enabled=option("home_assistant")),
        midi_cues=_overrule(config.midi_cues, port=option("midi_cues")),
        midi_clock=_overrule(config.midi_clock, port=option("midi_clock")),
    )


def check_name(name: str) -> str:
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise MotivicError(f"a source's name has from 1 to {MAX_NAME_LENGTH} characters")
    if name != name.encode(errors="replace").decode():
        raise MotivicError(f"the name {name!r} is not UTF-8 text: give another with --name")
    return name


def _overrule[Table: Struct](table: Table, **given: Any) -> Table:
    return replace(table, **{key: value for key, value in given.items() if value is not None})


def _with_motives(configured: dict[str, Path], given: Iterable[str]) -> dict[str, Path]:
    motives = dict(configured)
    for text in given:
        name, _, path = text.partition("=")
        if not (name and path) or Path(text).is_file():
            name, path = Path(text).stem, text
        if motives.setdefault(legible(name), typed_path(path)) != typed_path(path):
            raise MotivicError(f"two motives are called {name!r}: write --motive NAME=FILE")
    return motives
