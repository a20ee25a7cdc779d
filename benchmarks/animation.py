"""Record the README's picture from the running dashboard."""

from io import BytesIO

from PIL import Image

from benchmarks.browser import COMPLETE, chromium_page
from benchmarks.server import served
from uncertainty.figures.locations import SITE
from uncertainty.figures.views.sweep.jobs import SIZES

WIDTH = 1100
STEP_MS, END_MS = 550, 1800


def main() -> None:
    """A frame for each size."""
    frames = []
    with served() as server, chromium_page() as page:
        page.goto(f"{server.url}?n={SIZES[0]}")
        page.wait_for_selector(COMPLETE)
        for n in SIZES:
            page.wait_for_selector(f"{COMPLETE}[data-n='{n}']")
            page.wait_for_timeout(600)
            shot = Image.open(BytesIO(page.screenshot())).convert("RGB")
            smaller = shot.resize((WIDTH, shot.height * WIDTH // shot.width))
            frames.append(smaller.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2))
            page.keyboard.press("ArrowRight")
    durations = [END_MS, *[STEP_MS] * (len(frames) - 2), END_MS]
    target = SITE / "docs" / "explore.gif"
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
