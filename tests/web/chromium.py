"""The machine's own Chromium, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
PATIENCE_MS = 120_000
"""Only so that a broken test ends. Nothing is timed."""
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "install Chromium, or name a browser in CHROMIUM"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


def open_window(browser, url, user=None, **options):
    """A browser's context, logged in as `user` if there is one."""
    context = browser.new_context(
        base_url=url, viewport=LAPTOP, reduced_motion="reduce", **{"locale": "en-GB"} | options
    )
    context.set_default_timeout(PATIENCE_MS)
    if user:
        context.add_cookies([{"name": name, "value": value, "url": url} for name, value in user.cookies.items()])
    return context
