"""A visitor in Chromium."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)
# Whether a slide's words are whole and large, and nothing of the figure lies outside its place.
FITS = """() => {
    const words = document.querySelector(".st-key-slide-text");
    const first = words?.querySelector("p, li");
    const size = first && getComputedStyle(first).fontSize;
    const figure = document.querySelector(".st-key-slide-figure");
    const { bottom, right } = figure?.getBoundingClientRect() ?? {};
    const boxes = [...document.querySelectorAll(".viewer :is(.map, .chart, .text)")]
        .map((node) => node.getBoundingClientRect());
    return parseFloat(size) >= innerHeight / 40 && words.scrollHeight <= words.clientHeight
        && boxes.every((box) => box.bottom <= bottom + 1 && box.right <= right + 1);
}"""


class Visitor:
    def __init__(self, page):
        self.page = page
        self.viewer = page.get_by_test_id("viewer")
        self.maps = self.viewer.locator(".map:visible")

    def complete(self):
        expect(self.viewer).to_have_attribute("data-complete", "true")
        return self

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def linked(self, name, value=None):
        """Wait until the URL has a parameter, and return it."""
        self.page.wait_for_function(
            """([name, value]) => {
                const found = new URLSearchParams(location.search).get(name);
                return value === null ? found !== null : found === value;
            }""",
            arg=[name, value],
        )
        return self.page.evaluate("name => new URLSearchParams(location.search).get(name)", name)

    def pixels(self, index=0):
        return self.maps.nth(index).locator("canvas").evaluate("canvas => canvas.toDataURL()")

    def curves(self, chart):
        canvas = self.viewer.locator(f"[data-chart={chart}] canvas")
        return canvas.evaluate("canvas => canvas.toDataURL()")

    def repainted(self, before, index=0):
        canvas = self.maps.nth(index).locator("canvas").element_handle()
        self.page.wait_for_function("([c, old]) => c.toDataURL() !== old", arg=[canvas, before])

    def spot(self, across, down, index=0):
        """A place on a map, by shares of its width and height."""
        box = self.maps.nth(index).locator("canvas").bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def relinked(self, name, before):
        """Wait until the URL's parameter is another, and return it."""
        self.page.wait_for_function(
            "([name, old]) => new URLSearchParams(location.search).get(name) !== old",
            arg=[name, before],
        )
        return self.linked(name)

    def drag(self, start, end, *, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()

    def touch(self, *fingers):
        """Each finger goes from one place to another, as on a real touch screen."""
        devtools = self.page.context.new_cdp_session(self.page)
        for step in range(9):
            places = (np.add(a, np.subtract(b, a) * step / 8).tolist() for a, b in fingers)
            points = [{"id": i, "x": x, "y": y} for i, (x, y) in enumerate(places)]
            kind = "touchMove" if step else "touchStart"
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.page.wait_for_timeout(150)  # A finger that rests before it lifts flings nothing.
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        devtools.detach()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def drag_slider(self, label, start, end):
        """Press and move, without releasing."""
        box = self.viewer.get_by_label(label, exact=True).bounding_box()
        places = [
            (box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2)
            for share in (start, end)
        ]
        self.drag(*places, release=False)

    def expand(self, title):
        """Wait until the expander is open: while it slides, a click scrolls it and closes menus."""
        expander = self.page.get_by_test_id("stExpander").filter(has_text=title)
        expander.get_by_text(title).click()
        self.page.wait_for_function(
            "box => box.open && box.style.overflow !== 'hidden' && !box.getAnimations().length",
            arg=expander.locator("details").element_handle(),
        )

    def go_to(self, title):
        """Follow the top bar, and wait until the new page has written its address."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.page.wait_for_function("name => window.lastAddress?.page === name", arg=title.lower())

    def field(self, label):
        """A replaced widget stays in the page, hidden, until the run ends."""
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def picker(self, label):
        return self.page.get_by_role("combobox", name=label)

    def press(self, label):
        self.page.get_by_role("button", name=label).click()

    def type(self, label, text, *, enter=True):
        field = self.field(label)
        field.fill(text)
        if enter:
            field.press("Enter")

    def upload(self, content, name="mine.csv"):
        """An uploader is replaced after each file, and stays beside the next until the run ends."""
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        unused = self.page.locator("input[type=file]:not([data-used])")
        expect(unused).to_have_count(1)
        uploader = unused.element_handle()
        uploader.evaluate("input => { input.dataset.used = ''; }")
        uploader.set_input_files(file)

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return download.value

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()
