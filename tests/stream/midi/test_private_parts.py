"""Fails when supriya-midi changes a part of its extension module that midi/binding.py uses.

Read what changed, mend that file if need be, and then put the new signature or version here.
"""

import ast
from operator import attrgetter
from pathlib import Path

import mido
import pytest

import motivic_stream
from motivic_stream.midi import binding

SIGNATURES = {
    "RtMidi.get_compiled_api_by_name": "(name: str) -> RtMidiAPI",
    "RtMidi.get_port_count": "(self) -> int",
    "RtMidi.get_port_name": "(self, port_number: int = 0) -> str",
    "RtMidi.open_port": "(self, port_number: int = 0, port_name: str = 'RtMidi') -> None",
    "RtMidi.open_virtual_port": "(self, port_name: str = 'RtMidi') -> None",
    "RtMidi.close_port": "(self) -> None",
    "RtMidiIn.__init__": (
        "(self, api: RtMidiAPI = RtMidiAPI.UNSPECIFIED,"
        " client_name: str = 'RtMidi Input Client', queue_size_limit: int = 1024) -> None"
    ),
    "RtMidiIn.ignore_types": (
        "(self, sysex: bool = True, timing: bool = True, active_sense: bool = True) -> None"
    ),
    "RtMidiIn.set_callback": "(self, callback: Callable, data: object | None = None) -> None",
    "RtMidiIn.cancel_callback": "(self) -> None",
    "RtMidiOut.__init__": (
        "(self, api: RtMidiAPI = RtMidiAPI.UNSPECIFIED,"
        " client_name: str = 'RtMidi Output Client') -> None"
    ),
    "RtMidiOut.send_message": "(self, message: Sequence[int]) -> None",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_function_of_the_extension_is_as_it_was(name):
    documented = attrgetter(name)(binding._extension()).__doc__.splitlines()[0]
    signature = documented.replace("supriya_midi.rtmidi_ext.", "").replace("collections.abc.", "")
    assert signature[signature.index("(") :] == SIGNATURES[name]


def test_rtmidi_is_the_release_whose_faults_are_worked_around():
    assert binding._extension().RtMidi.get_version() == "6.1.0"


def test_a_cancelled_callback_drops_its_argument_at_once(jack):
    """That is what makes the pause come between the cancel and the closing of the port."""
    client = binding.Client("in", "jack", "Listener")
    try:
        client.listen(lambda message, delta: None)
        assert not client._callback_over.is_set()
        client._native.cancel_callback()
        assert client._callback_over.is_set()
    finally:
        client.delete()


def test_of_mido_only_the_exported_names_are_used():
    used = set()
    for path in Path(motivic_stream.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.ImportFrom(module=str(module)) if module.split(".")[0] == "mido":
                    used |= {f"{module}.{alias.name}" for alias in node.names}
                case ast.Attribute(value=ast.Name(id="mido"), attr=name):
                    used.add(f"mido.{name}")
    assert set() < used <= {f"mido.{name}" for name in mido.__all__}
