"""A table's most uncertain held-out rows, with the reasons."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from uncertainty.arrays import Floats
from uncertainty.data import Dataset, Source
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.held_out import HeldOut
from uncertainty.evaluation.review import reasons

RANKED_BY = "total_entropy"
MOST_LISTED = 100


@dataclass(frozen=True)
class UncertainRows:
    """The first of ``n_held_out`` rows. ``table`` is indexed by their places among test rows."""

    table: pd.DataFrame
    points: Floats
    n_held_out: int


def _trained_on(ensemble: Ensemble) -> Source:
    """The rows drawn at this size, if they span the plane."""
    source = ensemble.source
    sample = source.draw(ensemble.draws.n, ensemble.draws.seed)
    if not np.ptp(sample.X, axis=0).all():
        return source
    return Dataset(sample.X, sample.y, feature_names=source.feature_names)


def uncertain_rows(ensemble: Ensemble, held: HeldOut) -> UncertainRows:
    source = ensemble.source
    out_of_bag = ensemble.draws.out_of_bag(source.test_rows(), len(ensemble.members))
    places = np.flatnonzero(out_of_bag.sum(axis=0) >= 2)  # As `held_out` chooses them.
    table = held.to_frame([RANKED_BY]).drop(columns="correct").set_axis(places)
    table["why"] = reasons(held.scores, held.X, _trained_on(ensemble))
    first = np.argsort(-table[RANKED_BY].to_numpy(), kind="stable")[:MOST_LISTED]
    return UncertainRows(table.iloc[first], source.numbers(held.X)[first], len(table))
