"""Chromium, for the tests of pages and for the pictures and benchmarks made with it."""

import re
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.integration.rigs import Command
from tests.needs import program

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}


@contextmanager
def chromium():
    path = program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


def address(command: Command):
    """Where a running `hoistway panel`, or `plant --panel`, has its page."""
    return re.search(r"The panel is at (\S+)", command.says("The panel is at").log)[1]


def overflows_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
