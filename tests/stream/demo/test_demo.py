from motivic import Analyzer, events
from motivic_stream import demo


def test_every_key_is_released_before_it_is_struck_again():
    down = set()
    for _, (status, pitch, _) in demo.messages():
        assert (pitch in down) == (status == 0x80)
        down ^= {pitch}
    assert not down


def test_the_opening_is_the_first_motive_within_eight_seconds_and_keeps_returning():
    analyzer = Analyzer()
    said = [event for t, message in demo.messages() for event in analyzer.feed(message, t)]
    first, *later = [event for event in said if isinstance(event, events.Motive)]
    assert (first.phase, first.t < 8) == ("discovered", True)
    assert [pitch % 12 for _, pitch in first.notes] == [0, 0, 7, 7, 9, 9, 7]
    assert sum(event.id == first.id and event.phase == "completed" for event in later) >= 2
