import pytest

from tests.browser import ThreadedMonitor, chromium, open_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with open_page(browser) as opened:
        yield opened


@pytest.fixture
def monitor(page):
    with ThreadedMonitor() as running:
        page.goto(running.url)
        yield running


@pytest.fixture
def free_ports(tmp_path):
    """The options that put the embedded broker and the page on any free ports."""
    path = tmp_path / "free-ports.toml"
    path.write_text("monitor = 0\n[embedded]\nport = 0\n")
    return "--config", path
