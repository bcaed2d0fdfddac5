from motivic import Analyzer, Config, events


def presence(said):
    return [(round(event.t), event.present) for event in said if type(event) is events.Presence]


def strike(analyzer, t, held=0.5):
    return analyzer.feed([0x90, 60, 80], t) + analyzer.feed([0x80, 60, 0], t + held)


def test_each_visitor_comes_and_leaves_once():
    analyzer = Analyzer()
    said = [event for t in (1, 2, 25, 100, 101) for event in strike(analyzer, t)]
    assert presence(said) == [(1, True), (55, False), (100, True)]
    assert analyzer.present
    [(t, present)] = presence(analyzer.finish())
    assert t < 110 and not present


def test_one_who_holds_a_key_has_not_left():
    analyzer = Analyzer()
    assert presence(strike(analyzer, 0, held=45) + analyzer.advance(99)) == [(0, True), (60, False)]


def test_a_visitor_has_left_by_the_idle_reset_but_not_by_a_requested_one():
    analyzer = Analyzer(Config(idle_reset=10))
    said = strike(analyzer, 0) + analyzer.reset(2) + strike(analyzer, 3) + analyzer.advance(99)
    assert presence(said) == [(0, True), (13, False)]


def test_a_restart_leaves_no_key_and_no_level_up():
    analyzer = Analyzer()
    analyzer.feed([0x90, 60, 80], 0)
    analyzer.advance(1)
    closing = {event.type: event for event in analyzer.restart("again")}
    assert closing["release"].pitch == 60 and closing["levels"].density == 0
    assert presence(analyzer.advance(99)) == [(30, False)]
