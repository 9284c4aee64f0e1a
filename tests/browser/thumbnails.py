"""Takes the lessons' thumbnails, of those named or of all: python -m tests.browser.thumbnails [SLUG…]"""

import base64
import sys

from app.lessons.course import course
from app.settings import ASSETS
from benchmarks.browsing import DESKTOP, chromium
from benchmarks.serving import Server
from tests.browser.conftest import Playground

SIZE = {"width": 384, "height": 240}
SIZED = f".panel.main > .body {{ flex: none; width: {SIZE['width']}px; height: {SIZE['height']}px; overflow: hidden }}"

with Server() as server, chromium() as browser:
    page = browser.new_page(viewport=DESKTOP, color_scheme="light")
    camera = page.context.new_cdp_session(page)
    for slug in sys.argv[1:] or course():
        page.goto(f"{server.url}/lessons/{slug}")
        page.add_style_tag(content=SIZED)
        Playground(page).settle()
        page.wait_for_timeout(2000)  # for pictures that are fetched on demand
        box = page.locator(".panel.main > .body").bounding_box() | SIZE
        shot = camera.send("Page.captureScreenshot", {"format": "webp", "quality": 80, "clip": box | {"scale": 1}})
        (ASSETS / "static" / "lessons" / f"{slug}.webp").write_bytes(base64.b64decode(shot["data"]))
