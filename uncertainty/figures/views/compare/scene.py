"""The scene of the Compare page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from uncertainty.figures.scene.payloads import Curves
from uncertainty.figures.scene.style import MUTED, ROW_COLORS, line, titled
from uncertainty.figures.scene.types import Axis, Chart, Plotly, Scene, Series, Steps
from uncertainty.figures.views.compare.scorecard import scorecard_text
from uncertainty.figures.views.compare.settings import CompareSettings, numbered
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.sweep import charts as curves
from uncertainty.figures.views.sweep.drift import compared_charts
from uncertainty.figures.views.sweep.maps import sweep_scene
from uncertainty.figures.views.sweep.probe import members_chart
from uncertainty.measures.catalog import MEASURES
from uncertainty.models.catalog import SLOTS


def _against(
    axis: Axis,
    pick: str,
    title: str,
    y: Plotly,
    rows: Sequence[Steps[Curves]],
    titles: Sequence[str],
    prefix: str = "",
) -> Chart:
    traces = [
        Series(line(name, color, markers=True), payloads, pick, across=True, id=slot.name)
        for payloads, name, color, slot in zip(rows, titles, ROW_COLORS, SLOTS, strict=False)
    ]
    return curves.axis_chart(axis, prefix + pick, title, traces, y)


def compare_scene(settings: CompareSettings) -> Scene:
    """Maps of each model, on the same training sets, and their curves overlaid."""
    titles, sweeps = zip(*settings.named_sweeps, strict=True)
    scene = sweep_scene(settings.blank_scene, settings.named_sweeps, settings.window)
    rows = [replace(row, title=numbered(k, row.title)) for k, row in enumerate(scene.rows)]
    scene = replace(scene, rows=rows, texts=[scorecard_text(settings, rows), *scene.texts])
    against = partial(_against, scene.axis)
    means = [curves.metrics_steps(sweep) for sweep in sweeps]
    bits = titled("bits", type="log")
    charts = [against("jsd", "Mean JSD of test points", bits, means, titles)]
    if settings.source.truth:
        y = titled("Mean absolute error", rangemode="tozero")
        charts.append(against("map_error", "Map error against the truth", y, means, titles))
    y = titled("Accuracy", tickformat=".1~%")
    charts.append(against("accuracy", "Test accuracy", y, means, titles))
    if is_shifting := settings.slider == SHIFT.id:
        mapped = [id_ for id_ in dict.fromkeys(settings.maps) if id_ in MEASURES]
        charts = compared_charts(settings.named_sweeps, mapped)

    measure = MEASURES[settings.by]
    traces = [
        replace(curves.rejection_series(line(title, color), sweep, measure.id), id=slot.name)
        for sweep, title, color, slot in zip(sweeps, titles, ROW_COLORS, SLOTS, strict=False)
    ]
    charts.append(curves.rejection_chart(f"Rejection: {measure.title}", traces))
    if not settings.probe:
        return settings.saying_whose(replace(scene, charts=charts, hint=curves.PROBE_HINT))

    charts.append(members_chart(sweeps, titles, settings.probe))
    if is_shifting:  # The models stay, and so does what they say at the probe.
        return replace(scene, charts=charts)
    readouts = [row.readout for row in scene.rows if row.readout]
    y = titled("bits", rangemode="tozero")
    for pick, kind in (("jsd", "Epistemic"), ("expected_entropy", "Aleatoric")):
        charts.append(against(pick, f"{kind} at the probe", y, readouts, titles, "probe-"))
    truth = Series(
        line("Truth", MUTED, "dot"), readouts[0], "true_entropy", across=True, id="truth"
    )
    charts[-1] = replace(charts[-1], series=[*charts[-1].series, truth])
    return settings.saying_whose(replace(scene, charts=charts))
