"""How well each measure of uncertainty does its job, as one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from uncertainty.arrays import Bools, Floats
from uncertainty.data import Scenario
from uncertainty.ensemble import Ensemble, HeldOut, Scores
from uncertainty.ensemble.catalog import MEASURES
from uncertainty.errors import InputError
from uncertainty.grid import Grid
from uncertainty.measures.probabilities import entropy
from uncertainty.rejection import area_under_risk


def scorecard(ensemble: Ensemble, *, unfamiliar: ArrayLike | None = None) -> pd.DataFrame:
    """Judge every measure of an ensemble on its held-out points.

    Parameters
    ----------
    unfamiliar
        Rows that ought to look uncertain, such as those of a class that was kept out of training.
        For a scenario, the default is its test-only class, or else points far from all clusters.

    Returns
    -------
    DataFrame
        A row for each measure's id, with high values of each taken as uncertain.

        ``aurc`` is the area under the risk curve, and lower is better. ``error_auroc`` says how
        well the measure ranks wrong answers above right ones, and ``unfamiliar_auroc`` unfamiliar
        rows above held-out ones: 1 is perfect, and 0.5 is chance. For a scenario,
        ``truth_correlation`` is Spearman's, with the true entropy for an aleatoric measure and
        with the members' squared distance from the truth for an epistemic one.

    Examples
    --------
    >>> import uncertainty as um
    >>> ensemble = um.fit_ensemble(um.load_dataset("iris"), um.GaussianClassifier())
    >>> um.scorecard(ensemble).columns.tolist()
    ['aurc', 'error_auroc']
    """
    if not isinstance(ensemble, Ensemble):
        raise InputError("scorecard takes an Ensemble: see fit_ensemble and as_ensemble.")
    held = ensemble.held_out()
    evidence = evidence_of(ensemble, held, ids := list(held.scores))
    columns = {
        "aurc": {id_: evidence.aurc(id_) for id_ in ids},
        "error_auroc": {id_: evidence.error_auroc(id_) for id_ in ids},
    }
    if aurocs := evidence.unfamiliar_aurocs(ensemble, ids, unfamiliar):
        columns["unfamiliar_auroc"] = aurocs
    if evidence.targets:
        columns["truth_correlation"] = {id_: evidence.truth_correlation(id_) for id_ in ids}
    return pd.DataFrame(columns).rename_axis("measure")


def _doubts(scores: Scores, ids: Iterable[str]) -> dict[str, Floats]:
    return {id_: MEASURES[id_].as_doubt(one) for id_, one in scores.available(ids).items()}


def _auroc(doubt: Floats, positive: Floats) -> float:
    """``positive`` may be a share, such as that of the members who are wrong.

    Compare asks at every stop, where scikit-learn's checks would take longer than the sums.
    """
    if not 0 < positive.mean() < 1:
        return np.nan
    levels = np.unique(doubt, return_inverse=True)[1]
    ups, downs = np.bincount(levels, positive), np.bincount(levels, 1 - positive)
    return float(ups @ (downs.cumsum() - downs / 2) / (ups.sum() * downs.sum()))


@lru_cache(maxsize=16)
def _far_points(scenario: Scenario) -> Floats:
    """Some cells, all over the wide view, that lie over `FAR_SPREADS` from every cluster."""
    wide = scenario.window.widened()
    points = Grid(wide.x, wide.y, (45, 45)).points
    return points[scenario.is_far(points)]
