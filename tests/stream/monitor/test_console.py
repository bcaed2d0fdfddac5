"""An operator steers a real show from the page."""

import re

import mido
import pytest
from playwright.sync_api import expect

from tests.benchmarks.corpus import messages
from tests.benchmarks.music import row
from tests.browser import monitor_url
from tests.core.motives.playing import MOTIVE, OTHER
from tests.pianist import write_midi

LAST = [(60, 0.3), (67, 0.3), (65, 0.6), (70, 0.3), (63, 0.9)]


def write_piece(tmp_path):
    """Two motives, a tune that is played once, and a rest that outlasts the test."""
    starts = (0, 7, 15.5, 22, 30)
    notes = [
        n
        for t, tune in zip(starts, (MOTIVE, MOTIVE, OTHER, OTHER, LAST), strict=True)
        for n in row(tune, t)
    ]
    return write_midi(tmp_path / "hall.mid", messages([*notes, [90_000, 1, 60, 80]]))


@pytest.fixture
def start(page, motivic, mosquitto, subscriber, tmp_path):
    piece = write_piece(tmp_path)

    def start(*options, through_broker=False):
        own = () if through_broker else ("--monitor", 0, *options)
        server = motivic("replay", piece, "--speed", 20, "--broker", mosquitto.url, *own)
        if through_broker:
            server = motivic("monitor", "--broker", mosquitto.url, "--port", 0, *options)
        subscriber.wait("silence", lambda silence: silence["t"] > 32)
        page.goto(monitor_url(server))
        expect(titles(page)).to_have_text(["Motive 1", "Motive 2"])

    return start


def titles(page):
    return page.locator("#motives .title")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def edit(page, title):
    page.locator(".card", has_text=title).click()


def name_it(page, name):
    page.locator("dialog[open]").get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("through_broker", [False, True])
def test_the_catalog_is_curated(page, start, subscriber, through_broker):
    start(through_broker=through_broker)
    edit(page, "Motive 2")
    name_it(page, "Answer")
    expect(titles(page)).to_have_text(["Answer", "Motive 1"])
    edit(page, "Motive 1")
    name_it(page, "Answer")
    expect(page.get_by_role("alert")).to_have_text("Motive 2 has that name already.")
    page.locator("#merge select").select_option(label="Answer")
    press(page, "Merge")
    expect(page.locator("#motives .card")).to_have_text([re.compile("Answer.4")])
    edit(page, "Answer")
    press(page, "Part them")
    press(page, "Mute")
    expect(page.locator(".muted .title")).to_have_text("Answer")
    press(page, "Forget")
    expect(titles(page)).to_have_text(["Motive 1"])
    press(page, "Undo")
    expect(titles(page)).to_have_text(["Answer", "Motive 1"])
    edit(page, "Section 1")
    name_it(page, "Opening")
    expect(page.locator("#sections .title").first).to_have_text("Opening")

    page.on("dialog", lambda question: question.accept())
    press(page, "Reset")
    expect(titles(page)).to_have_text(["Answer"])
    press(page, "Undo")
    expect(titles(page)).to_have_count(2)
    page.get_by_label("Freeze the catalog").check()
    page.get_by_label("Phrase sensitivity").fill("0.8")
    subscriber.wait("controls", lambda now: now["frozen"] and now["sensitivity"] == 0.8)
    page.reload()
    expect(page.get_by_label("Freeze the catalog")).to_be_checked()


def taught(subscriber, name):
    catalog = subscriber.wait("catalog", lambda c: name in [m["name"] for m in c["motives"]])
    [motive] = [motive for motive in catalog["motives"] if motive["name"] == name]
    return [pitch for _, pitch in motive["notes"]]


def test_a_motive_is_taught_by_button_by_dragging_and_by_keys(page, start, subscriber):
    start()
    tune = [pitch for pitch, _ in LAST]
    press(page, "Keep what I just played")
    name_it(page, "Kept")
    assert taught(subscriber, "Kept") == tune
    expect(page.locator("#answer")).to_contain_text("Kept")

    # The roll has come to rest, so a drag and a key find the notes where they are drawn.
    times = page.evaluate("import('./live.js').then((page) => page.shownTimes())")
    box = page.locator("#roll").bounding_box()
    for t, act in ((30.15, page.mouse.down), (31.9, page.mouse.up)):
        share = (t - times["from"]) / (times["to"] - times["from"])
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        act()
    name_it(page, "Dragged")
    assert taught(subscriber, "Dragged") == tune[1:]
    expect(page.locator("#answer")).to_contain_text("Dragged")

    page.locator("#roll").focus()
    for _ in range(round((times["now"] - 3 - 29.5) * 4) + 1):
        page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    name_it(page, "Keyed")
    assert taught(subscriber, "Keyed") == tune


def test_a_motive_is_heard_and_named_from_the_keyboard(page, start):
    page.add_init_script(
        """window.tones = [];
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (when) {
            tones.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)));
            start.call(this, when);
        };"""
    )
    start()
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(".card[data-id='2']:focus").count():
            break
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.wait_for_function("() => tones.length >= 3")
    assert page.evaluate("tones")[:3] == [pitch for pitch, _ in OTHER[:3]]
    page.keyboard.press("Tab")
    page.keyboard.type("Answer\n")
    expect(page.locator(".card:focus .title")).to_have_text("Answer")


@pytest.mark.parametrize("through_broker", [False, True])
def test_a_read_only_page_offers_nothing_and_takes_nothing(page, start, through_broker):
    start("--read-only", through_broker=through_broker)
    edit(page, "Motive 1")
    expect(page.locator("button:not(.card):visible")).to_have_text(["Hear it", "Close"])
    ask = "import('./connection.js').then(({ request }) => request('reset'))"
    assert page.evaluate(ask) == "This page is read-only."


def test_the_cue_list_counts_down_from_where_the_operator_sets_it(
    page, start, subscriber, tmp_path
):
    scale = [[k, 0.9, 40 + k % 12, 80] for k in range(60)]
    score = mido.MidiFile(write_midi(tmp_path / "study.mid", messages(scale)))
    markers = [("Theme", 10_000), ("<b>Trio", 10_000), ("Coda", 15_000)]
    score.tracks.append(
        mido.MidiTrack(mido.MetaMessage("marker", text=n, time=t) for n, t in markers)
    )
    score.save(tmp_path / "study.mid")
    start("--follow", tmp_path / "study.mid")
    expect(page.locator("#cues span")).to_have_text(["The top", "Theme", "<b>Trio", "Coda"])
    press(page, "Set the place to <b>Trio")
    expect(page.locator("#place")).to_have_text("at 0:20")
    expect(page.locator("#cues b")).to_have_text(["", "", "in 0.0 s", "in 15.0 s"])
