"""How well each measure of uncertainty does its job, as one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from uncertainty.arrays import Bools, Floats
from uncertainty.data import Scenario
from uncertainty.data.grid import Grid
from uncertainty.ensemble import Ensemble, HeldOut, Scores
from uncertainty.errors import InputError
from uncertainty.evaluation.agreement import rank_correlation
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.curves import area_under_risk
from uncertainty.measures.probabilities import entropy

MOST_FAR_POINTS = 64  # Compare asks at every stop, and a KDE is slow far from its points.


@dataclass(frozen=True)
class Evidence:
    """What measures are judged by at the held-out points, without the members' bulky answers.

    ``doubts`` are the measures with the sign under which higher is more uncertain. ``targets``
    hold what each kind of measure estimates, if the truth is known.
    """

    doubts: dict[str, Floats]
    correct: Bools
    is_known: Bools
    targets: dict[str, Floats]

    def aurc(self, id_: str) -> float:
        return area_under_risk(self.doubts[id_], self.correct)

    def error_auroc(self, id_: str) -> float:
        return _auroc(self.doubts[id_], ~self.correct)

    def truth_correlation(self, id_: str) -> float:
        """The truth says nothing about a class that occurs only at test time."""
        if (target := self.targets.get(MEASURES[id_].kind)) is None:
            return np.nan
        return rank_correlation(self.doubts[id_][self.is_known], target[self.is_known])

    def unfamiliar_aurocs(
        self, ensemble: Ensemble, ids: Iterable[str], rows: ArrayLike | None = None
    ) -> dict[str, float]:
        """For each of ``ids`` that exists. There are none without unfamiliar rows."""
        ids, truth = [id_ for id_ in ids if id_ in self.doubts], ensemble.source.truth
        if rows is None and truth and not truth.unseen:
            rows = _far_points(truth)
        strange = {}
        if rows is not None and np.shape(rows)[0]:
            strange = _doubts(ensemble.scores(rows), ids)
        elif rows is None and truth and not self.is_known.all():
            strange = {id_: self.doubts[id_][~self.is_known] for id_ in ids}
        return {
            id_: _auroc(
                np.append(self.doubts[id_][self.is_known], one),
                np.repeat([False, True], [self.is_known.sum(), len(one)]),
            )
            for id_, one in strange.items()
        }


def evidence_of(ensemble: Ensemble, held: HeldOut, ids: Iterable[str]) -> Evidence:
    """On those of the measures ``ids`` that exist."""
    said, known, targets = held.scores.predictions, held.scores.background, {}
    if ensemble.source.truth:
        targets = {
            "aleatoric": entropy(known.truth),
            "epistemic": MEASURES["excess_loss"].function(said, known),
        }
    is_known = np.isin(held.y, ensemble.classes)
    return Evidence(_doubts(held.scores, ids), held.correct, is_known, targets)


def measure_scores(held: HeldOut, ids: Iterable[str]) -> pd.DataFrame:
    """The scorecard's columns that need only labels."""
    correct = held.correct
    return _by_labels(Evidence(_doubts(held.scores, ids), correct, np.ones_like(correct), {}))


def _by_labels(evidence: Evidence) -> pd.DataFrame:
    rows = {id_: (evidence.aurc(id_), evidence.error_auroc(id_)) for id_ in evidence.doubts}
    return pd.DataFrame(
        rows.values(), pd.Index(list(rows), name="measure"), ["aurc", "error_auroc"]
    )


def scorecard(ensemble: Ensemble | HeldOut, *, unfamiliar: ArrayLike | None = None) -> pd.DataFrame:
    """Judge every measure of an ensemble on its held-out points.

    Parameters
    ----------
    ensemble
        Or what `from_predictions` gives, which has ``aurc`` and ``error_auroc`` only.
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
        with ``excess_loss`` for an epistemic one.

    Examples
    --------
    >>> import uncertainty as um
    >>> ensemble = um.fit_ensemble(um.load_dataset("iris"), um.GaussianClassifier())
    >>> um.scorecard(ensemble).columns.tolist()
    ['aurc', 'error_auroc']
    """
    if isinstance(ensemble, HeldOut):
        if unfamiliar is not None:
            raise InputError("Only an Ensemble can be asked about unfamiliar rows: leave them out.")
        return measure_scores(ensemble, ensemble.scores)
    if not isinstance(ensemble, Ensemble):
        raise InputError(
            "scorecard takes an Ensemble or its predictions: see fit_ensemble, as_ensemble and "
            "from_predictions."
        )
    held = ensemble.held_out()
    evidence = evidence_of(ensemble, held, ids := list(held.scores))
    columns = _by_labels(evidence)
    if aurocs := evidence.unfamiliar_aurocs(ensemble, ids, unfamiliar):
        columns["unfamiliar_auroc"] = pd.Series(aurocs)
    if evidence.targets:
        columns["truth_correlation"] = [evidence.truth_correlation(id_) for id_ in ids]
    return columns


def _doubts(scores: Scores, ids: Iterable[str]) -> dict[str, Floats]:
    return {id_: MEASURES[id_].as_doubt(one) for id_, one in scores.available(ids).items()}


def _auroc(doubt: Floats, positive: Bools) -> float:
    """Compare asks at every stop, where scikit-learn's checks would take longer than the sums."""
    if not 0 < positive.mean() < 1:
        return np.nan
    levels = np.unique(doubt, return_inverse=True)[1]
    ups, downs = np.bincount(levels, positive), np.bincount(levels, ~positive)
    return float(ups @ (downs.cumsum() - downs / 2) / (ups.sum() * downs.sum()))


@lru_cache(maxsize=16)
def _far_points(scenario: Scenario) -> Floats:
    """Some cells, all over the wide view, that lie far from every class."""
    wide = scenario.window.widened()
    points = Grid(wide.x, wide.y, (45, 45)).points
    far = points[scenario.is_far(points)]
    return far[np.linspace(0, len(far) - 1, min(len(far), MOST_FAR_POINTS)).astype(np.intp)]
