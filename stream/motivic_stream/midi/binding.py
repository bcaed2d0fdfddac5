"""The one adapter over RtMidi, through supriya-midi's extension module.

That package's own classes are passed over: after their first error, RtMidi reports no other.
Errors differ from driver to driver, so callers catch any. The extension is no promised interface:
tests/stream/midi/test_private_parts.py fails when a release changes what is used of it.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, Literal

from motivic_stream.midi import jack

type Direction = Literal["in", "out"]
type Receiver = Callable[[list[int], float], None]
"""Takes a message, and the seconds since the one before, in the driver's thread."""

PACKAGE = "supriya-midi"
APIS = {"alsa": "alsa", "coremidi": "core", "winmm": "winmm", "jack": "jack"}
"""RtMidi's name for each backend, in the order in which they are tried."""
GRACE_SECONDS = 0.01
LONGEST_CALLBACK_SECONDS = 5.0


def backends() -> list[str]:
    return [backend for backend in APIS if _api(backend)]


class Client:
    def __init__(self, direction: Direction, backend: str, name: str) -> None:
        kind = _extension().RtMidiIn if direction == "in" else _extension().RtMidiOut
        self._native = kind(_api(backend), name)

    def names(self) -> list[str]:
        """By index. A port that leaves while they are read has an empty name."""
        names = []
        for index in range(self._native.get_port_count()):
            try:
                names.append(self._native.get_port_name(index) or "")
            except UnicodeDecodeError as error:  # drivers cut long names in mid-letter
                names.append(error.object.decode(errors="ignore"))
            except Exception:
                names.append("")
        return names

    def open(self, index: int, own_name: str) -> None:
        self._native.open_port(index, own_name)

    def open_virtual(self, name: str) -> None:
        self._native.open_virtual_port(name)

    def listen(self, receive: Receiver) -> None:
        # Under JACK, a message that is ignored takes its share of the next one's delta with it.
        self._native.ignore_types(sysex=False, timing=False, active_sense=False)
        self._callback_over = threading.Event()
        grace = _Grace(self._callback_over)
        self._native.set_callback(lambda message, delta, _: receive(message, delta), grace)

    def stop_listening(self) -> None:
        """Waits out a callback that is under way: closing the port on it aborts the process."""
        self._native.cancel_callback()
        self._callback_over.wait(LONGEST_CALLBACK_SECONDS)
        time.sleep(GRACE_SECONDS)  # for its thread to leave the interpreter

    def send(self, message: Sequence[int]) -> None:
        self._native.send_message(list(message))

    def close_port(self) -> None:
        self._native.close_port()

    def delete(self) -> None:
        del self._native


class _Grace:
    """The callback's argument, which is dropped after a cancel and before the callback is.

    RtMidi frees a cancelled callback although the driver's thread may be about to use it, and
    closes a port by waiting for that thread while it holds the interpreter's lock. The pause lets
    the thread finish first. A callback that is under way holds the argument until it returns.
    """

    def __init__(self, dropped: threading.Event) -> None:
        self._dropped = dropped

    def __del__(self) -> None:
        time.sleep(GRACE_SECONDS)
        self._dropped.set()


def _extension() -> Any:
    with suppress(OSError):
        jack.load_library()
    return import_module("supriya_midi.rtmidi_ext")


def _api(backend: str) -> Any:
    return _extension().RtMidi.get_compiled_api_by_name(APIS[backend])
