"""Faults that JACK cannot be made to show, with a stand-in for rtmidi's client."""

import asyncio
from collections import Counter
from unittest.mock import Mock

import pytest

from motivic_stream.midi.system import MidiSystem
from motivic_stream.sources.inlet import Inlet
from motivic_stream.sources.port import Port


@pytest.fixture
def client(monkeypatch):
    pytest.importorskip("rtmidi")
    client = Mock(**{"get_ports.return_value": ["Piano"]})
    monkeypatch.setattr(MidiSystem, "_connect", Mock(return_value=client))
    return client


def scan(port, times):
    async def work():
        inlet = Inlet(Mock(dropped=Counter()), 100)
        for _ in range(times):
            port.scan(inlet)

    asyncio.run(work())


def test_a_busy_port_is_one_line_and_is_tried_again(client, caplog):
    from rtmidi import SystemError

    port = Port("Piano", "auto")
    client.open_port.side_effect = SystemError("error creating Windows MM MIDI input port")
    scan(port, 5)
    assert not port.state.connected
    (line,) = caplog.messages
    assert "another program may be using" in line
    client.open_port.side_effect = None
    scan(port, 1)
    assert port.state.connected


def test_one_client_does_all_the_scans(client):
    port = Port("Piano", "auto")
    for ports in (["Piano"], [], ["Piano 24:0"], []) * 5:
        client.get_ports.return_value = ports
        scan(port, 10)
        assert port.state.connected == bool(ports)
    assert MidiSystem._connect.call_count == 1
