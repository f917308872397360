"""Chromium, through Playwright, for tests and for pictures of pages."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright

PHONE, DESKTOP = 360, 1280


@dataclass
class Visit:
    """An open page, with all that it has asked for, and all that it or the browser has complained of."""

    page: Page
    requests: list[str] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)

    @property
    def overflows(self):
        return self.page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


@contextmanager
def chromium():
    """Playwright runs an event loop of its own, so no async test can run inside this block."""
    if not (executable := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@contextmanager
def visit(browser, path, *, width=DESKTOP, scheme="light", scale=1):
    """Opens a file, with the network cut off."""
    size = {"width": width, "height": 800}
    with browser.new_context(viewport=size, color_scheme=scheme, device_scale_factor=scale, offline=True) as context:
        seen = Visit(context.new_page())
        seen.page.on("request", lambda request: seen.requests.append(request.url))
        seen.page.on("console", lambda message: seen.complaints.append(message.text))
        seen.page.on("pageerror", lambda error: seen.complaints.append(str(error)))
        seen.page.goto(path.as_uri())
        yield seen
