"""A plugin that gives each motive its own colour on a WLED light.

    WLED_URL=http://YOUR-LIGHT motivic listen --plugin wled.py

The light swells while a known motive is under way, and is full on its last note. It dims in a
silence, and is dark once the player has left or Motivic has stopped.
"""

import colorsys
import json
import os
from urllib.request import Request, urlopen

from motivic.events import Expectation, Motive, Presence, Silence
from motivic_stream import MotivicError

URL = os.environ.get("WLED_URL", "").rstrip("/")
if not URL.startswith("http"):
    raise MotivicError("set WLED_URL to the light's address, starting with http://")

GOLDEN_RATIO = 0.618  # steps round the colour wheel that keep any few ids far apart
DIM, FULL = 20, 255


def on_event(event: Motive | Expectation | Silence | Presence) -> None:
    match event:
        case Motive(phase="begun", expected=[*_, (last_onset, _)]):
            fade(FULL, last_onset - event.t, seg=[{"col": [colour(event.id)]}])
        case Expectation():
            fade(FULL, event.end - event.t)
        case Motive(phase="discovered" | "completed"):
            fade(FULL, 0, seg=[{"col": [colour(event.id)]}])
        case Motive(phase="abandoned") | Silence():
            fade(DIM, 0.5)
        case Presence(present=False):
            fade(0, 0.5, on=False)


def colour(id: int) -> list[int]:
    return [round(255 * part) for part in colorsys.hsv_to_rgb(id * GOLDEN_RATIO % 1, 1, 1)]


def fade(brightness: int, seconds: float, **more: object) -> None:
    state = {"on": True, "bri": brightness, "tt": max(0, round(10 * seconds)), **more}
    body, headers = json.dumps(state).encode(), {"Content-Type": "application/json"}
    urlopen(Request(f"{URL}/json/state", body, headers), timeout=2).close()
