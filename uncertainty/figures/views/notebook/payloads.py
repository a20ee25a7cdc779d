"""All that the viewer shows of one ensemble, packed, so that the ensemble need not be kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.scores import Maps
from uncertainty.errors import InputError
from uncertainty.figures.scene.packing import pack_field, pack_points, pack_positions
from uncertainty.figures.scene.payloads import Curves, Lines, Map, Points, Words
from uncertainty.figures.views.sweep.charts import curves_payload
from uncertainty.figures.views.sweep.outlines import class_boundary
from uncertainty.figures.views.sweep.results import held_out_metrics

MEANS = ("expected_entropy", "jsd")


@dataclass(frozen=True)
class Shown:
    """The payloads of one stop."""

    fields: dict[str, Map]
    points: Points
    boundary: Lines
    curves: Curves
    notes: Words


def shown_of(ensemble: Ensemble, maps: Maps, measures: Sequence[str]) -> Shown:
    """The maps of ``measures`` and of the predicted class, and the results on held-out rows."""
    grid = maps.grid
    values = {**maps.available(measures), "predicted": maps.predicted_codes}
    boundary = class_boundary(maps.probabilities.T, grid)
    curves, notes = _held_out(ensemble, maps.background.dirichlet_prior, measures)
    return Shown(
        {id_: pack_field(one, grid) for id_, one in values.items()},
        pack_points(*maps.shown_points(), grid),
        Lines(lines=[pack_positions(boundary, grid)]),
        curves,
        Words(sentences=notes),
    )


def _held_out(
    ensemble: Ensemble, prior: float, measures: Sequence[str]
) -> tuple[Curves, Sequence[str]]:
    try:
        metrics = held_out_metrics(ensemble, prior, (*measures, *MEANS))
    except InputError as error:  # The maps are of use even if no row is held out.
        return {}, [*ensemble.notes, f"There are no curves here. {error}"]
    return curves_payload(metrics), metrics.notes
