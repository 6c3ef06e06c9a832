"""A real browser. Set HULLDOWN_CHROMIUM to its program if it is not on the PATH."""

import os
import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
# Chromium would otherwise call home as it starts.
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)
DEVICES = {
    "laptop": {"viewport": {"width": 1366, "height": 768}},
    "tablet": {"viewport": {"width": 820, "height": 1180}, "has_touch": True},
    "wide tablet": {"viewport": {"width": 1024, "height": 768}, "has_touch": True},
}


# Playwright keeps an event loop running, which must be gone before other tests start their own.
@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")
    program = os.environ.get("HULLDOWN_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), ""
    )
    if not program:
        pytest.skip("browser tests need Chromium, which is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=list(FLAGS))


@pytest.fixture
def visit(browser):
    """Opens a file, or a page of a test's own server, on one of the `DEVICES`.

    The test fails on any console error, and on any request beyond that file or server. Such a
    request is stopped before it is sent.
    """
    contexts, faults = [], []

    def open_page(address, device="laptop"):
        home = address if address.startswith("file:") else "/".join(address.split("/")[:3]) + "/"

        def stop(route):
            faults.append(f"asked for {route.request.url}")
            route.abort()

        contexts.append(browser.new_context(**DEVICES[device]))
        contexts[-1].route(lambda url: not url.startswith(home), stop)
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
