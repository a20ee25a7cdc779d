"""The waits after New draw in Chromium, beside those of a commit: by default the last."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import COMPLETE, chromium_page
from benchmarks.common import print_header, print_row
from benchmarks.server import served, wait_for_quiet
from uncertainty.models.catalog import ESTIMATORS

LINKS = {name: f"?estimator={name}&" for name in ESTIMATORS}
LINKS |= {"compare": "compare?", "calibrate": "calibrate?", "regress": "regress?"}
# Seeds of their own, or a page would find the fits of another.
PAGES = {name: f"{link}seed={1000 * k}" for k, (name, link) in enumerate(LINKS.items())}

# Seconds from the next click until the slider works at every stop, and until the page is complete.
WATCH = """() => {
    const root = document.querySelector("[data-testid=viewer]");
    const hasMaps = () => root.dataset.maps;
    const until = (isMet) => new Promise((resolve) => {
        const look = () => isMet() && (observer.disconnect(), resolve(performance.now()));
        const observer = new MutationObserver(look);
        observer.observe(root, { attributeFilter: ["data-complete", "data-maps"] });
        look();
    });
    window.waits = new Promise((resolve) => addEventListener("click", async () => {
        const start = performance.now();
        await until(() => hasMaps() === "false");
        const maps = await until(() => hasMaps() === "true");
        const all = await until(() => root.dataset.complete === "true");
        resolve([(maps - start) / 1000, (all - start) / 1000]);
    }, { once: true, capture: true }));
}"""


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)


def open_page(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector(COMPLETE)


def new_draw(page: Page) -> list[float]:
    page.evaluate(WATCH)
    page.get_by_role("button", name="New draw").click()
    waits: list[float] = page.evaluate("window.waits")
    return waits


def _at_rest(page: Page) -> list[float]:
    wait_for_quiet()
    return new_draw(page)


def main() -> None:
    """Print the medians. The two servers take turns, and the other one is idle meanwhile."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", nargs="+", choices=PAGES, default=list(PAGES))
    parser.add_argument("--rounds", type=int, default=3, help="draws on each page")
    parser.add_argument("--against", default="HEAD", metavar="COMMIT")
    given = parser.parse_args()
    rounds = range(given.rounds)
    with (
        checked_out(given.against) as folder,
        served(folder=folder) as theirs,
        served() as ours,
        chromium_page() as first,
    ):
        assert first.context.browser
        pages = first, first.context.browser.new_page(viewport=first.viewport_size)
        pages[1].set_default_timeout(120_000)
        columns = ("theirs", "ours", "times sooner")
        print_header("page", *(f"{wait}: {one}" for wait in ("maps", "all") for one in columns))
        for name in given.pages:
            for page, server in zip(pages, (theirs, ours), strict=True):
                open_page(page, server.url + PAGES[name])
            old, new = np.median([list(map(_at_rest, pages)) for _ in rounds], axis=0)
            print_row([name, *np.column_stack([old, new, old / new]).ravel().tolist()])


if __name__ == "__main__":
    main()
