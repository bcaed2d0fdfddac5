"""MIDI ports as sources: each is waited for, and opened again whenever it comes back."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.midi.names import Ambiguous, find_port
from motivic_stream.midi.settings import DEFAULT_VIRTUAL, Backend, InputSettings
from motivic_stream.midi.system import MidiSystem
from motivic_stream.sources.inlet import Inlet
from motivic_stream.sources.sink import Sink
from motivic_stream.state import Input

log = logging.getLogger(__name__)

SCAN_SECONDS = 0.25
DEFAULT_SOURCE = "live"


class Port:
    """The port that `wanted` names, or the only one; or a `virtual` one of that name."""

    def __init__(self, wanted: str | None, backend: Backend, *, virtual: bool = False) -> None:
        self.wanted, self._virtual = wanted, virtual
        self.system = MidiSystem("in", backend)
        self.state = Input(connected=False, name=wanted or "", detail="not opened yet")
        self._others: set[str] = set()

    def find(self, names: list[str]) -> str | None:
        """An instrument that was there beside ours is no stand-in for it."""
        self._others.intersection_update(names)
        return find_port(self.wanted, [name for name in names if name not in self._others])

    def scan(self, inlet: Inlet) -> None:
        name = self.state.name
        try:
            names = self.system.names()
            if not self.state.connected:
                self._report(True, self._open(names, inlet), "")
            elif not self.system.is_open():
                raise MotivicError(f"lost the MIDI port {name!r}")
            elif better := self._better_fit(names):
                raise MotivicError(f"left the MIDI port {name!r} for {better!r}")
            self._others = set(names) - {self.state.name}
        except MotivicError as error:
            if self.state.connected:
                self.system.close_port()
            self._report(False, name, str(error))

    def _better_fit(self, names: list[str]) -> str | None:
        """After a power cut, `Piano Pedals` may be back before `Piano`."""
        with suppress(Ambiguous):
            if not self._virtual and (best := self.find(names)) != self.state.name:
                return best
        return None

    def _open(self, names: list[str], inlet: Inlet) -> str:
        name = self.wanted if self._virtual else self.find(names)
        if name is None:
            if self.state.detail.startswith("lost"):
                raise MotivicError(self.state.detail)
            if self.wanted is None:
                raise MotivicError(f"no MIDI instrument is plugged in ({self.system.daw_hint})")
            raise MotivicError(f"no MIDI port is called {self.wanted!r} (see `motivic ports`)")
        if self._virtual:
            self.system.open_virtual(name)
        else:
            self.system.open(name)
        self.system.listen(inlet.receiver(self))
        return name

    def _report(self, connected: bool, name: str, detail: str) -> None:
        if connected:
            log.info("listening to %s%r", "the virtual port " * self._virtual, name)
        elif detail != self.state.detail:
            log.warning("%s; waiting", detail)
        self.state = Input(connected=connected, name=name, detail=detail)


@contextmanager
def find_ports(config: Config, virtual: Sequence[str]) -> Iterator[dict[str, list[Port]]]:
    """Each source's ports. Raises for what waiting cannot mend: no MIDI system, or a vague name."""
    named: dict[str | None, bool] = dict.fromkeys(config.input.ports, False)
    sources: dict[str, list[Port]] = {}
    with ExitStack() as stack:
        for name, is_virtual in (named | dict.fromkeys(virtual, True) or {None: False}).items():
            port = Port(name or None, config.input.backend, virtual=is_virtual)
            stack.callback(port.system.close)
            if is_virtual:
                port.system.check_virtual()
            else:
                port.find(port.system.names())
            source = config.name or (name if name != DEFAULT_VIRTUAL else None) or DEFAULT_SOURCE
            sources.setdefault(source, []).append(port)
        yield sources


async def hear_ports(sinks: Sequence[tuple[Sink, list[Port]]], settings: InputSettings) -> None:
    """Feed each sink from its ports, until cancelled."""
    inlets = {sink: Inlet(sink, settings.max_rate) for sink, _ in sinks}
    try:
        while True:
            for sink, ports in sinks:
                for port in ports:
                    port.scan(inlets[sink])
                state = _together([port.state for port in ports])
                if not state.connected:
                    inlets[sink].drain()  # the last notes come before the news of the loss
                sink.set_input(state)
            await asyncio.sleep(SCAN_SECONDS)
    finally:
        for sink, ports in sinks:
            for port in ports:
                port.system.close_port()
            inlets[sink].drain()
            name = _together([port.state for port in ports]).name
            sink.set_input(Input(connected=False, name=name, detail="Motivic has stopped"))


def _together(states: list[Input]) -> Input:
    return Input(
        connected=all(state.connected for state in states),
        name=", ".join(state.name for state in states),
        detail="; ".join(state.detail for state in states if state.detail),
    )
