"""The live page, in a real browser."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from motivic import events
from motivic.catalog import Catalog, KnownMotive
from motivic_stream.state import Health, Input
from tests.browser import ThreadedMonitor, pixels_of
from tests.servers import PATIENCE, wait_for
from tests.stream.samples import NOW, WHO, boundary, motive, note

expect.set_options(timeout=PATIENCE * 1000)

MELODY, PHRASE = "#eef2fa", "#ffd98a"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def monitor(page):
    with ThreadedMonitor() as running:
        page.goto(running.url)
        yield running


def in_score(page, expression):
    return page.evaluate(f"import('./live.js').then(({{ score }}) => {expression})")


def colour_of(page, id):
    return page.evaluate(f"import('./theme.js').then((theme) => theme.motiveColour({id}))")


def test_it_draws_melody_phrase_and_curves_and_fetches_only_from_the_monitor(page, monitor):
    expect(page.locator("#notice")).to_have_text("Waiting for a source…")
    curves = {"values": {"pitch": 0.9}, "thresholds": {"pitch": 0.3}}
    monitor.send([note(), boundary(), events.Deltas(**WHO, onset=NOW, pitch=60, **curves)])
    wait_for(lambda: pixels_of(page, "#roll", MELODY) > 200)
    assert pixels_of(page, "#roll", PHRASE) > 10
    assert pixels_of(page, "#curves", PHRASE) > 4
    expect(page.locator("#notice")).to_be_hidden()
    assert all(url.startswith(monitor.url) for url in page.requested)


def test_expected_notes_stand_ahead_of_the_playhead_until_abandoned(page, monitor):
    colour = colour_of(page, 7)
    ahead = tuple((NOW + 0.5 * step, 60 + step % 5) for step in range(1, 30))
    monitor.send([note(), motive("begun", expected=ahead)])
    wait_for(lambda: pixels_of(page, "#roll", colour, left=0.8) > 100)
    monitor.send([motive("abandoned")])
    wait_for(lambda: pixels_of(page, "#roll", colour) == 0)
    assert page.locator("#gallery li").count() == 0


def test_the_gallery_counts_names_and_forgets(page, monitor):
    card = page.locator("#gallery li")
    monitor.send([note(), motive("discovered", count=2), motive("completed", count=3)])
    expect(card).to_have_text("No. 7\N{MULTIPLICATION SIGN}3")
    named = KnownMotive(id=7, name=MARKUP, notes=((0, 60), (1, 62)), count=3, salience=1)
    monitor.retain("piano", Catalog(next_id=8, motives=(named,)))
    expect(card).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    monitor.send([events.Forgotten(**WHO, id=7)])
    expect(card).to_have_count(0)


def test_cards_that_do_not_fit_scroll_and_never_overlap(page, monitor):
    page.set_viewport_size({"width": 900, "height": 350})
    monitor.send([motive("discovered", id=id) for id in range(10)])
    cards = page.locator("#gallery li")
    expect(cards).to_have_count(10)
    assert cards.nth(2).bounding_box()["y"] >= sum(
        cards.first.locator("canvas").bounding_box()[side] for side in ("y", "height")
    )


def test_it_shows_the_health_of_input_and_broker(page, monitor):
    figures = {"notes_per_second": 12, "delay_ms": 0.4, "memory_mb": 60, "dropped": {"stale": 3}}
    monitor.retain("piano", Health(broker_connected=False, **figures))
    monitor.retain("piano", Input(connected=False, name=MARKUP, detail="unplugged"))
    expect(page.locator("#health .bad")).to_have_text(["input lost", "broker lost"])
    expect(page.locator("#health")).to_contain_text("3 dropped")
    expect(page.locator("#notice")).to_contain_text(MARKUP)


def test_it_reconnects_and_starts_afresh(page):
    with ThreadedMonitor() as first:
        page.goto(first.url)
        first.send([motive("discovered")])
        expect(page.locator("#gallery li")).to_contain_text("No. 7")
    expect(page.locator("#health")).to_have_text("monitor lost")
    with ThreadedMonitor(first.port) as second:
        second.send([motive("discovered", id=1)])
        expect(page.locator("#gallery .title")).to_have_text(["No. 1"])


def test_it_keeps_little_after_hours_and_rests_when_nobody_plays(page, monitor):
    for step in range(2000):
        t = 5.0 * step
        said = [note(t=t, onset=t), events.Release(**WHO | {"t": t + 1}, onset=t, pitch=60)]
        monitor.send([*said, motive("discovered", t=t + 1, id=step, notes=((t, 60),))])
    expect(page.locator("#gallery")).to_contain_text("No. 1999")
    assert 0 < in_score(page, "score.notes.size + score.spans.size") < 20
    assert page.locator("#gallery li").count() == 10
    rests = """new Promise((resolve) => {
        const ask = requestAnimationFrame;
        let asked = false;
        window.requestAnimationFrame = (draw) => (asked = true, ask(draw));
        setTimeout(() => resolve(!asked), 500);
    })"""
    wait_for(lambda: page.evaluate(rests))


def test_a_gap_in_the_events_leaves_no_note_sounding(page, monitor):
    monitor.send([note(60, seq=0), note(62, seq=9)])
    wait_for(lambda: in_score(page, "score.notes.size") == 2)
    assert in_score(page, "[...score.notes.values()].map((n) => n.end < Infinity)") == [True, False]


def test_a_page_from_elsewhere_cannot_listen(page, monitor):
    listen = """(port) => new Promise((resolve) => {
        const socket = new WebSocket(`ws://127.0.0.1:${port}/events`);
        socket.onmessage = () => resolve("heard");
        socket.onclose = () => resolve("refused");
    })"""
    assert page.evaluate(listen, monitor.port) == "heard"
    with ThreadedMonitor() as elsewhere:
        page.goto(elsewhere.url + "a-page-with-no-policy")
        assert page.evaluate(listen, elsewhere.port) == "heard"
        assert page.evaluate(listen, monitor.port) == "refused"


def test_the_monitor_command_shows_each_source_and_outlasts_odd_payloads(
    page, motivic, mosquitto, subscriber
):
    def publish(topic, payload, retain=False):
        data = payload if isinstance(payload, bytes) else msgspec.json.encode(payload)
        subscriber.client.publish(f"motivic/{topic}", data, retain=retain)

    publish("hall/status", b"online", retain=True)
    publish("hall/motive", motive("discovered", id=99), retain=True)
    subscriber.wait("motive")
    running = motivic("monitor", "--broker", mosquitto.url, "--port", 0)
    running.wait_to_log("Monitor: ")
    page.goto(re.search(r"http://\S+", running.err)[0])
    expect(page.locator("#sources a")).to_have_text(["hall"])
    for odd in (b"\xff", b"[]", b'{"type": "note"}', b'{"x":' + b"[" * 100_000, b" " * (1 << 20)):
        for kind in ("note", "status", "catalog", "health"):
            publish(f"hall/{kind}", odd)
    publish("hall/note", note(10**18, t=1e308, onset=-1e308))
    publish("hall/motive", motive("begun", notes=(), earlier=((),), expected=((1e300, -5),)))
    publish("hall/note", note(10**18))
    publish("hall/note", note(60))
    publish("hall/motive", motive("discovered", id=1, notes=()))
    publish(f"{MARKUP}/motive", motive("discovered", id=2))
    expect(page.locator("#sources a")).to_have_text([MARKUP, "hall"])
    page.get_by_role("link", name="hall").click()
    expect(page.locator("#gallery .title")).to_have_text(["No. 1"])
    wait_for(lambda: pixels_of(page, "#roll", MELODY) > 20)
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("#gallery .title")).to_have_text(["No. 2"])
    mosquitto.kill()
    expect(page.locator("#health")).to_contain_text("broker lost")
    mosquitto.start()
    expect(page.locator("#health .good")).to_have_text(["broker"])
    assert running.stop() == 0


def test_the_demo_serves_the_page_which_keeps_the_music_when_it_ends(page, motivic, tmp_path):
    config = tmp_path / "free-ports.toml"
    config.write_text("monitor = 0\n[embedded]\nport = 0\n")
    running = motivic("demo", "--config", config, "--speed", 2)
    running.wait_to_log("Monitor: ")
    page.goto(re.search(r"http://\S+", running.err)[0])
    expect(page.locator("#gallery li").first).to_contain_text("No. 1")
    assert running.stop() == 0
    expect(page.locator("#health")).to_have_text("finished")
    expect(page.locator("#notice")).to_be_hidden()
