"""The scene of the Explore page."""

from dataclasses import replace

from uncertainty.ensemble.regions import REGION_POINTS, why_no_regions
from uncertainty.runtime.jobs import Job
from uncertainty.scene.payloads import Curves, Words
from uncertainty.scene.style import titled
from uncertainty.scene.types import Axis, Brush, Chart, Scene, Steps, Text
from uncertainty.views.explore.review import review_list
from uncertainty.views.explore.settings import REGIONS, ExploreSettings
from uncertainty.views.explore.target import cost_text, target_series
from uncertainty.views.sweep import charts as curves
from uncertainty.views.sweep.jobs import Recipe, Sweep
from uncertainty.views.sweep.maps import prediction_steps, sweep_scene
from uncertainty.views.sweep.probe import members_chart


def _rejection(sweep: Sweep, ids: list[str], target: float | None) -> Chart:
    traces = [curves.rejection_series(s, sweep, i) for i, s in curves.rejection_styles(ids).items()]
    traces += target_series(sweep, target) if target else []
    chart = curves.rejection_chart("Does rejecting the uncertain help?", traces)
    return replace(chart, width=1.5, legend="side")


def _both_kinds(axis: Axis, id_: str, title: str, payloads: Steps[Curves]) -> Chart:
    traces = curves.both_kinds(payloads)
    return curves.axis_chart(axis, id_, title, traces, titled("bits", rangemode="tozero"))


def _refusal(recipe: Recipe) -> str | None:
    return why_no_regions(recipe.model.build(recipe.source))


def _with_brush(scene: Scene, settings: ExploreSettings) -> Scene:
    refusal = _refusal(settings.sweep.recipe)
    hint = f"Drag over a map: each member gets {REGION_POINTS} more labeled points there."
    if is_full := len(settings.regions) == REGIONS.group * REGIONS.most:
        hint = f"There can be {REGIONS.most} regions: undo one to collect elsewhere."
    stops = settings.sweep.stops.values()
    if settings.regions and not all(stop.recipe.regions for stop in stops):
        note = Text(Steps(Job(_refused_payload, _refusal(s.recipe)) for s in stops), leads=True)
        scene = replace(scene, texts=[*scene.texts, note])
    brush = Brush(not (refusal or is_full), refusal or hint)
    return replace(scene, view=replace(scene.view, regions=settings.regions), brush=brush)


def _refused_payload(refusal: str | None) -> Words:
    sentence = f"This estimator does not get the collected points. {refusal}"
    return Words(sentences=[sentence] if refusal else [])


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
