"""One lasting client of the machine's MIDI system."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import ClassVar

from motivic_stream.errors import MotivicError
from motivic_stream.midi.binding import PACKAGE, Client, Direction, Receiver, backends
from motivic_stream.midi.jack import JackWatch
from motivic_stream.midi.names import lasting_names, twins
from motivic_stream.midi.settings import Backend

LOOPMIDI = "make a port with loopMIDI, and give its name"


class MidiSystem:
    """Both lists the ports and opens one, since each new RtMidi client leaks a little.

    Every method raises MotivicError while there is no MIDI system, and works again once it is back.
    """

    _on_jack: ClassVar[list[MidiSystem]] = []
    _watch: ClassVar[JackWatch | None] = None

    def __init__(
        self, direction: Direction, backend: Backend = "auto", name: str = "Motivic"
    ) -> None:
        self._direction, self._name = direction, name
        self.backend: str = backend
        self._opened: str | None = None
        self._twins: set[str] = set()
        self._listening = False
        self._client: Client | None = self._connect()

    @property
    def daw_hint(self) -> str:
        return f"for a DAW, {LOOPMIDI if self.backend == 'winmm' else 'use --virtual'}"

    def names(self) -> list[str]:
        return [name for name in self._names_by_index() if name]

    def open(self, port: str) -> None:
        names = self._names_by_index()
        with (
            _explained(f"cannot open {port!r}, which another program may be using"),
            _stderr_muted(),
        ):
            self._live().open(names.index(port), self._direction)
        self._opened, self._twins = port, twins(port, names)

    def check_virtual(self) -> None:
        if self.backend == "winmm":
            raise MotivicError(f"Windows has no virtual MIDI ports: {LOOPMIDI}")

    def open_virtual(self, name: str) -> None:
        """Make a port that other programs connect to."""
        self.check_virtual()
        with _explained("cannot make a virtual port"), _stderr_muted():
            self._live().open_virtual(name)
        self._opened = ""

    def is_open(self) -> bool:
        """Whether the port that was opened is still there, and is still the same one."""
        ports = self.names()
        if not self._opened:
            return self._opened is not None
        watch = self._watch if self.backend == "jack" else None
        # If one of its twins has left, there is no telling which.
        return self._twins <= set(ports) and (not watch or watch.is_connected(self._opened))

    def listen(self, receive: Receiver) -> None:
        """Until the port that is open is closed."""
        self._live().listen(receive)
        self._listening = True

    def send(self, message: Sequence[int]) -> None:
        with _explained(f"{self._opened or self._name!r} took no message"):
            self._live().send(message)

    def close_port(self) -> None:
        listening, self._listening, self._opened = self._listening, False, None
        if self._client is None:
            return
        if listening:
            self._client.stop_listening()
        try:
            with _stderr_muted():
                self._client.close_port()
        except Exception:
            # As on Windows after an unplug. That client hears nothing more, and to close or delete
            # it would free its buffers twice, so it is left as it is and another is made.
            self._client = None

    def close(self) -> None:
        self.close_port()
        with _stderr_muted():
            if self._client:
                self._client.delete()
                self._client = None
            if self in self._on_jack:
                self._on_jack.remove(self)
            self._drop_watch()

    def _live(self) -> Client:
        if self._watch and not self._watch.alive:
            # libjack frees every old client when a new one opens, so all must be closed first.
            for system in self._on_jack.copy():
                system.close()
            self._drop_watch()
            raise MotivicError("the JACK server has stopped")
        if self._client is None:
            self._client = self._connect()
        return self._client

    def _names_by_index(self) -> list[str]:
        with _explained("cannot list the MIDI ports"):
            return lasting_names(self._live().names(), indexed=self.backend == "winmm")

    def _drop_watch(self) -> None:
        if self._watch and not self._on_jack:
            self._watch.close()
            MidiSystem._watch = None

    def _connect(self) -> Client:
        try:
            built = backends()
        except ModuleNotFoundError:
            raise MotivicError(
                f"MIDI ports need {PACKAGE}: install Motivic with its `ports` extra"
            ) from None
        except ImportError as error:
            raise MotivicError(
                f"cannot load {PACKAGE}, which on Linux needs libasound2 ({error})"
            ) from None
        wanted = [backend for backend in built if self.backend in ("auto", backend)]
        for backend in wanted:
            with _stderr_muted(), suppress(Exception):
                # The watch asks first, since RtMidi also leaks at each failure.
                if backend == "jack" and not self._watch:
                    if not (watch := JackWatch()).alive:
                        continue
                    MidiSystem._watch = watch
                client = Client(self._direction, backend, self._name)
                if backend == "jack" and self not in self._on_jack:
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
    try:
        yield
    except MotivicError:
        raise
    except Exception as error:
        raise MotivicError(f"{failure} ({error})") from None


@contextmanager
def _stderr_muted() -> Iterator[None]:
    """ALSA and JACK write several lines of their own to standard error at each failure."""
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
