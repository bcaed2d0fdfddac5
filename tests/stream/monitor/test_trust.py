"""The live page, when something between the instrument and the browser fails."""

import re
import signal

import pytest
from playwright.sync_api import expect

from tests.benchmarks.corpus import messages
from tests.browser import monitor_url
from tests.pianist import Pianist, write_midi
from tests.servers import wait_for


@pytest.fixture
def piece(tmp_path):
    """Ten minutes of steady playing."""
    notes = [[k / 2, 0.45, 60 + 2 * (k % 3), 100] for k in range(1200)]
    return write_midi(tmp_path / "hall.mid", messages(notes))


def loudness(page):
    return page.locator("#levels i").last.evaluate("(bar) => parseFloat(bar.style.scale)")


def wait_for_music(page):
    wait_for(lambda: page.locator("#levels i").count() and loudness(page) > 0.5)
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.get_by_role("button", name="Reset")).to_be_enabled()


def check_nothing_looks_alive(page, notice):
    expect(page.locator("#notice")).to_contain_text(notice)
    expect(page.locator("#sources a").last).to_have_text(re.compile(r"hall \(\w+\)"))
    expect(page.locator("#sources .good, .sounding")).to_have_count(0)
    expect(page.locator("#health")).not_to_contain_text("notes/s")
    expect(page.locator("#now dd")).to_have_text(["\N{EN DASH}"] * 5)
    expect(page.get_by_role("button", name="Reset")).to_be_disabled()
    assert loudness(page) == 0


@pytest.mark.parametrize(
    ("number", "notice"), [(signal.SIGINT, "Motivic has stopped"), (signal.SIGKILL, "has gone")]
)
def test_it_says_that_motivic_has_gone(page, motivic, piece, free_ports, number, notice):
    replay = motivic("replay", piece, *free_ports)
    page.goto(monitor_url(replay))
    wait_for_music(page)
    replay.send_signal(number)
    check_nothing_looks_alive(page, notice)


def test_it_says_when_nothing_arrives_and_recovers(page, motivic, piece, free_ports):
    replay = motivic("replay", piece, *free_ports)
    page.goto(monitor_url(replay))
    wait_for_music(page)
    replay.send_signal(signal.SIGSTOP)
    try:
        check_nothing_looks_alive(page, "Nothing arrives")
    finally:
        replay.send_signal(signal.SIGCONT)
    wait_for_music(page)


def test_a_source_that_died_with_the_broker_is_unknown(page, motivic, mosquitto, piece):
    replay = motivic("replay", piece, "--broker", mosquitto.url)
    page.goto(monitor_url(motivic("monitor", "--broker", mosquitto.url, "--port", 0)))
    wait_for_music(page)
    mosquitto.kill()
    check_nothing_looks_alive(page, "Waiting for the broker")
    replay.kill()
    mosquitto.start()
    check_nothing_looks_alive(page, "has not been heard from")
    motivic("replay", piece, "--broker", mosquitto.url)
    wait_for_music(page)


def test_it_shows_a_port_being_unplugged_and_plugged_in(page, motivic, jack, free_ports):
    with Pianist():
        listen = motivic("listen", "Piano", "--backend", "jack", *free_ports)
        page.goto(monitor_url(listen))
        expect(page.locator("#health .good").first).to_have_text("input")
    expect(page.locator("#health .bad")).to_have_text("input lost")
    expect(page.locator("#notice")).to_contain_text("Waiting for Piano")
    with Pianist() as piano:
        wait_for(lambda: piano.strike(60) and loudness(page) > 0)
        expect(page.locator("#health .bad")).to_have_count(0)


def test_the_demo_ends_with_the_counts_of_the_terminal(page, motivic, free_ports):
    demo = motivic("demo", "--speed", 4, *free_ports)
    page.goto(monitor_url(demo))
    assert demo.finish() == 0
    expect(page.locator("#notice")).to_have_text("Motivic has stopped.")
    total, tally = re.search(r"End .* (\d+) motives\n(.*)", demo.out, re.DOTALL).groups()
    cards = [
        re.findall(r"\d+", text) for text in page.locator("#motives .card").all_text_contents()
    ]
    assert sorted(cards) == sorted(re.findall(r"\d+", line) for line in tally.splitlines())
    assert len(cards) == int(total) > 3
