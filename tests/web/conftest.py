import pytest

from tests.gateway.conftest import admin, lecture, reviewed, studio, video  # noqa: F401
from tests.web.chromium import chromium, open_window


@pytest.fixture(scope="module")
def browser():
    """Not for the session: a thread runs one Playwright at a time, and the slides' tests start their own."""
    with chromium() as running:
        yield running


@pytest.fixture
def new_page(browser):
    """Opens a window. A script's error, a dialog, or a request to another host fails the test."""
    contexts, faults = [], []

    def opened(url, user=None, **options):
        contexts.append(context := open_window(browser, url, user, **options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
        context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        return context.new_page()

    yield opened
    for context in contexts:
        context.close()
    assert not faults
