"""Faults that JACK cannot be made to show, with a stand-in for RtMidi as it is on Windows."""

import asyncio
from collections import Counter
from unittest.mock import Mock

import pytest

from motivic_stream.config import Config
from motivic_stream.errors import MotivicError
from motivic_stream.midi import system
from motivic_stream.outputs.cues.midi import MidiOut
from motivic_stream.sources.inlet import Inlet
from motivic_stream.sources.port import Port, find_ports


@pytest.fixture
def windows(monkeypatch):
    class Windows:
        devices, opened, clients = ["Piano"], [], []
        busy = strict = False

        def __init__(self, *_):
            self.device, self.broken = None, False
            self.clients.append(self)

        listen = stop_listening = Mock()

        def names(self):
            return [f"{name} {index}" for index, name in enumerate(self.devices)]

        def open(self, index, _):
            if self.busy or self.device:
                raise RuntimeError("error creating Windows MM MIDI input port")
            self.device = self.devices[index]
            self.opened.append(self.device)

        def close_port(self):
            if self.broken:
                pytest.fail("its buffers were freed twice")
            if self.strict and self.device and self.device not in self.devices:
                self.broken = True
                raise RuntimeError("midiInUnprepareHeader")
            self.device = None

        delete = close_port

    monkeypatch.setattr(system, "Client", Windows)
    monkeypatch.setattr(system, "backends", lambda: ["winmm"])
    return Windows


def scan(port, times=3):
    async def work():
        inlet = Inlet(Mock(dropped=Counter()), 100)
        for _ in range(times):
            port.scan(inlet)

    asyncio.run(work())
    return port.state.connected


def test_a_busy_port_is_one_line_and_is_tried_again(windows, caplog):
    port, windows.busy = Port("Piano", "auto"), True
    assert not scan(port)
    (line,) = caplog.messages
    assert "another program may be using" in line
    windows.busy = False
    assert scan(port, 1)


def test_one_client_does_all_the_scans(windows):
    port = Port("Piano", "auto")
    for windows.devices in (["Piano"], [], ["2- Piano"], []) * 5:
        assert scan(port, 10) == bool(windows.devices)
    assert len(windows.clients) == 1


def test_a_client_that_cannot_close_its_port_is_never_touched_again(windows):
    port, windows.strict = Port("Piano", "auto"), True
    for windows.devices in (["Piano"], []) * 3:
        assert scan(port) == bool(windows.devices)
    port.system.close()
    assert [client.broken for client in windows.clients] == [True, True, True, False]


def test_a_port_stays_open_while_others_come_and_go(windows):
    port = Port("loopMIDI Port 1", "auto")
    for others in (["Drums", "loopMIDI Port"], ["loopMIDI Port"], [], ["Drums"]):
        windows.devices = [*others, "loopMIDI Port 1"]
        assert scan(port, 1)
    assert windows.opened == ["loopMIDI Port 1"]


def test_a_port_is_opened_afresh_when_its_twin_or_itself_has_left(windows):
    port = Port("Piano", "auto")
    for windows.devices in (["Piano", "Piano"], ["Piano"], ["Piano", "Piano"]):
        assert scan(port)
    assert len(windows.opened) == 2


def test_a_scan_that_fails_once_does_not_leave_the_port_jammed(windows, monkeypatch):
    port = Port("Piano", "auto")
    assert scan(port)
    with monkeypatch.context() as patch:
        patch.setattr(windows, "names", Mock(side_effect=RuntimeError))
        assert not scan(port, 1)
    assert scan(port)


def test_a_virtual_port_is_refused_at_the_start_and_never_suggested(windows):
    with pytest.raises(MotivicError, match="loopMIDI"), find_ports(Config(), ["Motivic"]):
        pass
    with pytest.raises(MotivicError, match="loopMIDI"):
        asyncio.run(MidiOut("", []).__aenter__())
    port, windows.devices = Port(None, "auto"), []
    assert not scan(port)
    assert "loopMIDI" in port.state.detail
