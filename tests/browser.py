"""Headless browsers, and a monitor for them to look at, for tests and benchmarks."""

import asyncio
import re
import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from selenium import webdriver

from motivic_stream.monitor import Monitor
from tests.servers import PATIENCE

BROWSERS = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    """While this is open, `asyncio.run` cannot be used in the same thread."""
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("Chromium is not installed (Debian's package is chromium)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


@contextmanager
def firefox():
    """Through Selenium, since Playwright drives only its own build of Firefox."""
    options = webdriver.FirefoxOptions()
    path, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    if not (path and driver):
        pytest.skip("Firefox or geckodriver is not installed")
    options.binary_location = path
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        yield browser


def monitor_url(running):
    running.wait_to_log("Monitor: ")
    return re.search(r"Monitor: (\S+)", running.err)[1]


@contextmanager
def open_page(browser, width=1280, height=720):
    """A page on which a script's error fails the test. `requested` lists what it fetched."""
    page, errors = browser.new_page(viewport={"width": width, "height": height}), []
    page.requested = []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("request", lambda request: page.requested.append(request.url))
    yield page
    page.close()
    assert not errors


def pixels_of(page, selector, colour, left=0.0):
    """How many of a canvas's pixels have this CSS colour, from a share of its width rightwards."""
    return page.locator(selector).first.evaluate(
        """(canvas, [colour, left]) => {
            const probe = new OffscreenCanvas(1, 1).getContext("2d");
            probe.fillStyle = colour;
            probe.fillRect(0, 0, 1, 1);
            const wanted = probe.getImageData(0, 0, 1, 1).data;
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(width * left, 0, width, height);
            let count = 0;
            for (let at = 0; at < data.length; at += 4) {
                count += wanted.every((value, i) => Math.abs(value - data[at + i]) < 4);
            }
            return count;
        }""",
        [colour, left],
    )


class ThreadedMonitor:
    """A `Monitor` with a loop of its own, whose methods can be called from plain code."""

    def __init__(self, port=0, **options):
        self._monitor, self._loop = Monitor(port, **options), asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    def __enter__(self):
        self._thread.start()
        self._run(self._monitor.__aenter__())
        self.url, self.dropped = self._monitor.url, self._monitor.dropped
        self.port = int(self.url.rstrip("/").rpartition(":")[2])
        return self

    def __exit__(self, *error):
        self._run(self._monitor.__aexit__())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def __getattr__(self, method):
        async def call(*args):
            getattr(self._monitor, method)(*args)

        return lambda *args: self._run(call(*args))

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)
