"""The scene of the Explore page."""

from dataclasses import replace

from uncertainty.data.regions import REGION_POINTS
from uncertainty.figures.scene.payloads import Curves
from uncertainty.figures.scene.style import titled
from uncertainty.figures.scene.types import Axis, Brush, Chart, Scene, Steps
from uncertainty.figures.views.explore.review import review_list
from uncertainty.figures.views.explore.settings import REGIONS, ExploreSettings
from uncertainty.figures.views.explore.target import cost_text, target_series
from uncertainty.figures.views.sweep import charts as curves
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.maps import prediction_steps, sweep_scene
from uncertainty.figures.views.sweep.probe import members_chart


def _rejection(sweep: Sweep, ids: list[str], target: float | None) -> Chart:
    traces = [curves.rejection_series(s, sweep, i) for i, s in curves.rejection_styles(ids).items()]
    traces += target_series(sweep, target) if target else []
    chart = curves.rejection_chart("Does rejecting the uncertain help?", traces)
    return replace(chart, width=1.5, legend="side")


def _both_kinds(axis: Axis, id_: str, title: str, payloads: Steps[Curves]) -> Chart:
    traces = curves.both_kinds(payloads)
    return curves.axis_chart(axis, id_, title, traces, titled("bits", rangemode="tozero"))


def _with_brush(scene: Scene, settings: ExploreSettings) -> Scene:
    hint = f"Drag over a map to collect {REGION_POINTS} more labeled points there."
    if is_full := len(settings.regions) == REGIONS.group * REGIONS.most:
        hint = f"There can be {REGIONS.most} regions: undo one to collect elsewhere."
    view = replace(scene.view, regions=settings.regions)
    return replace(scene, view=view, brush=Brush(not is_full, hint))


def explore_scene(settings: ExploreSettings) -> Scene:
    sweep, target = settings.sweep, settings.target_accuracy
    scene = sweep_scene([("", sweep)], settings)
    charts = [
        _rejection(sweep, settings.rejected_by, target),
        _both_kinds(scene.axis, "means", "Average over test points", curves.metrics_steps(sweep)),
    ]
    if readout := scene.rows[0].readout:
        charts.append(members_chart([sweep], [""], settings.probe))
        charts.append(_both_kinds(scene.axis, "probe", "Uncertainty at the probe", readout))
    else:
        scene = replace(scene, hint=curves.PROBE_HINT, prediction=prediction_steps(sweep, settings))
    texts = [*([cost_text(sweep, target)] if target else []), *scene.texts]
    if table := settings.whole_table:
        texts.insert(bool(target), review_list(sweep, table, settings.window))
    subject = ", ".join(filter(None, (*settings.titles, scene.subject)))
    scene = replace(scene, charts=charts, texts=texts, subject=subject)
    return _with_brush(scene, settings) if settings.source.truth else scene
