"""The scene of the Explore page."""

from collections import Counter
from dataclasses import replace

from uncertainty.data import Scenario, Source
from uncertainty.ensemble.catalog import MEASURES
from uncertainty.ensemble.regions import REGION_POINTS, why_no_regions
from uncertainty.figures.probe import members_chart
from uncertainty.figures.scene import Scene, Steps, series, text, titled
from uncertainty.figures.style import INK, KIND_COLORS, MUTED, Json, line
from uncertainty.figures.sweep_charts import (
    PROBE_HINT,
    judged,
    rejection_chart,
    rejection_series,
    size_chart,
)
from uncertainty.figures.sweep_maps import sweep_layout
from uncertainty.figures.view import View, is_in_reach
from uncertainty.studies.estimators import SLOT
from uncertainty.studies.jobs import Job
from uncertainty.studies.settings import Choices, Coordinates, Options
from uncertainty.studies.sweep import Sweep

REGIONS = Coordinates("regions", "Regions", "Where more points are collected.", (), 4, 12)
CURVES = Choices(
    "curves",
    "More rejection curves",
    "Measures that get a curve although they have no map.",
    (),
    {id_: measure.title for id_, measure in MEASURES.items()},
    0,
    4,
)
ONE_OF_EACH_KIND = ("expected_entropy", "jsd", "total_entropy", "log_count_density")
DASHES = ("solid", "dash", "dashdot", "longdash")


def curve_measures(options: Options, view: View) -> list[str]:
    """Those mapped or asked for, and one for each kind of uncertainty that is not among them."""
    shown = [id_ for id_ in dict.fromkeys(view.maps + options.get(CURVES)) if id_ in MEASURES]
    kinds = {MEASURES[id_].kind for id_ in shown}
    return shown + [id_ for id_ in ONE_OF_EACH_KIND if MEASURES[id_].kind not in kinds]


def _rejection(sweep: Sweep, ids: list[str]) -> Json:
    traces, seen = [], Counter[str]()
    for measure in map(MEASURES.__getitem__, ids):
        style = line(
            measure.title, KIND_COLORS[measure.kind], DASHES[seen[measure.kind] % len(DASHES)]
        )
        seen[measure.kind] += 1
        traces.append(rejection_series(style, sweep, measure.id))
    traces.append(rejection_series(line("Oracle", INK, "dot"), sweep, "oracle"))
    traces.append(rejection_series(line("Random", MUTED, "dot"), sweep, "random"))
    return rejection_chart("Does rejecting the uncertain help?", traces, width=1.5, legend="side")


def _both_kinds(id_: str, title: str, parts: Steps) -> Json:
    aleatoric, epistemic = KIND_COLORS["aleatoric"], KIND_COLORS["epistemic"]
    styles = {
        "expected_entropy": line("Aleatoric", aleatoric, markers=True),
        "jsd": line("Epistemic", epistemic, markers=True),
        "true_entropy": line("Truth", aleatoric, "dot"),
    }
    traces = [series(style, parts, pick, across=True) for pick, style in styles.items()]
    return size_chart(id_, title, traces, titled("bits", rangemode="tozero"))


def _regions(options: Options, source: Source) -> list[tuple[float, ...]]:
    """The brushed rectangles, without those that were made on a scenario far from this one."""
    if not isinstance(source, Scenario):
        return []
    corners = options.get(REGIONS)
    regions = [corners[start : start + 4] for start in range(0, len(corners), 4)]
    return [region for region in regions if is_in_reach(region, source.window)]


def explored(options: Options, source: Source) -> Sweep:
    """The page's sweep. It has the brushed points if its model can use them."""
    sweep = Sweep.read(options, source, SLOT)
    regions = tuple(_regions(options, source))
    if not regions or why_no_regions(sweep.recipe.model.build(source)):
        return sweep
    return replace(sweep, recipe=replace(sweep.recipe, regions=regions))


def _offer_brush(layout: Json, sweep: Sweep, options: Options) -> None:
    source = sweep.recipe.source
    regions = _regions(options, source)
    refusal = why_no_regions(sweep.recipe.model.build(source))
    hint = f"Drag over a map: each member gets {REGION_POINTS} more labeled points there."
    if len(regions) == REGIONS.most:
        hint = f"There can be {REGIONS.most} regions: undo one to collect elsewhere."
    is_allowed = not refusal and len(regions) < REGIONS.most
    layout["brush"] = {"isAllowed": is_allowed, "hint": refusal or hint}
    layout["view"]["regions"] = [corner for region in regions for corner in region]
    if regions and refusal:
        sentences = ("This estimator does not get the collected points.", refusal)
        layout["texts"].append({"parts": Job(text, sentences), "leads": True})


def explore_scene(options: Options, source: Source) -> Scene:
    """Four maps of one model, its rejection curves and the probe."""
    sweep, view = explored(options, source), View.read(options, source)
    layout = sweep_layout([sweep], [""], view)
    layout["subject"] = sweep.recipe.model.title
    if isinstance(source, Scenario):
        _offer_brush(layout, sweep, options)
    layout["charts"] += [
        _rejection(sweep, curve_measures(options, view)),
        _both_kinds("means", "Mean over held-out points", judged(sweep)),
    ]
    if view.probe:
        layout["charts"] += [
            members_chart([sweep], [""], view.probe),
            _both_kinds("probe", "Uncertainty at the probe", layout["rows"][0]["readout"]),
        ]
    else:
        layout["hint"] = PROBE_HINT
    return Scene(layout)
