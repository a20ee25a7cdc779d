"""Make the manual's pictures: the gallery from the registry, and the tutorial's from its code."""

import argparse
import re
import tempfile
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
from PIL import Image
from playwright.sync_api import Page
from plotly.offline import get_plotlyjs

import uncertainty as um
from benchmarks.browser import COMPLETE, chromium_page
from benchmarks.server import served
from uncertainty.figures.locations import SITE
from uncertainty.models.declaration import Estimator
from uncertainty.settings import Choice, Setting, as_text

DOCS = SITE / "docs"
SCENARIO, SIZE = "moons", 250
INTRODUCTION = f"""\
<!-- Written by `python -m tools.pictures`. -->

# Gallery

Each estimator is fitted to the same {SIZE} points of `{SCENARIO}`, with its default settings and 25
members. A measure has the same colors in every picture, and bright means uncertain. Look for
aleatoric uncertainty where the moons touch, and see which models notice the empty corners. Only a
model with a density or a Dirichlet has more than two maps.

An estimator's id and settings are parameters of a link, as in `?estimator=knn&k=15`, and flags of a
command, as in `--estimator knn --k 15`. [Methods](methods.md#densities) explains the densities, and
[Models](models.md) the networks and the Gaussian process.
"""


def _row(setting: Setting[Any]) -> str:
    values = f"`{as_text(setting.default)}`"
    if isinstance(setting, Choice):
        others = [one for one in {**setting.options, **setting.advanced} if one != setting.default]
        values += f" (or `{'`, `'.join(others)}`)"
    needs = " It needs `{}={}`.".format(*setting.only_if) if setting.only_if else ""
    return f"| `{setting.id}` | {values} | {setting.help}{needs} |"


def gallery_page() -> str:
    """Each estimator under its group, as the pickers list them."""
    parts, estimators = [INTRODUCTION], um.ESTIMATORS.values()
    for group in dict.fromkeys(one.group for one in estimators):
        parts.append(f"## {group}\n")
        for one in (one for one in estimators if one.group == group):
            parts.append(f"### {one.title}\n\n`{one.id}`: {one.description}\n")
            parts.append(f"![{one.title}: maps of uncertainty](gallery/{one.id}.webp)\n")
            if rows := [_row(setting) for setting in one.settings]:
                parts.append(
                    "\n".join(["| Setting | Default | Meaning |", "|---|---|---|", *rows, ""])
                )
    return "\n".join(parts)


def _maps_of(estimator: Estimator) -> go.Figure:
    scenario = um.load_scenario(SCENARIO)
    classifier = estimator.build({one.id: one.default for one in estimator.settings}, scenario)
    ensemble = um.fit_ensemble(scenario, classifier, n_train=SIZE, resampling=estimator.resampling)
    return um.plot_maps(ensemble.maps())


def _save(screenshot: bytes, path: Path) -> None:
    Image.open(BytesIO(screenshot)).convert("RGB").save(path, quality=80, method=6)


def _draw(page: Page, figure: go.Figure, path: Path) -> None:
    figure.update_layout(width=figure.layout.width or 920, margin={"t": 40, "l": 60})
    plot = "async (json) => { await Plotly.newPlot('plot', JSON.parse(json)); }"
    page.evaluate(plot, figure.to_json())
    _save(page.locator("#plot .svg-container").screenshot(), path)


def run_tutorial() -> dict[str, go.Figure]:
    """Follow its Python in the current folder, and give the figure above each picture."""
    text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    names: dict[str, Any] = {}
    figures = {}
    for code, picture in re.findall(
        r"```python\n(.*?)```\s*(?:!\[.*?\]\((.*?)\))?", text, re.DOTALL
    ):
        if file := re.match(r"# (\w+\.py)\n", code):
            Path(file[1]).write_text(code, encoding="utf-8")
        else:
            exec(code, names)
        if picture:
            figures[picture] = names["figure"]
    return figures


def _tutorial_pictures(page: Page) -> None:
    (link,) = re.findall(r"compare\?[^`\s]+", (DOCS / "tutorial.md").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        with chdir(folder):
            figures = run_tutorial()
        for picture, figure in figures.items():
            _draw(page, figure, DOCS / picture)
        with served("--plugin", str(Path(folder, "my.py"))) as server:
            page.goto(server.url + link)
            page.wait_for_selector(COMPLETE)
            page.wait_for_timeout(1000)
            _save(page.screenshot(), DOCS / "tutorial" / "compare.webp")


def main() -> None:
    """The gallery's page is always written anew."""
    known = [*um.ESTIMATORS, "tutorial"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", help="estimators' ids, or tutorial; by default, all")
    ids = parser.parse_args().ids or known
    if unknown := set(ids) - set(known):
        parser.error(f"{', '.join(sorted(unknown))} is not among {', '.join(known)}")
    (DOCS / "gallery.md").write_text(gallery_page(), encoding="utf-8")
    with chromium_page() as page:
        page.set_content("<style>.modebar { display: none }</style><div id=plot></div>")
        page.add_script_tag(content=get_plotlyjs())
        for id_ in (id_ for id_ in ids if id_ != "tutorial"):
            _draw(page, _maps_of(um.ESTIMATORS[id_]), DOCS / "gallery" / f"{id_}.webp")
        if "tutorial" in ids:
            _tutorial_pictures(page)


if __name__ == "__main__":
    main()
