import pytest

from tests.programs import require
from tools import browser as web


@pytest.fixture(scope="session")
def browser():
    require(web.find_browser(), "Chromium or Chrome")
    with web.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(browser):
    with web.jupyterlab() as jupyter:
        yield jupyter


@pytest.fixture
def page(browser):
    """Has no network. The test fails if it asks for one, or if a script fails or speaks."""
    page, problems = web.new_page(browser, offline=True), []
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    yield page
    page.context.close()
    assert problems == []
