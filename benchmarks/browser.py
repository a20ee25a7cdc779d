"""How Explore feels in Chromium: a slider step, and the wait after a change of bandwidth."""

import argparse
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.common import fit, print_header, print_row
from benchmarks.peers import PEERS, four_maps
from benchmarks.server import served

COMPLETE = "[data-testid=viewer][data-complete=true]"

# Milliseconds between frames, with the slider at rest or moved by one step in each.
FRAMES = """async (isMoving) => {
    const slider = document.querySelector("[aria-label='Training size']");
    const frame = () => new Promise(requestAnimationFrame);
    const gaps = [];
    let last = await frame();
    for (let i = 1; i <= 120; i++) {
        if (isMoving) {
            slider.value = Math.abs(12 - (i % 24));
            slider.dispatchEvent(new Event("input"));
        }
        const now = await frame();
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""

# Seconds from the next key press until the first map has other pixels, and until all sizes are in.
WATCH = """() => {
    const root = document.querySelector("[data-testid=viewer]");
    const row = () => {
        const canvas = root.querySelector(".map canvas");
        const { width, height } = canvas;
        return canvas.getContext("2d").getImageData(0, height / 2, width, 1).data.join();
    };
    const pause = () => new Promise((resolve) => setTimeout(resolve, 15));
    const before = row();
    window.waits = new Promise((resolve) => addEventListener("keydown", async () => {
        const start = performance.now();
        while (row() === before || root.querySelector(".map.waiting")) await pause();
        const first = performance.now() - start;
        while (root.dataset.complete !== "true") await pause();
        resolve([first / 1000, (performance.now() - start) / 1000]);
    }, { once: true, capture: true }));
}"""


@contextmanager
def chromium_page() -> Iterator[Page]:
    """A projector-sized page in the Chromium on PATH, without a GPU."""
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        yield page


def time_steps(page: Page, url: str) -> None:
    """A step against an idle frame."""
    print_header("view", "idle frame, ms", "slider step, ms", "ratio")
    for name, query in (("four maps and curves", ""), ("with the probe's plots", "?probe=0.5,2")):
        page.goto(url + query)
        page.wait_for_selector(COMPLETE)
        idle, moving = (median(page.evaluate(FRAMES, is_moving)) for is_moving in (False, True))
        print_row([name, float(idle), float(moving), moving / idle])


def time_bandwidths(page: Page, url: str, n: int) -> list[float]:
    """Median waits over five bandwidths that the server has not seen."""
    page.goto(f"{url}?estimator=kde&bandwidth=0.3&n={n}&seed={n}")
    page.wait_for_selector(COMPLETE)
    waits = []
    for _ in range(5):
        page.wait_for_timeout(500)
        page.evaluate(WATCH)
        page.get_by_role("slider", name="Bandwidth").press("ArrowRight")
        waits.append(page.evaluate("window.waits"))
    return [median(column) for column in zip(*waits, strict=True)]


def peer_seconds() -> float:
    """The plain scikit-learn version's time for one size, on all cores."""
    training_sets, start = fit("kde", 5000).training_sets, time.monotonic()
    four_maps(next(iter(PEERS["kde"].values())), training_sets, -1)
    return time.monotonic() - start


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true", help="skip scikit-learn's minute")
    given = parser.parse_args()
    with served() as server, chromium_page() as page:
        time_steps(page, server.url)
        print("\n| shown N | first maps, s | all 13 sizes, s |\n| --- | --- | --- |")
        for n in (100, 5000):
            print_row([n, *time_bandwidths(page, server.url, n)])
    if not given.no_peer:
        print(f"\nA tenth of scikit-learn's time for N = 5000: {peer_seconds() / 10:.2f} s.")


if __name__ == "__main__":
    main()
