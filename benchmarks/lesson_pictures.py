"""Record each lesson's picture for the table of contents, and then that table for the README.

Lessons' ids as arguments leave the other pictures as they are.
"""

import sys
from io import BytesIO

from PIL import Image

from benchmarks.browser import COMPLETE, chromium_page
from benchmarks.server import served
from uncertainty.app.lessons.contents import PICTURE_SIZE
from uncertainty.app.lessons.folder import lesson_files
from uncertainty.figures.locations import SITE

MAP, CHART = ".map canvas", ".chart .nsewdrag"
# The slide and the part of it, where the first map of the figure's start would say little.
PARTS = {
    "two-kinds": (3, CHART),
    "regression": (2, CHART),
    "more-data": (4, MAP),
    "bias-variance-noise": (2, f"{MAP} >> nth=1"),
    "far-from-the-data": (2, f"{MAP} >> nth=2"),
    "loss": (2, CHART),
    "network-doubt": (2, CHART),
    "real-images": (2, ".gallery canvas"),
    "intervals": (2, CHART),
    "calibrated": (2, f"{MAP} >> nth=1"),
    "credal-sets": (2, f"{MAP} >> nth=2"),
    "shift": (4, f"{MAP} >> nth=2"),
}


def main() -> None:
    with served() as server, chromium_page() as page:
        for id_, path in lesson_files():
            if sys.argv[1:] and id_ not in sys.argv[1:]:
                continue
            slide, part = PARTS.get(id_, (2, MAP))
            page.goto(f"{server.url}lessons?lesson={id_}&present=1&slide={slide}")
            page.wait_for_selector(COMPLETE)
            page.add_style_tag(content=".readout, .cursor { display: none }")
            page.wait_for_timeout(1000)
            shot = Image.open(BytesIO(page.locator(part).first.screenshot())).convert("RGB")
            inside = shot.crop((2, 2, shot.width - 2, shot.height - 2))
            inside.resize(PICTURE_SIZE).save(path.with_suffix(".webp"))
        page.goto(f"{server.url}lessons")
        contents = Image.open(BytesIO(page.locator(".contents").screenshot()))
        contents.save(SITE / "docs" / "lessons.webp", quality=90)


if __name__ == "__main__":
    main()
