"""One lasting client of the machine's MIDI system, through python-rtmidi."""

import gc
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

from motivic_stream.errors import MotivicError
from motivic_stream.midi.jack import JackWatch
from motivic_stream.midi.settings import Backend

APIS = {
    "alsa": "API_LINUX_ALSA",
    "coremidi": "API_MACOSX_CORE",
    "winmm": "API_WINDOWS_MM",
    "jack": "API_UNIX_JACK",
}
CALLBACK_GRACE_SECONDS = 0.01


class MidiSystem:
    """Both lists the ports and opens one, since each new rtmidi client leaks a little.

    Every method raises MotivicError while there is no MIDI system, and works again once it is back.
    """

    _on_jack: ClassVar[list["MidiSystem"]] = []
    _watch: ClassVar[JackWatch | None] = None

    def __init__(
        self, direction: Literal["in", "out"], backend: Backend = "auto", name: str = "Motivic"
    ) -> None:
        self._direction, self._name = direction, name
        self.backend: str = backend
        self._opened: str | None = None
        self._client: Any = None
        self._client = self._connect()

    @property
    def client(self) -> Any:
        """The `rtmidi.MidiIn` or `MidiOut`. Do not keep it: it is replaced if JACK restarts."""
        if self._watch and not self._watch.alive:
            # libjack frees every old client when a new one opens, so all must be closed first.
            for system in self._on_jack.copy():
                system.close()
            self._drop_watch()
            raise MotivicError("the JACK server has stopped")
        if self._client is None:
            self._client = self._connect()
        return self._client

    def names(self) -> list[str]:
        with _explained("cannot list the MIDI ports"):
            return [name for name in self.client.get_ports() if name]

    def open(self, port: str) -> None:
        with _explained(f"cannot open {port!r}, which another program may be using"), _hushed():
            self.client.open_port(self.client.get_ports().index(port), self._direction)
        self._opened = port

    def open_virtual(self, name: str) -> None:
        """Make a port that other programs connect to."""
        with _explained("cannot make a virtual port (on Windows, use loopMIDI)"):
            self.client.open_virtual_port(name)
        self._opened = ""

    def is_open(self) -> bool:
        """Whether the port that was opened is still there, and is still the same one."""
        ports = self.names()
        if not self._opened:
            return self._opened is not None
        watch = self._watch if self.backend == "jack" else None
        return self._opened in ports and (not watch or watch.is_connected(self._opened))

    def close_port(self) -> None:
        if self._client is None:
            return
        if self._direction == "in":
            # rtmidi's thread may be waiting to call back. python-rtmidi would free the callback
            # under it, and then wait for it while holding the interpreter's lock.
            callback = gc.get_referents(self._client)
            self._client.cancel_callback()
            time.sleep(CALLBACK_GRACE_SECONDS)
            del callback
        self._client.close_port()
        self._opened = None

    def close(self) -> None:
        if self._client is None:
            return
        with _hushed():
            self.close_port()
            self._client.delete()
            self._client = None
            if self in self._on_jack:
                self._on_jack.remove(self)
            self._drop_watch()

    def _drop_watch(self) -> None:
        if self._watch and not self._on_jack:
            self._watch.close()
            MidiSystem._watch = None

    def _connect(self) -> Any:
        try:
            import rtmidi
        except ModuleNotFoundError:
            raise MotivicError(
                "MIDI ports need python-rtmidi: install Motivic with its `ports` extra"
            ) from None
        except ImportError as error:
            raise MotivicError(f"MIDI ports need ALSA's library, libasound2 ({error})") from None
        kind = rtmidi.MidiIn if self._direction == "in" else rtmidi.MidiOut
        built = [b for b, api in APIS.items() if getattr(rtmidi, api) in rtmidi.get_compiled_api()]
        wanted = [backend for backend in built if self.backend in ("auto", backend)]
        for backend in wanted:
            with _hushed():
                # The watch asks first, since rtmidi also leaks at each failure.
                if backend == "jack" and not self._watch:
                    if not (watch := JackWatch()).alive:
                        continue
                    MidiSystem._watch = watch
                try:
                    client = kind(getattr(rtmidi, APIS[backend]), name=self._name)
                except rtmidi.RtMidiError:
                    continue
            if backend == "jack":
                self._on_jack.append(self)
            self.backend = backend
            return client
        if not wanted:
            raise MotivicError(f"no MIDI system {self.backend!r} here: try {' or '.join(built)}")
        raise MotivicError(
            f"no MIDI system is running (tried {' and '.join(wanted)}); "
            "on Linux, load the snd-seq module or start JACK"
        )


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    from rtmidi import RtMidiError

    try:
        yield
    except (RtMidiError, NotImplementedError, ValueError) as error:
        raise MotivicError(f"{failure} ({error})") from None


@contextmanager
def _hushed() -> Iterator[None]:
    """ALSA and JACK write several lines of their own to standard error at each failure."""
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
