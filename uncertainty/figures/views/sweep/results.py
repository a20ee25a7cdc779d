"""What is shown of one fitted ensemble, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from uncertainty.arrays import Floats, softmax
from uncertainty.data import Scenario
from uncertainty.data.grid import Grid
from uncertainty.data.rows import N_HELD_OUT
from uncertainty.data.slices import Slice
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.scores import Maps
from uncertainty.errors import InputError
from uncertainty.evaluation.scorecard import Evidence, evidence_of
from uncertainty.evaluation.spread import LabeledProbabilities
from uncertainty.figures.views.sweep.outlines import class_boundary, contours
from uncertainty.figures.views.sweep.uncertain import uncertain_rows
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.probabilities import entropy

COUNT_LEVELS = (0.1, 1.0, 10.0, 100.0)
MOST_VALUES_DRAWN = 200_000_000  # Members times classes times cells.


@dataclass(frozen=True)
class MapValues:
    """Maps by id, and a sentence for each that cannot be made. ``boundary`` is the mean's."""

    grid: Grid
    values: dict[str, Floats]
    missing: dict[str, str]
    boundary: Floats | None = None


def _require_drawable(grid: Grid, n_classes: int, n_members: int) -> None:
    """Boundaries need each member's whole maps, and a server makes several sets at a time."""
    if grid.size * n_classes * n_members > MOST_VALUES_DRAWN:
        raise InputError(
            f"The viewer cannot draw {n_classes} classes on {grid.shape[0]:,} × {grid.shape[1]:,} "
            "cells for all members: give the scenario's window fewer cells, or use fewer members."
        )


def map_table(ensemble: Ensemble, grid: Grid, prior: float, ids: tuple[str, ...]) -> pd.DataFrame:
    return ensemble.maps(grid, dirichlet_prior=prior).to_frame(ids)


def maps_in(ensemble: Ensemble, grid: Grid, prior: float, plane: Slice | None) -> Maps:
    """A plane of the source's own two features needs no slice, and members do a grid faster."""
    if plane is None or plane.features == ensemble.source.feature_names:
        return ensemble.maps(grid, dirichlet_prior=prior)
    return ensemble.maps(grid, dirichlet_prior=prior, features=plane.features, at=plane.held)


def map_measures(
    ensemble: Ensemble, grid: Grid, prior: float, ids: tuple[str, ...], plane: Slice | None
) -> MapValues:
    """Some measures, and the predicted class, which costs next to nothing beside them."""
    maps = maps_in(ensemble, grid, prior, plane)
    values = maps.available(ids)
    values["predicted"] = maps.predicted_codes.reshape(grid.shape).astype(np.float64)
    missing = {id_: why for id_ in ids if (why := maps.why_missing(id_))}
    boundary = class_boundary(maps.probabilities.T, grid) if plane else None
    return MapValues(grid, values, missing, boundary)


def member_boundaries(ensemble: Ensemble, grid: Grid, member: int | None) -> list[Floats]:
    """The boundary of one member, who alone is asked, or those of all."""
    if member is not None:
        ensemble = replace(ensemble, members=[ensemble.members[member]])
    _require_drawable(grid, len(ensemble.classes), len(ensemble.members))
    return [class_boundary(joint, grid) for joint in ensemble.maps(grid).predictions.log_joint]


def count_contours(fields: MapValues) -> Floats:
    """There are none for a model without a density."""
    if "log_count_density" not in fields.values:
        return np.empty((0, 2))
    levels = np.log10(COUNT_LEVELS).tolist()
    return contours(fields.values["log_count_density"], fields.grid, levels)


def map_truth(scenario: Scenario, grid: Grid) -> MapValues:
    _require_drawable(grid, len(scenario.classes), 2)
    joint = scenario.log_joint(grid.points)
    values = {
        "true_class": joint.argmax(axis=0).reshape(grid.shape).astype(np.float64),
        "true_entropy": entropy(softmax(joint, axis=0).T).reshape(grid.shape),
    }
    return MapValues(grid, values, {})


def true_boundary(scenario: Scenario, grid: Grid) -> Floats:
    _require_drawable(grid, len(scenario.classes), 2)
    return class_boundary(scenario.log_joint(grid.points), grid)


@dataclass(frozen=True)
class HeldOutMetrics:
    """How an ensemble does on the held-out points. `HeldOut` describes the curves and means."""

    curves: dict[str, Floats]
    means: dict[str, float]
    notes: tuple[str, ...]
    rows: pd.DataFrame | None = None
    evidence: Evidence | None = None
    choice: str = ""  # The model's title, if it was chosen automatically.
    answers: LabeledProbabilities | None = None


def held_out_metrics(
    ensemble: Ensemble,
    prior: float,
    ids: tuple[str, ...],
    with_rows: bool = False,
    n_rows: int = N_HELD_OUT,
) -> HeldOutMetrics:
    """Each measure's mean and rejection curve, the baselines, accuracy and map error."""
    held = ensemble.held_out(dirichlet_prior=prior, n_rows=n_rows)
    curves = {str(id_): one.to_numpy() for id_, one in held.rejection_curves(ids).items()}
    notes = list(ensemble.notes)
    if held.left_out:
        notes.append(
            f"The curves leave out {held.left_out:,} of the rows, which nearly every member has "
            "trained on. More members would bring them in."
        )
    rows = uncertain_rows(ensemble, held) if with_rows else None
    evidence = evidence_of(ensemble, held, ids)
    answers = LabeledProbabilities.of(ensemble, held)
    return HeldOutMetrics(
        curves, held.means(ids), tuple(notes), rows, evidence, ensemble.draws.choice, answers
    )


def metrics_if_any(ensemble: Ensemble, *arguments: Any) -> HeldOutMetrics:
    """`held_out_metrics`, or only a note: the maps are of use even if no row is held out."""
    try:
        return held_out_metrics(ensemble, *arguments)
    except InputError as error:
        return HeldOutMetrics({}, {}, (*ensemble.notes, f"There are no curves here. {error}"))


@dataclass(frozen=True)
class ProbeValues:
    """The members' probabilities at one point, the truth if it is known, and the measures."""

    members: Floats
    truth: Floats | None
    values: dict[str, float]


def read_probe(
    ensemble: Ensemble, point: tuple[float, ...], prior: float, learned: tuple[str, ...] = ()
) -> ProbeValues:
    """Of the measures that take a fit of their own, it reads only those in ``learned``."""
    return read_probes(ensemble, [point], prior, learned)[0]


def read_probes(
    ensemble: Ensemble, points: Sequence[tuple[float, ...]], prior: float, learned: tuple[str, ...]
) -> list[ProbeValues]:
    """`read_probe` at many points in one go."""
    scores = ensemble.scores(points, dirichlet_prior=prior)
    ids = (id_ for id_ in scores if id_ in learned or not MEASURES[id_].is_learned)
    values, members = {id_: scores[id_] for id_ in ids}, scores.predictions.p
    values["predicted"] = scores.predicted_codes.astype(np.float64)
    truth = scores.background.truth if ensemble.source.truth else None
    if truth is not None:
        values |= {"true_entropy": entropy(truth), "true_class": truth.argmax(axis=1)}
    return [
        ProbeValues(
            members[:, i],
            None if truth is None else truth[i],
            {id_: float(one[i]) for id_, one in values.items()},
        )
        for i in range(len(points))
    ]
