"""One HTML file that shows the whole piece, with the monitor's drawing code inside it."""

from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import msgspec

from motivic import events
from motivic_stream.reports.piece import Piece
from motivic_stream.reports.text import headline

PAGE = files("motivic_stream") / "monitor" / "page"
DRAWN = (events.Note, events.Release, events.Deltas, events.Cycle)
NOT_DRAWN = ("v", "source", "run", "seq", "cues")


def picture(piece: Piece) -> bytes:
    summary = piece.summary
    data = {
        "duration": piece.duration,
        "events": [_slim(event) for event in piece.events if _is_drawn(event)],
        "phrases": summary.boundaries,
        "motives": [_motive(piece, motive) for motive in summary.motives],
    }
    page = Template((PAGE / "picture.template").read_text("utf-8")).substitute(
        title=escape(summary.source),
        headline=headline(piece),
        style="".join([(PAGE / name).read_text("utf-8") for name in ("style.css", "picture.css")]),
        modules=_json({"imports": _modules()}),
        piece=_json(data),
    )
    return page.encode()


def _is_drawn(event: events.Event) -> bool:
    """Phrases and motives are taken from the summary, which has hindsight."""
    return isinstance(event, DRAWN) or (type(event) is events.Boundary and event.level == "segment")


def _slim(event: events.Event) -> dict[str, Any]:
    fields = {k: v for k, v in msgspec.to_builtins(event).items() if k not in NOT_DRAWN}
    if type(event) is events.Deltas:
        for curve in ("values", "thresholds"):
            fields[curve] = {name: round(value, 2) for name, value in fields[curve].items()}
    return fields


def _motive(piece: Piece, motive: events.RankedMotive) -> dict[str, Any]:
    hearings = piece.hearings(motive)
    return {
        "id": motive.id,
        "name": motive.name,
        "count": motive.count,
        "notes": piece.tune(motive, hearings[0]),
        "hearings": [hearing._asdict() for hearing in hearings],
    }


def _modules() -> dict[str, str]:
    """An import map. A module at a data: URL has no folder, so its imports go by name."""
    scripts = sorted(file.name for file in PAGE.iterdir() if file.name.endswith(".js"))
    sources = {name: (PAGE / name).read_bytes().replace(b'from "./', b'from "') for name in scripts}
    return {
        name: f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
        for name, source in sources.items()
    }


def _json(value: object) -> str:
    """With nothing that could end the script element around it."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")
