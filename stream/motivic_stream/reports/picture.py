"""One HTML file that shows the whole piece, with the monitor's drawing code inside it."""

import re
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import msgspec

from motivic import events
from motivic_stream.reports.analysis import SURE_BEAT, Analysis
from motivic_stream.reports.text import headline
from motivic_stream.wording import clock

PAGE = files("motivic_stream") / "monitor" / "page"
IMPORT = re.compile(rb'from "\./([\w.]+)"')
DRAWN: dict[type[events.Event], tuple[str, ...]] = {
    events.Note: ("channel", "line", "onset", "pitch", "velocity", "drum"),
    events.Release: ("channel", "onset", "pitch", "t"),
    events.Deltas: ("channel", "line", "onset", "values", "thresholds"),
    events.Boundary: ("channel", "line", "onset", "pitch", "level", "strength"),
    events.Cycle: ("channel", "line", "id", "phase", "period", "t"),
    events.Beat: ("t", "number", "confidence"),
    events.Key: ("t", "name"),
    events.Chord: ("t", "name"),
    events.Marker: ("t", "name"),
}
"""The events that the page draws, and the fields that it reads."""


def picture(analysis: Analysis) -> bytes:
    openings = [phrase[0] for phrases in analysis.phrases.values() for phrase in phrases]
    data = {
        "duration": analysis.duration,
        "instruments": [
            {"channel": each, "name": name} for each, name in analysis.instruments.items()
        ],
        "tables": _tables(analysis),
        "phrases": [(note.channel, note.onset, note.pitch) for note in openings],
        "motives": [_motive(analysis, motive) for motive in analysis.summary.motives],
        "form": [
            statement._asdict() | {"time": clock(statement.start)} for statement in analysis.form()
        ],
    }
    page = Template((PAGE / "picture.template").read_text("utf-8")).substitute(
        title=escape(analysis.summary.source),
        headline=headline(analysis),
        style="".join([(PAGE / name).read_text("utf-8") for name in ("style.css", "picture.css")]),
        modules=_json({"imports": _modules("picture.js")}),
        piece=_json(data),
    )
    return page.encode()


def _tables(analysis: Analysis) -> list[dict[str, Any]]:
    """One for each type of event, which names its fields once and not in every row."""
    rows: dict[type[events.Event], list[list[Any]]] = {kind: [] for kind in DRAWN}
    for event in filter(_is_drawn, analysis.events):
        rows[type(event)].append([_short(getattr(event, name)) for name in DRAWN[type(event)]])
    return [
        {"type": kind.__struct_config__.tag, "fields": fields, "rows": rows[kind]}
        for kind, fields in DRAWN.items()
    ]


def _is_drawn(event: events.Event) -> bool:
    """Phrases are given apart, with hindsight. An unsure beat would pass for a bar line."""
    if type(event) is events.Boundary:
        return event.level == "segment"
    if type(event) is events.Beat:
        return event.confidence >= SURE_BEAT
    return type(event) in DRAWN


def _short(value: object) -> object:
    """Curves need two decimals."""
    return {k: round(v, 2) for k, v in value.items()} if isinstance(value, dict) else value


def _motive(analysis: Analysis, motive: events.RankedMotive) -> dict[str, Any]:
    appearances = analysis.appearances(motive)
    entries = [
        appearance._asdict()
        | {
            "time": clock(appearance.start),
            "opening": analysis.opening(motive, appearance),
            "remarks": analysis.remarks(appearance),
        }
        for appearance in appearances
    ]
    tune = analysis.tune(motive, appearances[0])
    return {"id": motive.id, "name": motive.name, "notes": tune, "entries": entries}


def _modules(first: str) -> dict[str, str]:
    """An import map of all that it needs. At a data: URL there is no folder, so they go by name."""
    urls, needed = {}, [first]
    for name in needed:
        if name not in urls:
            source = (PAGE / name).read_bytes()
            needed += [each.decode() for each in IMPORT.findall(source)]
            encoded = b64encode(IMPORT.sub(rb'from "\1"', source)).decode()
            urls[name] = f"data:text/javascript;charset=utf-8;base64,{encoded}"
    return urls


def _json(value: object) -> str:
    """With nothing that could end the script element around it."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")
