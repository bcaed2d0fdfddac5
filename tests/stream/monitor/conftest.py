import pytest

from tests.browser import chromium, open_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with open_page(browser) as opened:
        yield opened
