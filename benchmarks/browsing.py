"""Headless Chromium, for the page's benchmark and the browser tests."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, ViewportSize, sync_playwright

DESKTOP: ViewportSize = {"width": 1440, "height": 900}


@contextmanager
def chromium(*flags: str, shell: bool = False) -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own. The `shell` draws the same pages, without a window around them."""
    program = (shell and shutil.which("chromium-headless-shell")) or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield browser
        finally:
            browser.close()
