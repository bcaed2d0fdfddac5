"""The live page, in a real browser."""

import msgspec
from playwright.sync_api import expect

from motivic import events
from motivic.catalog import Catalog, KnownMotive
from motivic_stream.monitor import board
from motivic_stream.state import Health, Input, Now
from tests.browser import ThreadedMonitor, monitor_url, pixels_of
from tests.servers import wait_for
from tests.stream.samples import NOW, WHO, beat, boundary, key, motive, note, section

MELODY, PHRASE = "#eef2fa", "#ffd98a"
MARKUP = "<img src=x onerror=alert(1)>"


def in_score(page, expression):
    return page.evaluate(f"import('./live.js').then(({{ score }}) => {expression})")


def colour_of(page, id):
    return page.evaluate(f"import('./theme.js').then((theme) => theme.colour('motive', {id}))")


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
    assert page.locator("#motives .card").count() == 0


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
        expect(page.locator("#motives .card")).to_contain_text("Motive 7")
    expect(page.locator("#health")).to_have_text("Motivic has gone")
    with ThreadedMonitor(first.port) as second:
        second.send([motive("discovered", id=1)])
        expect(page.locator("#motives .title")).to_have_text(["Motive 1"])


def test_it_keeps_little_after_hours_and_rests_when_nobody_plays(page, monitor):
    for step in range(2000):
        t = 5.0 * step
        said = [note(t=t, onset=t), events.Release(**WHO | {"t": t + 1}, onset=t, pitch=60)]
        said.append(motive("discovered", t=t + 1, id=step, notes=((t, 60),)))
        monitor.send([*said, events.Forgotten(**WHO | {"t": t + 1}, id=step - 10)])
    expect(page.locator("#motives")).to_contain_text("Motive 1999")
    assert 0 < in_score(page, "score.notes.size + score.spans.size") < 20
    assert page.locator("#motives .card").count() == 10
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
    page.goto(monitor_url(running))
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
    expect(page.locator("#sources .good")).to_have_text([MARKUP, "hall"])
    page.get_by_role("link", name="hall").click()
    expect(page.locator("#motives .title")).to_have_text(["Motive 1"])
    wait_for(lambda: pixels_of(page, "#roll", MELODY) > 20)
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("#motives .title")).to_have_text(["Motive 2"])
    mosquitto.kill()
    expect(page.locator("#health")).to_contain_text("broker lost")
    mosquitto.start()
    expect(page.locator("#health .good")).to_have_text(["broker"])
    assert running.stop() == 0


def known(id, name=None, size=3, **fields):
    notes = tuple((k / 2, 60 + k % 7) for k in range(size))
    return KnownMotive(id=id, name=name, notes=notes, count=2, salience=id / 2000, **fields)


def test_the_whole_catalog_is_shown_in_an_order_that_a_reload_keeps(page, monitor):
    names = {700: "Turkish march theme", 900: "Turkish march answer", 950: MARKUP}
    motives = [known(id, names.get(id), size=9) for id in range(1000, 1, -1)]
    monitor.retain("piano", Catalog(next_id=1001, motives=(*motives, known(1, parent=900))))
    monitor.send([motive("completed", id=id, t=NOW + 1) for id in (5, 3, 40)])
    titles = page.locator("#motives .title")
    first = [names[700], names[900], "Motive 1", MARKUP, "Motive 2", "Motive 3"]
    expect(titles).to_have_count(1000)
    before = titles.all_text_contents()
    assert before[:6] == first and page.locator("img").count() == 0
    expect(page.locator("#motives .parts .title")).to_have_text(["Motive 1"])
    assert titles.first.evaluate("(title) => title.scrollWidth <= title.clientWidth")
    page.reload()
    expect(titles).to_have_text(before)
    assert (
        page.locator(".sounding").count() == page.evaluate("document.getAnimations().length") == 0
    )
    page.get_by_label("Find in the catalog").fill("answer")
    expect(titles).to_have_text([names[900]])


def test_a_card_is_lit_while_its_motive_sounds(page, monitor):
    monitor.retain("piano", Catalog(next_id=8, motives=(known(7),)))
    card = page.locator("#motives .card")
    monitor.send([note(), motive("begun")])
    expect(card).to_contain_class("sounding")
    monitor.send([motive("completed", count=3)])
    expect(card.locator(".count")).to_contain_text("3")
    expect(card).to_contain_class("sounding")
    monitor.send([events.Release(**WHO, onset=NOW, pitch=60)])
    expect(card).not_to_contain_class("sounding")


def test_it_shows_where_the_music_is_and_the_form_from_long_ago(page, monitor):
    said = [section(1, 0.0), section(1, 9.0, 0.0), section(2, 20.0, name="Trio")]
    monitor.send([*said, *[note()] * 10_000, boundary(onset=21.0), beat(NOW, 3)])
    chord = events.Chord(t=NOW, root=6, triad="min", bass=9, name="F#m7/A")
    monitor.retain(
        "piano", Now(section=said[2], key=key(0, 9, "major", "A major"), chord=chord, bpm=120)
    )
    page.reload()
    where = ["Trio", "since 0:21", "3 at 120 bpm", "A major", "F#m7/A"]
    expect(page.locator("#now dd")).to_have_text(where)
    expect(page.locator("#form li")).to_have_text(
        ["Section 1 \N{MULTIPLICATION SIGN}2", "Section 2"]
    )


def test_several_sources_can_be_read_and_tapped_on_a_phone(page, monitor):
    page.set_viewport_size({"width": 430, "height": 800})
    names = [f"The very long name of the piano in room {number}" for number in range(3)]
    for name in names:
        monitor.send([note(source=name)])
    monitor.show_status(names[1], "offline")
    links = page.locator("#sources a")
    expect(links).to_have_text(
        ["Follow whoever plays", names[0], f"{names[1]} (offline)", names[2]]
    )
    assert all(link.bounding_box()["height"] >= 32 for link in links.all())
    assert page.evaluate("document.documentElement.scrollWidth") <= 430
    links.nth(2).click()
    expect(page.locator("#notice")).to_contain_text("room 1” has stopped")
    page.goto(monitor.url + "#source=paino")
    expect(page.locator("#notice")).to_have_text("There is no source called “paino”.")
    links.first.click()
    expect(page.locator("#sources .good[aria-current]")).to_have_text(names[2])
    expect(page.locator("#notice")).to_be_hidden()


def test_an_operator_at_work_is_not_taken_to_another_source(page, monitor, monkeypatch):
    monkeypatch.setattr(board, "FOLLOW_AFTER_SECONDS", 0)
    monitor.send([motive("discovered")])
    page.locator("#motives .card").click()
    page.locator("#rename input").fill("Half a na")
    monitor.send([note(source="organ")])
    expect(page.locator("#sources a[aria-current]")).to_have_text("piano")
    expect(page.locator("#rename input")).to_be_visible()
    monitor.send([note(run="another")])
    expect(page.locator("#rename input")).to_be_hidden()
