"""The maps of one or more sweeps, a row each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from uncertainty.data import Scenario, Source
from uncertainty.data.grid import Grid
from uncertainty.data.slices import Slice
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.resampling import RESAMPLINGS
from uncertainty.ensemble.scores import points_to_draw
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import TRUTH_LAYERS
from uncertainty.figures.scene.packing import pack_field, pack_points, pack_positions
from uncertainty.figures.scene.payloads import Lines, Map, Missing, Points, Words
from uncertainty.figures.scene.style import ROW_COLORS
from uncertainty.figures.scene.types import Lazy, Payload, Row, Scene, Steps, Text
from uncertainty.figures.views.candidates import candidates_table
from uncertainty.figures.views.settings import zoomed
from uncertainty.figures.views.sweep import results
from uncertainty.figures.views.sweep.jobs import Recipe, Sweep

TEST_POINTS_SHOWN = 250


def field_payload(fields: results.MapValues, layer: str) -> Map | Missing:
    if layer in fields.missing:
        return {"missing": fields.missing[layer]}
    return pack_field(fields.values[layer], fields.grid)


def boundaries_payload(ensemble: Ensemble, grid: Grid, member: int | None) -> Lines:
    """One member's boundary, or all."""
    lines = results.member_boundaries(ensemble, grid, member)
    return {"lines": [pack_positions(one, grid) for one in lines]}


def mean_boundary_payload(fields: results.MapValues) -> Lines:
    assert fields.boundary is not None
    return {"lines": [pack_positions(fields.boundary, fields.grid)]}


def true_boundary_payload(scenario: Scenario, grid: Grid) -> Lines:
    return {"lines": [pack_positions(results.true_boundary(scenario, grid), grid)]}


def contours_payload(fields: results.MapValues) -> Lines:
    return {"lines": [pack_positions(results.count_contours(fields), fields.grid)]}


def points_payload(
    ensemble: Ensemble, member: int, grid: Grid, window: Grid, plane: Slice | None
) -> Points:
    """The few points beyond the window go on its edge, so that all of the sample is seen."""
    X, codes = points_to_draw(ensemble.draws, member)
    if plane:
        X = plane.coordinates(X)
        is_whole = np.isfinite(X).all(axis=1)
        X, codes = X[is_whole], codes[is_whole]
    ends = np.array([[*grid.x, *window.x], [*grid.y, *window.y]])
    return pack_points(X.clip(ends.min(axis=1), ends.max(axis=1)), codes, grid)


def drifting_payload(ensemble: Ensemble, member: int, grid: Grid, source: Source) -> Points:
    """Some test points of the known classes, over the training points in gray."""
    X = points_to_draw(ensemble.draws, member)[0]
    test = source.test_rows()
    test = test[np.flatnonzero(test.codes >= 0)[:TEST_POINTS_SHOWN]]
    return pack_points(test.X, test.codes, grid) | {"behind": pack_positions(X, grid)}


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


def _how_made(sweep: Sweep, title: str, member: int) -> Iterator[Text]:
    """What there is to say about fresh draws, and about a model that picks itself."""
    if not isinstance(recipe := sweep.recipe, Recipe):
        return
    if not RESAMPLINGS[recipe.resampling].has_one_sample:
        sizes = (stop.n for stop in sweep.stops.values())
        yield Text(Steps(Job(fresh_payload, recipe.members, n, member, title) for n in sizes))
    if any(one.model.is_automatic(one.source) for one in sweep.recipes.values()):
        payloads = Steps(Job(choices_payload, fit, member - 1) for fit in sweep.fits.values())
        heading = f"Automatic choice of member {member}" + (f": {title}" if title else "")
        yield Text(payloads, title=heading, folded=True)


def _by_source(sweep: Sweep, job_of: Callable[[Source], Job[Payload]]) -> Lazy[Payload]:
    """One job, unless the slider changes the source."""
    sources = list(map(sweep.source_at, sweep.stops))
    is_fixed = all(source == sources[0] for source in sources)
    return job_of(sources[0]) if is_fixed else Steps(map(job_of, sources))


def _row(sweep: Sweep, blank: Scene, window: Grid) -> Row:
    view, places, fits = blank.view, list(sweep.stops), sweep.fits.values()
    grid, member = zoomed(window, view.zoom), view.member - 1

    def field(layer: str) -> Lazy[Map | Missing]:
        if layer in TRUTH_LAYERS:
            return _by_source(
                sweep, lambda one: Job(field_payload, Job(results.map_truth, one, grid), layer)
            )
        return Steps(Job(field_payload, sweep.fields(at, grid, layer), layer) for at in places)

    def overlay(name: str) -> Lazy[Points | Lines]:
        if name == "truth":
            return _by_source(sweep, lambda one: Job(true_boundary_payload, one, grid))
        if name == "points" and any(sweep.shifts.values()):
            each = zip(fits, map(sweep.source_at, places), strict=True)
            return Steps(Job(drifting_payload, fit, member, grid, one) for fit, one in each)
        if name == "points":
            return Steps(Job(points_payload, f, member, grid, window, sweep.plane) for f in fits)
        if name == "counts" or sweep.plane:
            payload = contours_payload if name == "counts" else mean_boundary_payload
            return Steps(Job(payload, sweep.fields(at, grid)) for at in places)
        whose = member if name == "boundary" else None
        return Steps(Job(boundaries_payload, fit, grid, whose) for fit in fits)

    overlays = {name: overlay(name) for name in blank.overlays if name in view.show}
    probe, layers = tuple(view.probe), tuple(view.maps)
    readouts = (Job(readout_payload, sweep.reading(at, probe, layers)) for at in places)
    readout = Steps(readouts) if probe else None
    return Row({layer: field(layer) for layer in layers}, overlays, readout)


def sweep_scene(blank: Scene, named: Sequence[tuple[str, Sweep]], window: Grid) -> Scene:
    """``blank`` with a row of maps for each titled sweep, and their notes.

    The rows hold what its ``view`` shows. A page adds its charts.
    """
    rows, notes, remarks = [], [], list[Text]()
    for (title, sweep), color in zip(named, ROW_COLORS, strict=False):
        rows.append(replace(_row(sweep, blank, window), title=title, color=color))
        notes.append(
            Text(Steps(Job(notes_payload, sweep.metrics(at), title) for at in sweep.stops))
        )
        remarks += _how_made(sweep, title, blank.view.member)
    return replace(blank, rows=rows, texts=notes + sorted(remarks, key=lambda one: one.folded))
