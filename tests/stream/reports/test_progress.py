from motivic_stream.reports import progress
from motivic_stream.reports.progress import Progress


def test_a_short_job_shows_nothing(capsys):
    Progress(2).show(0, "a.mid", 0.5)
    assert capsys.readouterr().err == ""


def test_a_long_job_logs_lines_or_redraws_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    Progress(2).show(1, "b.mid", 0.5)
    assert capsys.readouterr() == ("", "75%, file 2 of 2: b.mid\n")
    monkeypatch.setattr(progress, "can_redraw", lambda descriptor: True)
    bar = Progress(1)
    bar.show(0, "a.mid", 0.5)
    bar.clear()
    drawn, cleared, _ = capsys.readouterr().err.split("\r")
    assert drawn.startswith("[##########..........] 50%")
    assert cleared == " " * len(drawn)
