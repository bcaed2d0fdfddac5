"""The drawing and the sound that both pages share, in a real browser."""

import random
from itertools import combinations

import numpy as np
import pytest

from motivic_stream import wording
from motivic_stream.reports.picture import PAGE
from tests.browser import ThreadedMonitor, pixels_of

SETUP = """async () => {
    for (const name of ["card", "dom", "pads", "roll", "score", "sound", "theme"]) {
        Object.assign(window, await import(`./${name}.js`));
    }
    window.score = new Score();
    const canvas = document.body.appendChild(element("canvas"));
    canvas.id = "drawn";
    const pen = canvas.getContext("2d");
    pen.fillText = (text) => texts.push(text);
    window.draw = (view) => {
        window.texts = [];
        const seen = score.between(view.from, view.to);
        const blank = surface(canvas, { width: 900, height: 500, em: 14, scale: 1 });
        const bars = drawRoll(blank, seen, { ...pitchRange(seen), ...view });
        return bars.map(({ span, ...bar }) => ({ ...bar, id: span.id }));
    };
}"""
RATE = 22_000
STILL = {"from": 0, "to": 20}


@pytest.fixture
def roll(page):
    """A page with the shared modules' exports as globals, a `score`, and `draw(view)`."""
    with ThreadedMonitor() as monitor:
        page.goto(monitor.url + "no-such-page")
        page.evaluate(SETUP)
        yield page


def add(page, *events):
    page.evaluate("(events) => events.forEach((event) => score.add(event))", list(events))


def occurrence(id, start, end, name=None):
    lists = {"notes": [[start, 60], [end, 62]], "expected": [], "earlier": [], "hearings": []}
    return {"type": "motive", "phase": "completed", "id": id, "name": name, "channel": 1, **lists}


def note(onset, pitch, drum=False):
    played = {"channel": 10 if drum else 1, "line": 0, "velocity": 90, "drum": drum}
    return {"type": "note", "onset": onset, "pitch": pitch, **played}


def texts(page, view=STILL):
    return page.evaluate("(view) => (draw(view), texts)", view)


def overlap(a, b):
    across = a["from"] < b["to"] and b["from"] < a["to"]
    return across and a["top"] < b["bottom"] and b["top"] < a["bottom"]


@pytest.mark.parametrize("view", [STILL, STILL | {"now": 20}])
def test_every_occurrence_has_a_bar_of_its_own(roll, view):
    rng = random.Random(0)
    starts = [rng.uniform(0, 15) for _ in range(80)]
    add(roll, *(occurrence(id, t, t + rng.uniform(0, 4)) for id, t in enumerate(starts)))
    bars = roll.evaluate("draw", view)
    assert sorted(bar["id"] for bar in bars) == list(range(80))
    assert len({bar["lane"] for bar in bars}) > 10
    assert not any(overlap(a, b) for a, b in combinations(bars, 2))
    assert all(0 <= bar["top"] < bar["bottom"] < 300 for bar in bars)


def test_a_bar_keeps_its_lane_while_the_roll_scrolls(roll):
    rng, lanes = random.Random(1), {}
    for now in range(5, 45):
        add(roll, occurrence(now, now - rng.uniform(0.2, 5), now))
        for bar in roll.evaluate("draw", {"from": now - 12, "to": now + 3, "now": now}):
            assert lanes.setdefault(bar["id"], bar["lane"]) == bar["lane"]
    assert max(lanes.values()) > 2


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["Turkish march theme", "Turkish march answer"], ["T.m. theme", "T.m. answer"]),
        (["Variation 1 opening", "Variation 2 opening"], ["V.1 opening", "V.2 opening"]),
        (
            ["first bridge theme", "final bridge theme"],
            ["first bridge theme", "final bridge theme"],
        ),
        (["fate", None], ["fate", "1"]),
    ],
)
def test_short_bars_can_be_told_apart(roll, names, labels):
    add(roll, *(occurrence(id, 1, 1.1, name) for id, name in enumerate(names)))
    assert set(labels) <= set(texts(roll))


def test_a_bar_at_the_edge_of_a_still_roll_keeps_its_label_in_view(roll):
    add(roll, occurrence(1, -9, 0.1, "the first"), occurrence(2, 19.9, 30, "the last"))
    assert {"the first", "the last"} <= set(texts(roll))
    assert all(0 <= bar["from"] < bar["to"] <= 901 for bar in roll.evaluate("draw", STILL))


def test_renaming_changes_what_is_drawn(roll):
    add(roll, occurrence(3, 1, 9), {"type": "section", "id": 3, "name": None, "since": 0})
    assert {"Motive 3", "Section 3"} <= set(texts(roll))
    roll.evaluate("score.rename('motive', 3, 'fate')")
    assert {"fate", "Section 3"} <= set(texts(roll))
    roll.evaluate("score.rename('section', 3, 'chorus'), score.rename('motive', 3, null)")
    assert {"Motive 3", "chorus"} <= set(texts(roll))


def test_it_shows_sections_as_corrected_keys_chords_markers_and_beats(roll):
    add(
        roll,
        *({"type": "section", "id": id, "since": t} for id, t in [(1, 0), (2, 8), (3, 8)]),
        *({"type": "key", "t": t, "name": name} for t, name in [(0, "C major"), (9, "A minor")]),
        *({"type": "chord", "t": t, "name": name} for t, name in [(1, "G7"), (2, None)]),
        {"type": "marker", "t": 5, "name": "Coda"},
    )
    words = [text for text in texts(roll) if text[0] != "0" and text not in ("C4", "C5")]
    assert words == ["Section 1", "Section 3", "C major", "A minor", "G7", "Coda"]
    bar_line = roll.evaluate("INK.accompaniment")
    assert pixels_of(roll, "#drawn", bar_line, left=0.45) == 0
    add(roll, {"type": "beat", "t": 10, "number": 1, "confidence": 1})
    texts(roll)
    assert pixels_of(roll, "#drawn", bar_line, left=0.45) > 300
    roll.evaluate("score.forget(100)")
    left = "['sections', 'keys', 'chords', 'markers', 'beats'].map((each) => score[each].size)"
    assert roll.evaluate(left) == [1, 1, 0, 0, 0]


def test_drums_have_rows_of_their_own_and_no_pitch(roll):
    add(roll, note(1, 36, drum=True))
    assert "kick" in texts(roll)
    assert "C4" not in texts(roll)
    add(roll, note(2, 84))
    assert {"kick", "C6"} <= set(texts(roll))
    assert roll.evaluate("pitchRange(score.between(0, 20)).low") > 60


def test_the_roll_and_the_report_agree_on_the_pads(roll):
    row_of = {"clap": "snare", "crash": "cymbal", "ride": "cymbal"}
    names = [wording.PADS.get(pitch, "other") for pitch in range(128)]
    assert roll.evaluate("[...Array(128).keys()].map(padOf)") == [row_of.get(n, n) for n in names]


def test_the_page_and_the_report_agree_on_times_and_titles(roll):
    seconds = [0, 9, 59, 60, 601, 3599, 3600, 3787, 36_005]
    times = roll.evaluate("(seconds) => seconds.map(clockTime)", seconds)
    assert [f"{time}.0" for time in times] == list(map(wording.clock, seconds))
    titles = roll.evaluate("['motive', 'section'].map((kind) => title(kind, { id: 7 }))")
    assert titles == [wording.motive_title(7, None), wording.section_title(7, None)]


def test_a_selection_shades_just_its_range(roll):
    shaded = """(view) => {
        draw(view);
        const { data } = byId("drawn").getContext("2d").getImageData(0, 2, 900, 1);
        return [...Array(900).keys()].filter((x) => data[4 * x + 3]);
    }"""
    assert roll.evaluate(shaded, STILL) == []
    view = STILL | {"selection": {"from": 4, "to": 10}}
    assert roll.evaluate(shaded, view) == list(range(180, 451))


def test_a_card_shows_a_long_name_whole_and_as_text(roll):
    name = "<i>Turkish march theme, as it is first heard</i>"
    roll.add_style_tag(content=(PAGE / "style.css").read_text("utf-8"))
    roll.evaluate(
        """(name) => {
            window.card = new Card("motive", 3);
            card.update({ name, count: 2, notes: [[0, 60], [1, 64]] });
            card.node.style.width = "120px";
            document.body.append(card.node);
        }""",
        name,
    )
    title = roll.locator(".card .title")
    assert title.text_content() == name
    assert title.evaluate("(node) => node.scrollWidth <= node.clientWidth")
    assert roll.locator(".card path").get_attribute("d").count("M") == 2
    roll.evaluate("card.update({ name: null, count: 3, notes: [] })")
    assert roll.locator(".card").text_content() == "Motive 3\N{MULTIPLICATION SIGN}3"
    assert roll.locator(".card svg").count() == 0


def rendered(page, notes, start):
    """Two seconds of the sound, made for a buffer and not for a loudspeaker."""
    samples = page.evaluate(
        """async ([notes, from, rate]) => {
            const context = new OfflineAudioContext(1, 2 * rate, rate);
            context.resume = () => {};
            window.AudioContext = function () { return context; };
            new Sound().play(notes, from);
            return [...(await context.startRendering()).getChannelData(0)];
        }""",
        [notes, start, RATE],
    )
    return np.array(samples)


def test_a_whole_band_at_its_loudest_does_not_clip(roll):
    chord = [(pitch, drum) for pitch in range(36, 84, 3) for drum in (False, True)]
    loud = {"start": 0.5, "end": 1.5, "velocity": 127}
    samples = rendered(roll, [loud | {"pitch": pitch, "drum": drum} for pitch, drum in chord], 0)
    assert 0.2 < abs(samples).max() < 1


def test_the_sound_has_each_note_at_its_time_and_pitch(roll):
    notes = [{"start": t, "end": t + 0.4, "pitch": p} for t, p in [(1, 40), (10, 69), (11, 57)]]
    samples = rendered(roll, notes, 10)

    def heard(start):
        part = samples[round(start * RATE) :][: round(0.3 * RATE)]
        loudest = np.fft.rfftfreq(len(part), 1 / RATE)[abs(np.fft.rfft(part)).argmax()]
        return round(loudest) if abs(part).max() > 0.01 else None

    assert [heard(t) for t in (0.1, 0.7, 1.1, 1.7)] == [440, None, 220, None]
