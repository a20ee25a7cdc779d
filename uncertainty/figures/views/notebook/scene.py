"""Maps and curves at every stop, of a model that no page offers."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from uncertainty.data.slices import MOST_NAMED
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.scores import Maps
from uncertainty.errors import InputError, listed
from uncertainty.figures.jobs import Job
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.layers import across_priors, layers_for
from uncertainty.figures.scene.packing import extent_of
from uncertainty.figures.scene.payloads import Curves, Lines, Points, Words
from uncertainty.figures.scene.style import class_marks, titled
from uncertainty.figures.scene.types import (
    Axis,
    Chart,
    Frame,
    Lazy,
    Row,
    Scene,
    Series,
    Steps,
    Text,
    ViewState,
)
from uncertainty.figures.views.notebook.payloads import Shown, shown_of
from uncertainty.figures.views.notebook.stops import PRIOR, Stops
from uncertainty.figures.views.settings import OVERLAYS
from uncertainty.figures.views.sweep.charts import (
    axis_chart,
    both_kinds,
    rejection_chart,
    rejection_styles,
)
from uncertainty.figures.views.sweep.maps import true_boundary_payload
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES, WITH_DIRICHLET, WITHOUT_COUNTS

Payload = TypeVar("Payload")

MOST_MAPS = 4
DEEPEST_ZOOM = 0.05  # Nothing is computed anew, so a deeper zoom would show only a few cells.
WITHOUT_MEMBERS = ("total_entropy", "predicted")


def _ready(payload: Payload) -> Job[Payload]:
    """A job that only hands over its result, so that a user's model is never part of a key."""
    return Job(json.loads, json.dumps(payload))


def _steps(payloads: Iterable[Payload]) -> Steps[Payload]:
    return Steps(map(_ready, payloads))


def _chosen_layers(maps: Maps, wanted: Sequence[str] | None) -> tuple[str, ...]:
    if wanted is None:
        usual = (FOUR_MAPS, WITH_DIRICHLET, WITHOUT_COUNTS, WITHOUT_MEMBERS)
        return next(ids for ids in usual if set(ids) <= {*maps, "predicted"})
    ids = (wanted,) if isinstance(wanted, str) else tuple(dict.fromkeys(wanted))
    if not 1 <= len(ids) <= MOST_MAPS:
        raise InputError(f"measures must name one to {MOST_MAPS} maps, not {len(ids)}.")
    if measures := [id_ for id_ in ids if id_ != "predicted"]:
        maps.chosen(measures, ())  # It refuses one that is missing, and says why.
    return ids


def _at_each_stop(
    stops: Stops, show: Callable[[Ensemble, float], Shown]
) -> tuple[dict[float, Shown], list[str]]:
    """A stop is lost if the model refuses it, as it may a small sample. A sentence says why."""
    shown, refusals = {stops.opening: show(stops.whole, stops.prior(stops.opening))}, {}
    for value in (one for one in stops.axis.values if one != stops.opening):
        try:
            shown[value] = show(stops.at(value), stops.prior(value))
        except InputError as error:
            refusals[value] = str(error)
    left_out = f"The slider leaves out {stops.axis.symbol} = {listed(list(refusals))}"
    why = [f"{left_out}: {refusals[max(refusals)]}"] if refusals else []
    return dict(sorted(shown.items())), why


def _rejection(curves: Steps[Curves], measures: Sequence[str]) -> Chart:
    styles = rejection_styles(measures)
    series = [Series(style, curves, f"curve:{id_}") for id_, style in styles.items()]
    return replace(rejection_chart("Does rejecting the uncertain help?", series), width=1.4)


def _means(curves: Steps[Curves], axis: Axis) -> Chart:
    y = titled("bits", rangemode="tozero")
    chart = axis_chart(axis, "means", "Average over test points", both_kinds(curves), y)
    if axis.symbol == axis.label:
        return chart
    x = titled(f"{axis.label} {axis.symbol}", type="log", tickvals=axis.values, tickformat="d")
    return replace(chart, x=x)


def _held_fixed(maps: Maps) -> list[Text]:
    """The caption, and all values where it names only the first few."""
    texts = [Text(_ready(Words(sentences=[maps.caption])), leads=True)] if maps.held else []
    if len(maps.held) > MOST_NAMED:
        values = ", ".join(f"{name} = {value}" for name, value in maps.held.items())
        title = f"All {len(maps.held):,} values that are held fixed"
        texts.append(Text(_ready(Words(sentences=[values])), title=title, folded=True))
    return texts


def notebook_scene(
    stops: Stops,
    maps_of: Callable[[Ensemble, float], Maps],
    wanted: Sequence[str] | None,
    subject: str,
) -> Scene:
    """The ``wanted`` maps, or usual ones that the model has."""
    source, whole = stops.whole.source, maps_of(stops.whole, 1.0)
    opening = _chosen_layers(whole, wanted)
    measures = [id_ for id_ in opening if id_ in MEASURES]
    by_stop, refusals = _at_each_stop(
        stops, lambda one, prior: shown_of(one, maps_of(one, prior), measures)
    )
    axis, shown = replace(stops.axis, values=list(by_stop)), list(by_stop.values())

    fields = {id_: _steps(one.fields[id_] for one in shown) for id_ in shown[0].fields}
    titles = {"points": "Points", "boundary": "Predicted boundary"}
    overlays: dict[str, Lazy[Points | Lines]] = {
        "points": _steps(one.points for one in shown),
        "boundary": _steps(one.boundary for one in shown),
    }
    if source.truth and whole.features == source.feature_names:
        titles["truth"] = OVERLAYS["truth"]
        overlays["truth"] = _ready(true_boundary_payload(source.truth, whole.grid))
    curves = _steps(one.curves for one in shown)
    charts = [_rejection(curves, measures), *([_means(curves, axis)] if len(shown) > 1 else [])]
    texts = [
        *_held_fixed(whole),
        Text(_ready(Words(sentences=[*filter(None, [stops.remark]), *refusals]))),
        Text(_steps(one.notes for one in shown)),
    ]
    marks = class_marks(source.classes.tolist())
    layers = layers_for(len(marks), has_truth=False)
    if axis.id == PRIOR:
        layers = across_priors(layers, len(marks), axis.values[0])
    return Scene(
        axis,
        ViewState(stops.opening, maps=opening, show=("points",)),
        frame=Frame(extent_of(whole.grid), list(map(plot_text, whole.titles)), DEEPEST_ZOOM),
        classes=marks,
        marks=marks,
        layers={id_: layers[id_] for id_ in fields},
        overlays=titles,
        rows=[Row(fields, overlays)],
        charts=charts if any(one.curves for one in shown) else [],
        texts=texts,
        source=source.title,
        subject=f"{subject}, a slice" if whole.held else subject,
    )
