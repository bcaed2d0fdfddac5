"""The picture, in a real browser."""

import json
import re
import subprocess

import mido
import numpy as np
import pytest
from playwright.sync_api import expect

from motivic_stream import demo
from motivic_stream.wording import clock
from tests.browser import pixels_of
from tests.conftest import require
from tests.pianist import write_midi
from tests.servers import MOTIVIC, PATIENCE, wait_for
from tests.stream.samples import played

expect.set_options(timeout=PATIENCE * 1000)

PHONE = {"width": 430, "height": 800}
RECORD_TEXTS = (
    "window.texts = []; CanvasRenderingContext2D.prototype.fillText = (t) => texts.push(t);"
)
RECORD_TONES = """window.tones = [];
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
        tones.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)));
        start.call(this, when);
    };"""


def address_of(piece):
    picture = piece.with_name("picture.html")
    subprocess.check_output([*MOTIVIC, "analyze", piece, "--html", picture])
    return picture.as_uri()


def later(messages, seconds):
    return [(t + seconds, message) for t, message in messages]


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    piece = tmp_path_factory.mktemp("song") / "<b>$title é.mid"
    return address_of(write_midi(piece, demo.messages()))


@pytest.fixture(scope="module")
def band(tmp_path_factory):
    """A named track, one with only a program, and drums."""
    file = mido.MidiFile()
    for name, channel, shift in [("<b>Lead</b>", 0, 12), ("Track 2", 1, -24), ("", 9, -24)]:
        track, before = file.add_track(name), 0
        track.append(mido.Message("program_change", channel=channel, program=42))
        for t, data in played([shift] * 3, channel=channel):
            track.append(mido.Message.from_bytes(data, time=round(t * 960) - before))
            before = round(t * 960)
    file.save(piece := tmp_path_factory.mktemp("band") / "band.mid")
    return address_of(piece)


def data_of(page):
    return json.loads(page.locator("#piece").text_content())


def commonest(page):
    return max(data_of(page)["motives"], key=lambda motive: len(motive["entries"]))


def card_of(page, motive):
    return page.locator(f"#motives .card[data-id='{motive['id']}']")


def colour_of(node):
    return node.evaluate("(node) => getComputedStyle(node).color")


def cursor_time(page):
    return float(page.get_by_role("slider").get_attribute("aria-valuenow"))


def expect_the_cursor_in_view(page):
    """All of it, and under nothing."""
    cursor = page.locator("#systems .cursor")
    expect(cursor).to_be_in_viewport(ratio=0.99)
    box = cursor.bounding_box()
    assert box["y"] + box["height"] <= page.locator("#transport").bounding_box()["y"]


def test_the_picture_needs_no_other_file_and_holds_none_of_the_live_page(page, song):
    page.goto(song)
    expect(page.locator("h1")).to_have_text("<b>$title é")
    expect(page.locator(".system")).to_have_count(3)
    colour = colour_of(card_of(page, commonest(page)))
    wait_for(lambda: pixels_of(page, ".system canvas", colour) > 100)
    assert [url for url in page.requested if not url.startswith("data:")] == [song]
    modules = json.loads(page.locator("[type=importmap]").text_content())["imports"]
    assert "roll.js" in modules
    assert "live.js" not in modules


def test_its_totals_equal_its_lists_and_its_rows_are_labelled(page, song):
    page.goto(song)
    data, titles = data_of(page), page.locator("#motives .title").all_text_contents()
    assert titles == [f"Motive {motive['id']}" for motive in data["motives"]]
    totals = f"{len(data['phrases'])} phrases, {len(titles)} motives"
    expect(page.locator("header")).to_contain_text(totals)
    labels, rows = page.locator("#form .label"), page.locator("#chart .row")
    expect(labels).to_have_text(["Sections", "Keys", *titles, ""])
    for label, row in zip(labels.all()[:-1], rows.all()[:-1], strict=True):
        name, line = label.bounding_box(), row.bounding_box()
        assert line["y"] < name["y"] + name["height"] / 2 < line["y"] + line["height"]
    for row, motive in zip(rows.all()[2:-1], data["motives"], strict=True):
        expect(row.locator("div")).to_have_count(len(motive["entries"]))


def test_the_score_shows_the_form_the_keys_and_the_chords(page, song):
    page.add_init_script(RECORD_TEXTS)
    page.goto(song)
    wait_for(lambda: {"Section 1", "C major", "F"} <= set(page.evaluate("texts")))
    assert "velocity" not in page.evaluate("texts")
    page.get_by_label("Show the curves").check()
    wait_for(lambda: "velocity" in page.evaluate("texts"))


def test_entries_are_listed_and_stepped_through_and_the_address_keeps_the_pick(page, song):
    page.goto(song)
    motive = commonest(page)
    starts, title = [each["notes"][0][0] for each in motive["entries"]], f"Motive {motive['id']}"
    card_of(page, motive).click()
    expect(page.locator("#entries .time")).to_have_text([clock(start) for start in starts])
    for number, start in enumerate(starts, 1):
        page.get_by_role("button", name="Next").click()
        expect(page.locator("#entry")).to_have_text(f"{title}: {number} of {len(starts)}")
        assert cursor_time(page) == pytest.approx(start, abs=0.5)
        expect_the_cursor_in_view(page)
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.get_by_role("button", name="Previous").click()
    assert page.url == f"{song}#motive={motive['id']}&entry={len(starts) - 1}"
    page.reload()
    expect(card_of(page, motive)).to_have_attribute("aria-current", "true")
    expect(page.locator("#entries [aria-current] .time")).to_have_text(clock(starts[-2]))
    expect_the_cursor_in_view(page)
    page.keyboard.press("Escape")
    expect(page.locator("#entries")).to_be_hidden()
    page.locator("#sections .card").first.click()
    assert "#section=" in page.url


@pytest.mark.parametrize("nonsense", ["motive=999&entry=2", "t=-4", "t=x&hide=1&entry=length"])
def test_a_mistyped_address_opens_at_the_start(page, song, nonsense):
    page.goto(f"{song}#{nonsense}")
    expect(page).to_have_url(song)
    assert cursor_time(page) == 0


def test_a_click_on_a_bar_picks_its_entry(page, song):
    page.goto(song)
    system = page.locator(".system").first
    system.scroll_into_view_if_needed()
    wait_for(lambda: pixels_of(page, ".system canvas", "#eef2fa"))
    system.click(position={"x": 30, "y": 50})
    assert re.search(r"#motive=\d+&entry=1$", page.url)


def test_it_plays_from_an_entry_with_a_moving_cursor(page, song):
    page.add_init_script(RECORD_TONES)
    page.goto(song)
    motive = commonest(page)
    card_of(page, motive).click()
    page.locator("#entries button").nth(1).click()
    cursor, notes = page.locator("#systems .cursor"), motive["entries"][1]["notes"]
    before = cursor.bounding_box()["x"]
    lit = "new MutationObserver(() => (window.lit ||= card.matches('.sounding')))"
    card_of(page, motive).evaluate(f"(card) => {lit}.observe(card, {{ attributes: true }})")
    page.get_by_role("button", name="Play").click()
    wait_for(lambda: cursor.bounding_box()["x"] > before + 20)
    page.get_by_role("button", name="Pause").click()
    assert page.evaluate("lit")
    assert notes[0][1] in page.evaluate("tones")[:4]
    assert len(page.evaluate("tones")) < 200, "a piece is scheduled a little at a time"
    expect(page.locator(".sounding")).to_have_count(0)


def test_playback_turns_to_the_next_system_and_stops_at_the_end(page, song):
    page.set_viewport_size({"width": 1280, "height": 500})
    page.goto(f"{song}#t=39.5")
    page.keyboard.press("Space")
    expect(page.locator(".system").nth(2).locator(".cursor")).to_be_attached()
    expect_the_cursor_in_view(page)
    page.get_by_role("slider").press("End")
    expect(page.locator("#play")).to_have_text("Play")
    assert cursor_time(page) == 0


@pytest.mark.parametrize("window", [{"width": 1280, "height": 720}, PHONE])
def test_a_click_on_the_chart_shows_and_marks_that_time_even_in_a_silence(page, tmp_path, window):
    messages = played([0] * 12) + later(played([0] * 12), 200)
    page.set_viewport_size(window)
    page.goto(address_of(write_midi(tmp_path / "a.mid", messages)))
    chart, duration = page.get_by_role("slider"), data_of(page)["duration"]
    for t, words in [(150, "No new note from"), (225, ""), (12, "")]:
        width = chart.bounding_box()["width"]
        chart.click(position={"x": width * t / duration, "y": 10})
        assert cursor_time(page) == pytest.approx(t, abs=1.5)
        expect_the_cursor_in_view(page)
        expect(page.locator(".system:has(.cursor)")).to_contain_text(words)
    assert page.evaluate("document.documentElement.scrollWidth") <= window["width"]


def test_motives_and_chart_work_from_the_keyboard(page, song):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    page.goto(song)
    tab_to(".card")
    page.keyboard.press("Enter")
    expect(page.locator(".card").first).to_have_attribute("aria-current", "true")
    tab_to("#entries button")
    tab_to("#chart")
    for key in ("End", "ArrowLeft", "PageDown", "Enter"):
        page.keyboard.press(key)
    assert cursor_time(page) == pytest.approx(data_of(page)["duration"] - 11, abs=0.5)
    expect_the_cursor_in_view(page)


def test_a_bands_instruments_are_named_coloured_and_can_be_hidden(page, band):
    page.add_init_script(RECORD_TEXTS + RECORD_TONES)
    page.goto(band)
    labels = page.locator("#instruments label")
    expect(labels).to_have_text(["<b>Lead</b>", "Cello", "Drums"])
    lead, cello = map(colour_of, labels.all()[:2])
    wait_for(lambda: pixels_of(page, ".system canvas", cello) > 100)
    assert "kick" in page.evaluate("texts")
    page.get_by_label("Cello").uncheck()
    page.evaluate("texts = []")
    page.get_by_label("Drums").uncheck()
    assert pixels_of(page, ".system canvas", cello) == 0
    assert pixels_of(page, ".system canvas", lead) > 100
    assert "kick" not in page.evaluate("texts.slice(texts.lastIndexOf('0:00'))")
    page.reload()
    expect(page.get_by_label("Cello")).not_to_be_checked()
    page.get_by_role("button", name="Play").click()
    assert min(wait_for(lambda: page.evaluate("tones"))[:3]) >= 72


@pytest.mark.parametrize("messages", [[], played([0])])
def test_a_piece_with_no_motive_says_so(page, tmp_path, messages):
    page.goto(address_of(write_midi(tmp_path / "a.mid", messages)))
    expect(page.get_by_text("No motive was found in this piece.")).to_be_visible()
    expect(page.get_by_text("Pick one")).to_be_hidden()


def test_a_long_piece_prints_every_system_whole_and_dark_on_white(page, tmp_path):
    require("pdftoppm", "poppler-utils")
    messages = played([step % 12 for step in range(120)])
    page.set_viewport_size(PHONE)
    page.goto(address_of(write_midi(tmp_path / "long.mid", messages)))
    page.pdf(path=(printed := tmp_path / "long.pdf"), format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", printed, "-"], text=True)
    sheets = text.split("\f")[:-1]
    assert len(sheets) > 3
    axes = [re.findall(r"^ *(\d+):(\d0) +\d+:\d5 +\d+:\d0 +\d+:\d5$", s, re.M) for s in sheets]
    starts = [60 * int(minutes) + int(seconds) for each in axes for minutes, seconds in each]
    assert starts == list(range(0, int(messages[-1][0]), 20))

    subprocess.run(["pdftoppm", "-gray", "-r", "60", printed, tmp_path / "sheet"], check=True)
    for image, sheet, systems in zip(sorted(tmp_path.glob("*.pgm")), sheets, axes, strict=True):
        grey = np.frombuffer(image.read_bytes().split(b"\n", 3)[3], np.uint8)
        assert np.median(grey) == 255
        assert np.count_nonzero(grey < 150) > 300 * len(systems)
        # A system has its key at the top and its times at the foot, so a split would part them.
        if sheet is not sheets[0]:
            marks = re.findall(r"^ *(?:[A-G][b#]? m(?:aj|in)or|(\d+:\d0) )", sheet, re.M)
            assert systems
            assert [bool(mark) for mark in marks] == [False, True] * len(systems)
    expect(page.locator("#sheet canvas")).to_have_count(0)
