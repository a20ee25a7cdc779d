"""The maps of one or more sweeps, a row each."""

from collections.abc import Callable, Sequence

import numpy as np

from uncertainty.data import Scenario, Source
from uncertainty.data.grid import Grid
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.resampling import RESAMPLINGS
from uncertainty.ensemble.scores import points_to_draw
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import TRUTH_LAYERS
from uncertainty.figures.scene.packing import pack_field, pack_points, pack_positions
from uncertainty.figures.scene.payloads import Lines, Map, Missing, Points, Words
from uncertainty.figures.scene.style import ROW_COLORS, class_marks
from uncertainty.figures.scene.types import Lazy, Payload, Row, Scene, Steps, Text
from uncertainty.figures.settings.sources import NOISE
from uncertainty.figures.views.candidates import candidates_table
from uncertainty.figures.views.settings import OVERLAYS
from uncertainty.figures.views.sweep import results
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.settings import SweepSettings
from uncertainty.figures.views.sweep.slider import SIZE


def field_payload(fields: results.MapValues, layer: str) -> Map | Missing:
    if layer in fields.missing:
        return {"missing": fields.missing[layer]}
    return pack_field(fields.values[layer], fields.grid)


def boundaries_payload(ensemble: Ensemble, grid: Grid, member: int | None) -> Lines:
    """One member's boundary, or all."""
    lines = results.member_boundaries(ensemble, grid, member)
    return {"lines": [pack_positions(one, grid) for one in lines]}


def true_boundary_payload(scenario: Scenario, grid: Grid) -> Lines:
    return {"lines": [pack_positions(results.true_boundary(scenario, grid), grid)]}


def contours_payload(fields: results.MapValues) -> Lines:
    return {"lines": [pack_positions(results.count_contours(fields), fields.grid)]}


def points_payload(ensemble: Ensemble, member: int, grid: Grid, window: Grid) -> Points:
    """The few points beyond the window go on its edge, so that all of the sample is seen."""
    X, codes = points_to_draw(ensemble.draws, member)
    ends = np.array([[*grid.x, *window.x], [*grid.y, *window.y]])
    return pack_points(X.clip(ends.min(axis=1), ends.max(axis=1)), codes, grid)


def readout_payload(probe: results.ProbeValues) -> dict[str, float]:
    return probe.values


def notes_payload(metrics: results.HeldOutMetrics, title: str) -> Words:
    return Words(sentences=[f"{title}: {note}" if title else note for note in metrics.notes])


def choices_payload(ensemble: Ensemble, member: int) -> Words:
    return candidates_table(ensemble.members[member], ensemble.classes)


def fresh_payload(members: int, n: int, member: int, title: str) -> Words:
    sentence = (
        f"With fresh draws each of the {members} members has {n:,} points of its own, "
        f"{members * n:,} in all, and those of member {member} are shown. No learner with {n:,} "
        "points could do that: it is the truth that the bootstrap estimates."
    )
    return Words(sentences=[f"{title}: {sentence}" if title else sentence], tone="calm")


def _fresh_draws(sweep: Sweep, title: str, member: int) -> Text:
    stops = sweep.stops.values()
    return Text(Steps(Job(fresh_payload, s.recipe.members, s.n, member, title) for s in stops))


def _automatic_choices(sweep: Sweep, title: str, member: int) -> Text:
    payloads = Steps(Job(choices_payload, fit, member - 1) for fit in sweep.ensembles.values())
    heading = f"Automatic choice of member {member}" + (f": {title}" if title else "")
    return Text(payloads, title=heading, folded=True)


def _by_source(sweep: Sweep, job_of: Callable[[Source], Job[Payload]]) -> Lazy[Payload]:
    """One job, unless the slider changes the source."""
    sources = [stop.recipe.source for stop in sweep.stops.values()]
    is_fixed = all(source == sources[0] for source in sources)
    return job_of(sources[0]) if is_fixed else Steps(map(job_of, sources))


def _row(sweep: Sweep, view: SweepSettings, title: str, color: str) -> Row:
    places, grid, member = list(sweep.stops), view.grid, view.member - 1

    def field(layer: str) -> Lazy[Map | Missing]:
        if layer in TRUTH_LAYERS:
            return _by_source(
                sweep, lambda one: Job(field_payload, Job(results.map_truth, one, grid), layer)
            )
        return Steps(Job(field_payload, sweep.fields(at, grid, layer), layer) for at in places)

    def overlay(name: str) -> Lazy[Points | Lines]:
        if name == "truth":
            return _by_source(sweep, lambda one: Job(true_boundary_payload, one, grid))
        if name == "points":
            fits = sweep.ensembles.values()
            return Steps(Job(points_payload, fit, member, grid, view.window) for fit in fits)
        if name == "counts":
            return Steps(Job(contours_payload, sweep.fields(at, grid)) for at in places)
        whose = member if name == "boundary" else None
        return Steps(Job(boundaries_payload, fit, grid, whose) for fit in sweep.ensembles.values())

    overlays = {name: overlay(name) for name in _overlays(view) if name in view.show}
    readouts = (Job(readout_payload, sweep.reading(at, view.probe, view.maps)) for at in places)
    readout = Steps(readouts) if view.probe else None
    return Row({layer: field(layer) for layer in view.maps}, overlays, readout, title, color)


def prediction_steps(sweep: Sweep, view: SweepSettings) -> Steps[Map | Missing]:
    """The predicted class, which comes with whatever maps are computed anyway."""
    layer = next((id_ for id_ in view.maps if id_ not in TRUTH_LAYERS), "predicted")
    fields = (sweep.fields(at, view.grid, layer) for at in sweep.stops)
    return Steps(Job(field_payload, one, "predicted") for one in fields)


def _overlays(view: SweepSettings) -> dict[str, str]:
    is_had = {"truth": bool(view.source.truth), "counts": view.has_counts}
    return {id_: title for id_, title in OVERLAYS.items() if is_had.get(id_, True)}


def sweep_scene(named: Sequence[tuple[str, Sweep]], view: SweepSettings) -> Scene:
    """The slider, a row of maps for each titled sweep, and their notes. A page adds its charts."""
    marks = class_marks(view.source.classes.tolist())
    notes = [
        Text(Steps(Job(notes_payload, sweep.metrics(at), title) for at in sweep.stops))
        for title, sweep in named
    ]
    notes += [
        _fresh_draws(sweep, title, view.member)
        for title, sweep in named
        if not RESAMPLINGS[sweep.recipe.resampling].has_one_sample
    ]
    notes += [
        _automatic_choices(sweep, title, view.member)
        for title, sweep in named
        if any(stop.recipe.model.is_automatic(stop.recipe.source) for stop in sweep.stops.values())
    ]
    axis = view.axis
    fixed = {SIZE.id: f"N = {view.n}", NOISE.id: view.noise and f"label noise {view.noise:g}"}
    return Scene(
        axis,
        view.view_state(view.place),
        frame=view.frame,
        classes=marks,
        marks=marks,
        layers=view.layers,
        overlays=_overlays(view),
        members=view.members,
        rows=[_row(one, view, title, ROW_COLORS[k]) for k, (title, one) in enumerate(named)],
        texts=notes,
        source=view.whole.title,
        subject=", ".join(text for id_, text in fixed.items() if text and id_ != axis.id),
    )
