"""Makes panel.png, the README's picture. It needs Chromium, and looks best with the Inter font."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.browser import address, chromium
from tests.integration.rigs import Command

MOMENT = ("erc", "--cars", 3, "--at", "11:59:00")

if __name__ == "__main__":
    with Command("panel", *MOMENT, "--paused", "--port", 0) as panel, chromium() as browser:
        page = browser.new_page(viewport={"width": 1152, "height": 724}, device_scale_factor=1.5)
        page.goto(address(panel))
        page.wait_for_selector(".waiter")
        page.screenshot(path=Path(__file__).with_suffix(".png"))
