"""How well each measure of uncertainty does its job, as one table."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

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
    held, truth = ensemble.held_out(), ensemble.source.truth
    doubts, is_known = _doubts(held.scores), np.isin(held.y, ensemble.classes)
    columns = {
        "aurc": {id_: area_under_risk(one, held.correct) for id_, one in doubts.items()},
        "error_auroc": {id_: _auroc(one, 1 - held.correct) for id_, one in doubts.items()},
    }
    if unfamiliar is None and truth:
        unfamiliar = held.X[~is_known] if truth.unseen else _far_points(truth)
    if unfamiliar is not None and (count := np.shape(unfamiliar)[0]):
        is_new = np.repeat([0.0, 1.0], [is_known.sum(), count])
        columns["unfamiliar_auroc"] = {
            id_: _auroc(np.append(doubts[id_][is_known], one), is_new)
            for id_, one in _doubts(ensemble.scores(unfamiliar)).items()
        }
    if truth:
        columns["truth_correlation"] = _correlations(held, doubts, is_known)
    return pd.DataFrame(columns).rename_axis("measure")


def _doubts(scores: Scores) -> dict[str, Floats]:
    return {id_: MEASURES[id_].as_doubt(one) for id_, one in scores.available(scores).items()}


def _auroc(doubt: Floats, positive: Floats) -> float:
    """``positive`` may be a share, such as that of the members who are wrong."""
    if not 0 < positive.mean() < 1:
        return np.nan
    both, weights = np.repeat([1, 0], len(doubt)), np.append(positive, 1 - positive)
    return float(roc_auc_score(both, np.tile(doubt, 2), sample_weight=weights))


def _correlations(held: HeldOut, doubts: dict[str, Floats], is_known: Bools) -> dict[str, float]:
    """The truth says nothing about a class that occurs only at test time."""
    said = held.scores.predictions
    excess_loss = ((said.p - said.truth) ** 2).sum(axis=2).mean(axis=0)
    targets = {"aleatoric": entropy(said.truth)[is_known], "epistemic": excess_loss[is_known]}

    def correlation(doubt: Floats, target: Floats | None) -> float:
        if target is None or np.ptp(doubt) == 0 or np.ptp(target) == 0:
            return np.nan
        return float(spearmanr(doubt, target).statistic)

    return {
        i: correlation(one[is_known], targets.get(MEASURES[i].kind)) for i, one in doubts.items()
    }


def _far_points(scenario: Scenario) -> Floats:
    """Those cells of the wide view that lie far from every class."""
    wide = scenario.window.widened()
    points = Grid(wide.x, wide.y, (45, 45)).points
    return points[scenario.is_far(points)]
