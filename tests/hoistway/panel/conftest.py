import pytest
from playwright.sync_api import expect

from tests.browser import LAPTOP, chromium
from tests.integration.rigs import PATIENCE_S

expect.set_options(timeout=1000 * PATIENCE_S)


# Playwright keeps an event loop running, which would break asyncio tests in any other module.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Any error in its console, and any request to another machine, fails the test."""
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE_S)
        page.errors, requested = [], []
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("request", lambda request: requested.append(request.url))
        yield page
        assert page.errors == []
        assert all(url.startswith(("http://127.0.0.1:", "file:")) for url in requested)
