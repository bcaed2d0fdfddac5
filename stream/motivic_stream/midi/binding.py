"""The one adapter over RtMidi's two bindings, each used on the Pythons that it has wheels for.

Their errors differ from each other's and from driver to driver, so callers catch any.

Both close a port by waiting for the driver's thread while holding the interpreter's lock, which
that thread needs to call back. And both free a cancelled callback although the thread may be about
to use it. So `stop_listening` keeps the callback alive while it lets the thread finish.
"""

import gc
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, ClassVar, Literal, TypeAlias

from motivic_stream.midi import jack

Direction: TypeAlias = Literal["in", "out"]
Receiver: TypeAlias = Callable[[list[int], float], None]
"""Takes a message, and the seconds since the one before, in the driver's thread."""

APIS = {"alsa": "alsa", "coremidi": "core", "winmm": "winmm", "jack": "jack"}
"""RtMidi's name for each backend, in the order in which they are tried."""
GRACE_SECONDS = 0.01


class _Client:
    PACKAGE: ClassVar[str]
    EXTENSION: ClassVar[str]
    _native: Any

    @classmethod
    def _extension(cls) -> Any:
        with suppress(OSError):
            jack.load_library()
        return import_module(cls.EXTENSION)

    @classmethod
    def backends(cls) -> list[str]:
        return [backend for backend in APIS if cls._api(backend)]

    def names(self) -> list[str]:
        """By index. A port that leaves while they are read has an empty name."""
        names = []
        for index in range(self._native.get_port_count()):
            try:
                names.append(self._name(index) or "")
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
        self._call_back(receive)

    def send(self, message: Sequence[int]) -> None:
        self._native.send_message(list(message))

    def close_port(self) -> None:
        self._native.close_port()

    @classmethod
    def _api(cls, backend: str) -> Any:
        raise NotImplementedError

    def _name(self, index: int) -> Any:
        raise NotImplementedError

    def _call_back(self, receive: Receiver) -> None:
        raise NotImplementedError


class PythonRtMidi(_Client):
    PACKAGE, EXTENSION = "python-rtmidi", "rtmidi._rtmidi"

    def __init__(self, direction: Direction, backend: str, name: str) -> None:
        kind = self._extension().MidiIn if direction == "in" else self._extension().MidiOut
        self._native = kind(self._api(backend), name)

    def stop_listening(self) -> None:
        callback = gc.get_referents(self._native)
        self._native.cancel_callback()
        time.sleep(GRACE_SECONDS)
        del callback

    def delete(self) -> None:
        self._native.delete()

    @classmethod
    def _api(cls, backend: str) -> Any:
        return cls._extension().get_compiled_api_by_name(APIS[backend])

    def _name(self, index: int) -> Any:
        # It would guess Latin-1 on Windows and MacRoman on macOS.
        return self._native.get_port_name(index, encoding="utf-8")

    def _call_back(self, receive: Receiver) -> None:
        self._native.set_callback(lambda event, _: receive(*event))


class SupriyaMidi(_Client):
    """Its own classes are passed over: after their first error, RtMidi reports no other."""

    PACKAGE, EXTENSION = "supriya-midi", "supriya_midi.rtmidi_ext"

    class _Grace:
        """The callback's argument, which is dropped after a cancel and before the callback is."""

        def __del__(self) -> None:
            time.sleep(GRACE_SECONDS)

    def __init__(self, direction: Direction, backend: str, name: str) -> None:
        kind = self._extension().RtMidiIn if direction == "in" else self._extension().RtMidiOut
        self._native = kind(self._api(backend), name)

    def stop_listening(self) -> None:
        self._native.cancel_callback()

    def delete(self) -> None:
        del self._native

    @classmethod
    def _api(cls, backend: str) -> Any:
        return cls._extension().RtMidi.get_compiled_api_by_name(APIS[backend])

    def _name(self, index: int) -> Any:
        return self._native.get_port_name(index)

    def _call_back(self, receive: Receiver) -> None:
        self._native.set_callback(lambda message, delta, _: receive(message, delta), self._Grace())


if sys.version_info >= (3, 13):
    Client = SupriyaMidi
else:
    Client = PythonRtMidi
