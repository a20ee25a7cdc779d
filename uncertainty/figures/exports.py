"""What each page offers to take away."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from uncertainty.data import Source
from uncertainty.ensemble.catalog import MEASURES
from uncertainty.figures.calibrate import calibrate_numbers, calibrate_scene
from uncertainty.figures.compare import REJECT_BY, compare_scene, compared
from uncertainty.figures.explore import curve_measures, explore_scene, explored
from uncertainty.figures.html import scene_html
from uncertainty.figures.reject import BETA, reject_scene
from uncertainty.figures.scene import Scene
from uncertainty.figures.view import OVERLAYS, SHOW, View
from uncertainty.studies import numbers
from uncertainty.studies.calibration import CalibrationSweep
from uncertainty.studies.jobs import Run
from uncertainty.studies.rejection_plan import Plan
from uncertainty.studies.script import calibration_script, rejection_script, sweep_script
from uncertainty.studies.settings import Options

SceneOf = Callable[[Options, Source], Scene]


@dataclass(frozen=True)
class Export:
    """A file. Its content is made when asked for, from the options as they are then."""

    name: str
    title: str
    content: Callable[[Options, Source, Run], str]


def offline_viewer(scene_of: SceneOf, options: Options, source: Source, run: Run) -> str:
    """The whole window with every overlay. The probe's curves would need a server."""
    scene = scene_of(options.but(show=tuple(OVERLAYS), zoom=(), probe=()), source)
    parts = (source.title, scene.layout.get("subject", ""))
    return scene_html(scene, ": ".join(filter(None, parts)), run, options.get(SHOW))


def _table(name: str, title: str, make: Callable[[Options, Source, Run], pd.DataFrame]) -> Export:
    return Export(name, title, lambda *given: numbers.as_csv(make(*given)))


def _viewer(name: str, scene_of: SceneOf) -> Export:
    return Export(f"{name}.html", "Offline viewer (HTML)", partial(offline_viewer, scene_of))


def _sweep_exports(
    name: str,
    scene_of: SceneOf,
    sweeps_of: Callable[[Options, Source], numbers.Named],
    rejected_by: Callable[[Options, View], Sequence[str]],
) -> list[Export]:
    def shown(options: Options, source: Source) -> tuple[numbers.Named, View, list[str]]:
        view = View.read(options, source)
        mapped = [id_ for id_ in dict.fromkeys(view.maps) if id_ in MEASURES]
        return sweeps_of(options, source), view, mapped

    def maps(options: Options, source: Source, run: Run) -> pd.DataFrame:
        sweeps, view, mapped = shown(options, source)
        return numbers.map_numbers(sweeps, view.n, view.grid, mapped, run)

    def curves(options: Options, source: Source, run: Run) -> pd.DataFrame:
        sweeps, view, _ = shown(options, source)
        return numbers.curve_numbers(sweeps, view.n, rejected_by(options, view), run)

    def sizes(options: Options, source: Source, run: Run) -> pd.DataFrame:
        return numbers.size_numbers(sweeps_of(options, source), run)

    def script(options: Options, source: Source, _: Run) -> str:
        sweeps, view, mapped = shown(options, source)
        return sweep_script(options, sweeps, view.n, view.grid, mapped, rejected_by(options, view))

    return [
        _viewer(name, scene_of),
        _table("maps.csv", "Maps at this size (CSV)", maps),
        _table("curves.csv", "Rejection curves at this size (CSV)", curves),
        _table("sizes.csv", "Means at every size (CSV)", sizes),
        Export(f"{name}.py", "Script for these numbers (Python)", script),
    ]


def _explored(options: Options, source: Source) -> numbers.Named:
    sweep = explored(options, source)
    return [(sweep.recipe.model.title, sweep)]


def _compared(options: Options, source: Source) -> numbers.Named:
    sweeps, titles = compared(options, source)
    return list(zip(titles, sweeps, strict=True))


def _rejection_numbers(options: Options, source: Source, run: Run) -> pd.DataFrame:
    plans = Plan.read(options, source).with_rivals(options)
    studies = [(plan.model.title, run(plan.job)) for plan in plans]
    return numbers.rejection_numbers(studies, options.get(BETA))


def _rejection_script(options: Options, source: Source, _: Run) -> str:
    plans = Plan.read(options, source).with_rivals(options)
    return rejection_script(options, plans, options.get(BETA))


def _calibration_script(options: Options, source: Source, _: Run) -> str:
    return calibration_script(options, CalibrationSweep.read(options, source))


EXPORTS = {
    "explore": _sweep_exports("explore", explore_scene, _explored, curve_measures),
    "compare": _sweep_exports(
        "compare", compare_scene, _compared, lambda options, _: [options.get(REJECT_BY)]
    ),
    "reject": [
        _viewer("reject", reject_scene),
        _table("rejection.csv", "Curves at every level (CSV)", _rejection_numbers),
        Export("reject.py", "Script for these numbers (Python)", _rejection_script),
    ],
    "calibrate": [
        _viewer("calibrate", calibrate_scene),
        _table("calibration.csv", "Scores and bins at every size (CSV)", calibrate_numbers),
        Export("calibrate.py", "Script for these numbers (Python)", _calibration_script),
    ],
}
