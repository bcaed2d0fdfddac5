import pytest

from motivic_stream.midi.names import (
    ALSA_NUMBERING,
    WINDOWS_NUMBERING,
    Ambiguous,
    find_port,
    lasting_names,
)

THROUGH = "Midi Through:Midi Through Port-0 14:0"


@pytest.mark.parametrize(
    ("wanted", "ports", "found"),
    [
        ("Piano 20:0", ["Drums 20:0", "Piano 24:0"], "Piano 24:0"),
        ("Piano:MIDI 1 20:0", ["Piano:MIDI 1 24:0", "Piano:MIDI 10 24:9"], "Piano:MIDI 1 24:0"),
        ("MIDI 1 20:0", ["Piano:MIDI 1 24:0"], "Piano:MIDI 1 24:0"),
        ("Piano 24:0", ["Piano 20:0", "Piano 24:0"], "Piano 24:0"),
        ("Port 1", ["Hub Port 10", "Hub Port 1"], "Hub Port 1"),
        ("Port 1", ["Hub Port 10"], None),
        ("1", ["Port 21"], None),
        ("piano", ["Piano Pedals", "Piano"], "Piano"),
        ("Piano", ["Toy Piano:out", "Piano:out"], "Piano:out"),
        ("(x", ["Synth (x)"], "Synth (x)"),
        (None, [THROUGH, "Motivic cues:Motivic cues", "Piano 20:0"], "Piano 20:0"),
        (None, [THROUGH], None),
        ("through", [THROUGH], THROUGH),
    ],
)
def test_names_as_linux_and_macos_give_them(wanted, ports, found):
    assert find_port(wanted, ports, ALSA_NUMBERING) == found


@pytest.mark.parametrize(
    ("wanted", "ports", "found"),
    [
        ("Piano 0", ["Drums 0", "2- Piano 1"], "2- Piano"),
        ("MIDIIN2 (Hub) 1", ["3- Hub 0", "MIDIIN2 (3- Hub) 1"], "MIDIIN2 (3- Hub)"),
        ("Port 1", ["Port 10 0", "Port 1 1"], "Port 1"),
        ("Port 1", ["Drums 0", "Port 10 1"], None),
        ("loopMIDI Port 1", ["Drums 0", "loopMIDI Port 1"], None),
        ("loopMIDI Port 1", ["Drums 0", "loopMIDI Port 1", "loopMIDI Port 1 2"], "loopMIDI Port 1"),
        ("loopMIDI Port", ["loopMIDI Port 1 0", "loopMIDI Port 1"], "loopMIDI Port"),
        ("loopMIDI Port 0", ["loopMIDI Port 0"], "loopMIDI Port"),
        ("Keys 2", ["Drums 0", "Organ 1", "Keys 2", "Keys 2 3"], "Keys 2"),
        ("2- Piano 1", ["2- Piano 0", "Piano 1"], "2- Piano"),
        ("Keys #2", ["Keys 0", "Keys 1"], "Keys #2"),
    ],
)
def test_names_as_windows_gives_them(wanted, ports, found):
    assert find_port(wanted, lasting_names(ports, indexed=True), WINDOWS_NUMBERING) == found


@pytest.mark.parametrize("wanted", [None, "Piano", "Piano 28:0"])
def test_twins_are_listed(wanted):
    with pytest.raises(Ambiguous, match='"Piano 20:0", "Piano 24:0"'):
        find_port(wanted, ["Piano 20:0", "Piano 24:0"], ALSA_NUMBERING)
