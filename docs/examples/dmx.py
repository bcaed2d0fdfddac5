"""A plugin that plays an RGB stage light over sACN or Art-Net. It needs `pip install pyartnet`.

    DMX_URL=sacn://YOUR-NODE motivic listen --plugin dmx.py

Each chord has its own colour. The light is as bright as the playing is loud, and dies away as a
note does, so it is dark soon after the last one.
"""

import colorsys
import os
from urllib.parse import urlsplit

from pyartnet import ArtNetNode, SacnNode

from motivic.events import Chord, Note, Summary
from motivic_stream import MotivicError

UNIVERSE, ADDRESS = 1, 1  # of the red channel, which green and blue follow
DECAY_MS = 2000
DARK = [0, 0, 0]
PROTOCOLS = {"sacn": (SacnNode, 5568), "artnet": (ArtNetNode, 6454)}

URL = urlsplit(os.environ.get("DMX_URL", ""))
if URL.scheme not in PROTOCOLS or not URL.hostname:
    raise MotivicError("set DMX_URL to the node's address, starting with sacn:// or artnet://")

protocol, usual_port = PROTOCOLS[URL.scheme]
node = protocol.create(URL.hostname, URL.port or usual_port, refresh_every=0.8)
universe = node.add_universe(UNIVERSE)
light = universe.add_channel(ADDRESS, width=3)
hue = 0.0


async def on_event(event: Note | Chord | Summary) -> None:
    global hue
    await node.__aenter__()  # opens the socket, the first time
    match event:
        case Chord(root=int(root)):
            hue = root * 7 % 12 / 12  # round the circle of fifths, so near chords look alike
            shine(max(light.get_values()))
        case Note():
            shine(max(2 * event.velocity, *light.get_values()))
        case Summary():  # the last event, also when Motivic is stopped
            light.set_values(DARK).set_fade(DARK, 0)
            for _ in range(3):  # UDP may lose one
                universe.send_data()


def shine(brightness: int) -> None:
    light.set_values(colorsys.hsv_to_rgb(hue, 1, brightness)).set_fade(DARK, DECAY_MS)
