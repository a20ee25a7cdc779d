"""One model's maps and curves: on the Explore page, in a lesson, a file or a notebook."""

from collections.abc import Sequence
from dataclasses import replace

from uncertainty.data.grid import Grid
from uncertainty.data.regions import REGION_POINTS
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import TRUTH_LAYERS
from uncertainty.figures.scene.payloads import Curves
from uncertainty.figures.scene.style import titled
from uncertainty.figures.scene.types import Axis, Brush, Chart, Scene, Steps
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.explore.review import row_lists
from uncertainty.figures.views.explore.settings import REGIONS, ExploreSettings
from uncertainty.figures.views.explore.target import cost_text, target_series
from uncertainty.figures.views.sweep import charts as curves
from uncertainty.figures.views.sweep.drift import model_charts
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.maps import field_payload, sweep_scene
from uncertainty.figures.views.sweep.probe import members_chart


def _rejection(sweep: Sweep, ids: Sequence[str], target: float | None) -> Chart:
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


def model_scene(
    blank: Scene,
    sweep: Sweep,
    window: Grid,
    rejected_by: Sequence[str],
    target: float | None = None,
) -> Scene:
    """``blank`` with the maps and curves of any sweep."""
    scene, axis = sweep_scene(blank, [("", sweep)], window), blank.axis
    charts = [_rejection(sweep, rejected_by, target)]
    if len(axis.values) > 1:
        means = curves.metrics_steps(sweep)
        charts.append(_both_kinds(axis, "means", "Average over test points", means))
    if axis.id == SHIFT.id:
        rejection, averages = charts
        charts = [*model_charts(sweep, rejected_by), averages]
        charts += [replace(rejection, width=1, legend="above")]
    if readout := scene.rows[0].readout:
        members = members_chart([sweep], [""], tuple(blank.view.probe))
        if axis.id == SHIFT.id:  # The model stays, so the probe has no curve.
            charts.insert(-1, members)  # In the first row, so that a click shows something.
        else:
            charts += [members, _both_kinds(axis, "probe", "Uncertainty at the probe", readout)]
    texts = [*([cost_text(sweep, target)] if target else []), *scene.texts]
    return replace(scene, charts=charts, texts=texts)


def explore_scene(settings: ExploreSettings) -> Scene:
    sweep, window, target = settings.sweep, settings.window, settings.target_accuracy
    scene = model_scene(settings.blank_scene, sweep, window, settings.rejected_by, target)
    if not settings.probe:
        # The predicted class comes with whatever maps are computed anyway.
        layer = next((id_ for id_ in settings.maps if id_ not in TRUTH_LAYERS), "predicted")
        fields = (sweep.fields(at, settings.grid, layer) for at in sweep.stops)
        prediction = Steps(Job(field_payload, one, "predicted") for one in fields)
        scene = replace(scene, hint=curves.PROBE_HINT, prediction=prediction)
    texts = list(scene.texts)
    if settings.whole_table:
        texts[bool(target) : bool(target)] = row_lists(settings)
    subject = ", ".join(filter(None, (*settings.titles, scene.subject)))
    scene = replace(scene, texts=texts, subject=subject)
    scene = settings.saying_whose(scene, list(map(sweep.metrics, sweep.stops)))
    return _with_brush(scene, settings) if settings.source.truth else scene
