"""The example sketch in Chromium, with the real p5.js and MQTT.js, against the real command."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.browser import chromium, open_page, pixels_of
from tests.pianist import write_midi
from tests.project.tools import ROOT, from_npm
from tests.servers import Subscriber, wait_for
from tests.stream.live.conftest import embedded_port
from tests.stream.samples import played

SKETCH = ROOT / "docs" / "examples" / "sketch"
LIBRARY = re.compile(r"node_modules/(\w+)/([\w./]+)")
OPENS = """url => new Promise((resolve) => {
    const socket = new WebSocket(url, "mqtt");
    socket.onopen = () => resolve(true);
    socket.onclose = () => resolve(false);
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def port():
    """Of a server for the sketch's folder, such as `python -m http.server` is."""
    handler = partial(SimpleHTTPRequestHandler, directory=SKETCH)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def page(browser):
    """Gets from npm's global folder the libraries that `npm install` would put beside it."""
    files = {each: from_npm(*each) for each in LIBRARY.findall((SKETCH / "index.html").read_text())}

    def serve(route):
        route.fulfill(path=files[LIBRARY.search(route.request.url).groups()])

    with open_page(browser) as page:
        page.route(LIBRARY, serve)
        yield page


@pytest.fixture
def start_show(motivic, tmp_path):
    def start(settings=""):
        (tmp_path / "show.toml").write_text(f"[embedded]\nport = 0\n{settings}")
        show = motivic("listen", "--forwarded", "none", "--config", tmp_path / "show.toml")
        show.port = embedded_port(show)
        show.websocket = re.search(r"ws://\S+", show.err)[0]
        return show

    return start


def test_the_sketch_draws_notes_and_motives(page, port, start_show, motivic, tmp_path):
    show = start_show()
    page.goto(f"http://localhost:{port}/?broker={show.websocket}")
    page.wait_for_function("client?.connected")
    page.evaluate("client.subscribeAsync('ready')")  # answered after the sketch's own
    page.evaluate("millis = () => 0")  # so that no mark drifts away
    assert not pixels_of(page, "canvas", "white")

    tune = write_midi(tmp_path / "tune.mid", played())
    assert motivic("replay", tune, "--speed", "inf", "--broker", show.websocket).finish() == 0
    wait_for(lambda: pixels_of(page, "canvas", "hsl(137 100% 50%)"), "motive 1's ring")
    page.wait_for_function("marks.filter((mark) => mark.hue === undefined).length === 24")
    assert pixels_of(page, "canvas", "white")
    page.wait_for_function("/major|minor/.test(caption)")

    with Subscriber(show.port) as other:
        page.evaluate("void client.publish('motivic/none/request/reset', '')")
        assert other.wait("response/reset")["ok"]


def test_only_local_and_listed_pages_are_let_in(page, port, start_show):
    """Chromium takes any `*.localhost` to loopback, as DNS rebinding does a site's name."""
    show = start_show(f"origins = ['http://mine.localhost:{port}']")

    def opens(address):
        page.goto(f"{address}?broker={show.websocket}")
        return page.evaluate(OPENS, show.websocket)

    assert not opens(f"http://site.localhost:{port}/")
    show.wait_to_log(f"refused a page from 'http://site.localhost:{port}'")
    assert not opens((SKETCH / "index.html").as_uri())
    assert opens(f"http://mine.localhost:{port}/")
    assert opens(f"http://127.0.0.1:{port}/")


def test_a_sandboxed_frame_is_refused(page, port, start_show):
    show = start_show()
    page.goto(f"http://localhost:{port}/sketch.js")
    page.set_content("<iframe sandbox='allow-scripts' srcdoc='a frame'></iframe>")
    assert not page.frames[1].evaluate(OPENS, show.websocket)
    show.wait_to_log("in a sandboxed frame")
