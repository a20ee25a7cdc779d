"""The waits from the command, and just after it, beside those of a commit: by default the last."""

import argparse
import asyncio
import compileall
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import chromium_page
from benchmarks.classroom import LESSON
from benchmarks.common import print_header, print_row
from benchmarks.server import Server, served, wait_for_quiet
from benchmarks.visitor import Visitor
from benchmarks.waits import checked_out, new_draw, open_page

CLASS_SIZE = 50
NEW_DRAWS = {
    "a new KDE": "?estimator=kde",
    "a new deep-learning preset": "compare?scenario=moons&rows=4&a=deep-ensemble&b=dropout"
    "&c=evidential&d=gaussian-process",
}
# In the page, since Playwright's own waits look only twice a second.
SLIDER_WORKS = """() => new Promise((resolve) => {
    const look = () => document.querySelector("[data-maps=true]") && resolve();
    const what = { subtree: true, childList: true, attributeFilter: ["data-maps"] };
    new MutationObserver(look).observe(document, what);
    look();
})"""


def _until_the_slider(page: Page, url: str) -> None:
    page.goto(url, wait_until="commit")
    page.evaluate(SLIDER_WORKS)


def from_the_command(page: Page, folder: Path | None, cache: str) -> float:
    page.goto("about:blank")
    wait_for_quiet()
    start = time.perf_counter()
    with served(folder=folder, cache=cache) as server:
        _until_the_slider(page, server.url)
        return time.perf_counter() - start


def just_after(page: Page, folder: Path | None, link: str) -> float:
    """New draw, as soon as the first page is there. It is a classroom, with lessons to warm."""
    with served(folder=folder, classroom=True) as server:
        open_page(page, server.url + link)
        return new_draw(page)[0]


def in_a_browser(page: Page, folder: Path | None) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        starts = [from_the_command(page, folder, cache) for _ in range(2)]
    return [*starts, *(just_after(page, folder, link) for link in NEW_DRAWS.values())]


async def _until_the_question(server: Server) -> float:
    async def arrive(visitor: Visitor) -> float:
        await visitor.arrive()
        return time.perf_counter() - start

    wait_for_quiet()
    visitors = [Visitor(server, "lessons", f"lesson={LESSON}") for _ in range(CLASS_SIZE)]
    start = time.perf_counter()
    waits = await asyncio.gather(*map(arrive, visitors))
    await asyncio.gather(*(visitor.leave() for visitor in visitors))
    return float(np.median(waits))


def in_a_class(folder: Path | None, rounds: int) -> float:
    """The median wait for a lesson's question, when all open it at once on a warmed server."""
    with served(folder=folder, classroom=True, warmed=True) as server:
        return float(np.median([asyncio.run(_until_the_question(server)) for _ in range(rounds)]))


def main() -> None:
    """Print the medians. The two take turns, and each start has a browser that is open already."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--against", default="HEAD", metavar="COMMIT")
    given = parser.parse_args()
    with checked_out(given.against) as theirs:
        compileall.compile_dir(theirs, quiet=1)
        folders = theirs, None
        questions = [in_a_class(folder, given.rounds) for folder in folders]
        with chromium_page() as page:
            found = [in_a_browser(page, folder) for folder in folders * given.rounds]
    old, new = (np.append(np.median(found[k::2], axis=0), questions[k]) for k in range(2))
    print_header("wait", "theirs", "ours", "times sooner")
    names = ["first start", "later start", *NEW_DRAWS, f"a question in a class of {CLASS_SIZE}"]
    for row in zip(names, old, new, old / new, strict=True):
        print_row(row)


if __name__ == "__main__":
    main()
