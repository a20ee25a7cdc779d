"""What becomes of one fitted ensemble as a scenario's test points drift away."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from uncertainty.arrays import Floats, finite_array
from uncertainty.data import Scenario
from uncertainty.ensemble import Ensemble, Scores
from uncertainty.errors import InputError, share
from uncertainty.evaluation.calibration.scores import calibration_error
from uncertainty.evaluation.conformal.p_values import p_values
from uncertainty.evaluation.conformal.predictor import ClassScores, ConformalPredictor
from uncertainty.evaluation.conformal.set_model import NEIGHBOR
from uncertainty.evaluation.conformal.shift import ShiftTest
from uncertainty.measures.catalog import MEASURES, ONE_OF_EACH_KIND
from uncertainty.models.base import member_of
from uncertainty.models.density import KNNDensity
from uncertainty.models.generative import GenerativeClassifier

AMOUNTS = tuple(step / 10 for step in range(11))
ALPHA = 0.1
CALIBRATION_POINTS = 2000


def _scenario_of(ensemble: Ensemble) -> Scenario:
    if not isinstance(ensemble, Ensemble) or not (scenario := ensemble.source.truth):
        raise InputError("Only a scenario's test points can be shifted: fit an ensemble to one.")
    return scenario


def under_shift(ensemble: Ensemble, amount: float) -> Ensemble:
    """The same members, with the test points and the truth of the shifted scenario."""
    moved = _scenario_of(ensemble).shifted(amount)
    return replace(ensemble, draws=replace(ensemble.draws, source=moved))


def alarm_numbers(test: ShiftTest) -> dict[str, float]:
    return {"unlike": test.rejection_rate, "limit": test.limit, "alarm": float(test.alarm)}


class Monitor:
    """An ensemble's sets, alarm and thresholds, from calibration points that have not moved."""

    def __init__(
        self, ensemble: Ensemble, prior: float, measures: Iterable[str] | None, alpha: float = ALPHA
    ) -> None:
        self._ensemble, self._prior = under_shift(ensemble, 0), prior
        self._alpha, draws = share("alpha", alpha), self._ensemble.draws
        rows = _scenario_of(ensemble).held_back(CALIBRATION_POINTS, draws.seed)[0]
        scores = self._ensemble.scores(rows.X, dirichlet_prior=prior)
        self._usual = scores.available(ONE_OF_EACH_KIND if measures is None else measures)
        self._neighbors = None
        if not scores.predictions.has_counts:
            knn = GenerativeClassifier(KNNDensity(NEIGHBOR))
            self._neighbors = member_of(knn.fit(*draws.whole_sample))
        self._sets = ConformalPredictor(self._class_scores(scores, rows.X), rows.codes, "combined")
        # The alarm asks only whether points are unfamiliar, so it gives density the whole level.
        self._alarm = replace(self._sets, conformity="density")

    def _class_scores(self, scores: Scores, X: Floats) -> ClassScores:
        said = scores.predictions
        if self._neighbors:
            return ClassScores(said.log_mean.T, self._neighbors.log_density(X))
        return ClassScores(said.log_mean.T, logsumexp(said.log_joint, axis=0))

    def at(self, amount: float) -> dict[str, float]:
        """A row of `shift_study`."""
        moved = under_shift(self._ensemble, amount)
        test = moved.source.test_rows()
        scores = moved.scores(test.X, dirichlet_prior=self._prior)
        asked, known = self._class_scores(scores, test.X), test.codes >= 0
        own_p = self._sets.p_values(asked)[known, test.codes[known]]
        numbers = {
            "accuracy": float((scores.predicted_codes == test.codes).mean()),
            "calibration_error": calibration_error(scores.probabilities, test.codes),
            "coverage": float((own_p > self._alpha).mean()),
            **alarm_numbers(self._alarm.shift(self._alarm.tally(asked))),
        }
        for id_, values in scores.available(self._usual).items():
            usual, now = (-MEASURES[id_].as_doubt(one) for one in (self._usual[id_], values))
            flagged = p_values([usual], now[:, None]) <= self._alpha
            numbers |= {id_: float(values.mean()), f"flagged_{id_}": float(flagged.mean())}
        return numbers


def shift_study(
    ensemble: Ensemble,
    amounts: ArrayLike = AMOUNTS,
    *,
    alpha: float = ALPHA,
    measures: Iterable[str] | None = None,
    dirichlet_prior: float = 1.0,
) -> pd.DataFrame:
    """Test an ensemble on its scenario's points as they drift away, without fitting it again.

    Sets, the alarm and each measure's threshold come from 2,000 calibration points that stay.

    Parameters
    ----------
    amounts
        As in `Scenario.shifted`.
    alpha
        The share of each class that the sets may miss, and of unmoved points that a measure flags.
    measures
        Their ids, by default one of each kind. Those that the ensemble lacks are left out.

    Returns
    -------
    DataFrame
        A row for each amount, with the ``accuracy``, the expected ``calibration_error``, and the
        ``coverage`` of the known classes by combined sets. ``alarm`` is 1 if the share of points
        that are ``unlike`` every class exceeds its ``limit``. Each measure has its mean under its
        id, and under ``flagged_ID`` the share of points above its threshold.

    Examples
    --------
    >>> import uncertainty as um
    >>> ensemble = um.fit_ensemble(um.load_scenario("two-blobs"), um.GaussianClassifier())
    >>> um.shift_study(ensemble, [0, 1])["alarm"].tolist()
    [0.0, 1.0]
    """
    places = finite_array("amounts", amounts)
    if places.ndim != 1 or not places.size:
        raise InputError("amounts must be a list of one or more numbers.")
    monitor = Monitor(ensemble, dirichlet_prior, measures, alpha)
    return pd.DataFrame(map(monitor.at, places.tolist()), pd.Index(places, name="shift"))
