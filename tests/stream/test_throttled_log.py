import logging
from types import SimpleNamespace

from motivic_stream.process import throttled_log


def test_a_fault_each_second_for_a_day_is_a_line_an_hour(caplog, monkeypatch):
    clock = SimpleNamespace()
    monkeypatch.setattr(throttled_log, "time", clock)
    fault = throttled_log.ThrottledLog(logging.getLogger("test"))
    for second in range(86_400):
        clock.perf_counter = lambda second=second: second
        fault.warn("100% broken")
    assert caplog.messages[:2] == ["100% broken", "100% broken (and 9 more)"]
    assert 24 <= len(caplog.messages) <= 34
