"""The picture, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from motivic_stream import demo
from tests.browser import pixels_of
from tests.pianist import write_midi
from tests.servers import PATIENCE, wait_for
from tests.stream.samples import played

expect.set_options(timeout=PATIENCE * 1000)


def test_the_picture_needs_no_other_file(page, motivic, tmp_path):
    piece = write_midi(tmp_path / "<b>$title é.mid", demo.messages())
    picture = tmp_path / "picture.html"
    assert motivic("analyze", piece, "--html", picture).finish() == 0
    page.goto(picture.as_uri())
    expect(page.locator("h1")).to_have_text(piece.stem)
    expect(page.locator(".system")).to_have_count(3)
    motives = json.loads(page.locator("#piece").text_content())["motives"]
    earliest = min(motives, key=lambda motive: motive["notes"][0])
    card = page.locator(f"#gallery li[data-id='{earliest['id']}']")
    colour = card.evaluate("(card) => card.style.color")
    card.click()
    expect(card).to_have_attribute("aria-current", "true")
    assert pixels_of(page, "#form", colour) > 100
    wait_for(lambda: pixels_of(page, ".system canvas", colour) > 100)
    assert [url for url in page.requested if not url.startswith("data:")] == [picture.as_uri()]


@pytest.mark.parametrize(("profile", "labelled"), [("solo", True), ("drums", False)])
def test_pads_get_no_octave_labels(page, motivic, tmp_path, profile, labelled):
    piece, picture = write_midi(tmp_path / "a.mid", played()), tmp_path / "a.html"
    assert motivic("analyze", piece, "--config", profile, "--html", picture).finish() == 0
    page.add_init_script(
        "window.texts = []; CanvasRenderingContext2D.prototype.fillText = (t) => texts.push(t);"
    )
    page.goto(picture.as_uri())
    texts = wait_for(lambda: page.evaluate("texts"))
    assert ("C4" in texts) == labelled
