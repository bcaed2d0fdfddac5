"""The main ways through both pages, in Firefox."""

import base64
import subprocess

import pytest
from selenium.webdriver import ActionChains, Keys

from motivic_stream import demo
from tests.browser import firefox, monitor_url
from tests.conftest import require
from tests.pianist import write_midi
from tests.servers import wait_for
from tests.stream.monitor.test_console import LAST, taught, write_piece
from tests.stream.monitor.test_picture import RECORD_TONES, address_of

INKED = """const canvas = document.querySelector(arguments[0]);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width || 1, canvas.height);
    return data.filter((value, at) => at % 4 === 0 && value > 200).length;"""


@pytest.fixture(scope="module")
def tab():
    with firefox() as browser:
        yield browser


def texts(tab, selector):
    every = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
    return tab.execute_script(every, selector)


def click(tab, selector):
    wait_for(lambda: tab.find_elements("css selector", selector), selector)[0].click()


def test_the_console(tab, motivic, mosquitto, subscriber, tmp_path):
    def check_titles(*titles):
        wait_for(lambda: texts(tab, "#motives .title") == list(titles), titles)

    piece = write_piece(tmp_path)
    replay = motivic("replay", piece, "--speed", 20, "--broker", mosquitto.url, "--monitor", 0)
    subscriber.wait("silence", lambda silence: silence["t"] > 32)
    tab.get(monitor_url(replay))
    check_titles("Motive 1", "Motive 2")
    wait_for(lambda: tab.execute_script(INKED, "#roll") > 500)

    tab.execute_script(RECORD_TONES)
    click(tab, "#motives .card[data-id='2']")
    ActionChains(tab).send_keys(Keys.ENTER).perform()
    wait_for(lambda: tab.execute_script("return tones.length"))
    ActionChains(tab).send_keys(Keys.TAB, "Answer", Keys.ENTER).perform()
    check_titles("Answer", "Motive 1")
    wait_for(lambda: not texts(tab, "dialog[open]"))
    click(tab, "#motives .card")
    click(tab, "#forget")
    check_titles("Motive 1")
    click(tab, "#undo")
    check_titles("Answer", "Motive 1")

    roll = tab.find_element("id", "roll")
    drag = (
        ActionChains(tab)
        .move_to_element_with_offset(roll, -roll.size["width"] // 8, 0)
        .click_and_hold()
    )
    drag.move_by_offset(roll.size["width"] // 4, 0).release().send_keys(
        "Call", Keys.ENTER
    ).perform()
    assert taught(subscriber, "Call")[-1] == LAST[-1][0]

    assert replay.stop() == 0
    wait_for(lambda: texts(tab, "#notice") == ["Motivic has stopped."])


def test_the_picture(tab, tmp_path):
    require("pdftoppm", "poppler-utils")
    tab.get(address_of(write_midi(tmp_path / "demo.mid", demo.messages())))
    tab.execute_script(RECORD_TONES)
    click(tab, "#motives .card")
    click(tab, "#next")
    assert "motive=" in tab.current_url
    wait_for(lambda: tab.execute_script(INKED, ".system canvas") > 500)
    click(tab, "#play")
    wait_for(lambda: tab.execute_script("return tones.length"))
    click(tab, "#play")

    (tmp_path / "demo.pdf").write_bytes(base64.b64decode(tab.print_page()))
    subprocess.run(["pdftoppm", "-gray", "-r", "60", "demo.pdf", "page"], cwd=tmp_path, check=True)
    pages = [path.read_bytes() for path in tmp_path.glob("page*")]
    assert pages and all(0.005 < sum(shade < 128 for shade in p) / len(p) < 0.3 for p in pages)
