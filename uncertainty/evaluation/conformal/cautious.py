"""A classifier that may answer "none of these" or "one of these"."""

from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from uncertainty.arrays import Bools, Floats, Labels
from uncertainty.data.columns import Tie, ties_in
from uncertainty.data.frames import is_documents, is_frame
from uncertainty.data.labels import encode_labels, label_array
from uncertainty.data.rows import LabeledRows
from uncertainty.errors import InputError, as_input_error, one_of, share
from uncertainty.evaluation.conformal.predictor import RULES, ClassScores, ConformalPredictor
from uncertainty.evaluation.conformal.set_model import SetModel, fit_and_calibrate
from uncertainty.evaluation.conformal.shift import ShiftTest
from uncertainty.models.base import checked_training_set
from uncertainty.models.scoring import notes_of

# What a row may hold is for the wrapped classifier to say: it may impute or encode.
ANY_VALUES = {"dtype": None, "ensure_all_finite": False}


def _is_for_pipeline(X: object) -> bool:
    """A frame and a list of texts stay as they are: an array would lose their names and types."""
    return is_frame(X) or is_documents(X)


@dataclass(eq=False, repr=False)
class CautiousClassifier(ClassifierMixin, BaseEstimator):
    """Prediction sets that miss the true class at a rate of at most α, on average over splits.

    A class's p-value is a point's rank among calibration points, and the set holds the classes
    with p > α. One fit serves every α.

    Parameters
    ----------
    classifier
        It may be a ``Pipeline``; all its steps see the fitting rows only.
    alpha
        The default level.
    conformity
        ``"density"`` ranks by f_k(x), so sets are empty far from the data. ``"probability"`` ranks
        by p(k|x), and takes any classifier with ``predict_proba``. ``"combined"`` spends a fifth of
        α on the first and the rest on the second, so sets are small among the data and empty far
        away. It lets distances to the fitting rows stand in for a density, if there is none.
        These three keep the rate for each class. ``"lac"``, ``"aps"`` and ``"raps"`` keep it only
        over all classes together, at the calibration points' shares, and need only probabilities.
        LAC's sets are the smallest, APS spreads its misses over easy and hard points, and RAPS is
        APS with a penalty on long sets.
    calibration_size
        The share of each class that `fit` sets aside. Use 0 if `calibrate` follows.

    Attributes
    ----------
    classifier_
        The fitted copy of ``classifier``.
    calibration_counts_, smallest_alpha_ : (classes,)
        n_k, and the level below which a class is in every set: 1/(n_k + 1), or for LAC, APS and
        RAPS 1/(Σ n_k + 1).

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.CautiousClassifier(um.GaussianClassifier()).fit(X, y).predict_set([[50, 50]])
    array([[False, False]])
    """

    classifier: BaseEstimator
    _: KW_ONLY
    alpha: float = 0.1
    conformity: str = "density"
    calibration_size: float = 0.5
    random_state: int | np.random.RandomState | None = 0

    def fit(self, X: ArrayLike, y: ArrayLike, groups: Tie = None, time: Tie = None) -> Self:
        """Split each class at random, fit on one part and calibrate on the other.

        ``groups`` and ``time`` are as in `Dataset`, and are guessed for a data frame.
        """
        share("alpha", self.alpha)
        if _is_for_pipeline(X):
            rows = self._rows(X, reset=True)
            labels = checked_training_set(clone(self), np.zeros((len(rows), 1)), y)[1]
        else:
            rows, labels = checked_training_set(self, X, y, **ANY_VALUES)
        _, codes = encode_labels(labels)
        ties = ties_in(rows, codes, groups, time)
        with as_input_error():
            rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
            labeled = LabeledRows(rows, labels, codes, groups=ties.groups, time=ties.time)
            fitting, aside = labeled.set_aside(self.calibration_size, rng)
            self._adopt(*fit_and_calibrate(self.classifier, None, fitting, aside, self.conformity))
        self.notes_ += ties.notes
        return self

    def calibrate(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Replace the calibration points by these rows, which no fitted step may have seen.

        Without an earlier `fit`, ``classifier`` must be fitted already, and a copy of it is used.
        """
        share("alpha", self.alpha)
        if is_first := not self.__sklearn_is_fitted__():
            check_is_fitted(self.classifier)
        model = SetModel(deepcopy(self.classifier)) if is_first else self._model
        model = model.ranking_by(self.conformity)
        rows, labels = self._rows(X, reset=is_first), label_array(y)
        if labels.shape != (len(rows),):
            raise InputError(f"y needs a label for each of {len(rows)} rows, not {labels.shape}.")
        return self._adopt(model, model.calibration(rows, labels, self.conformity))

    def _adopt(self, scoring: SetModel, calibration: ConformalPredictor) -> Self:
        model = scoring.model
        self.classifier_, self.classes_ = model, model.classes_
        self._model, self._calibration = scoring, calibration
        self.calibration_counts_ = calibration.counts
        self.smallest_alpha_ = 1 / (calibration.ranked_among + 1)
        self.notes_ = notes_of(model) + calibration.notes(self.classes_.tolist(), self.alpha)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classifier_")

    def _rows(self, X: ArrayLike, *, reset: bool = False) -> Any:
        with as_input_error():
            skip = _is_for_pipeline(X)
            return validate_data(self, X, reset=reset, skip_check_array=skip, **ANY_VALUES)

    def _scores(self, X: ArrayLike) -> ClassScores:
        check_is_fitted(self)
        return self._model.scores(self._rows(X))

    def _level(self, alpha: float | None) -> float:
        return share("alpha", self.alpha if alpha is None else alpha)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The wrapped classifier's p(k|x), (points, classes)."""
        return self._scores(X).probabilities

    def predict(self, X: ArrayLike) -> Labels:
        """The wrapped classifier's class. It never abstains: see `predict_set` and `rejects`."""
        probabilities = self.predict_proba(X)
        return np.asarray(self.classes_[self._model.predicted(probabilities)])

    def p_values(self, X: ArrayLike) -> Floats:
        """Each class's p-value, (points, classes)."""
        scores = self._scores(X)
        return self._calibration.p_values(scores)

    def predict_set(self, X: ArrayLike, alpha: float | None = None) -> Bools:
        """Which classes are in each point's set, (points, classes)."""
        return self.p_values(X) > self._level(alpha)

    def rejects(
        self,
        X: ArrayLike,
        alpha: float | None = None,
        *,
        rule: str = "density",
        measure: str = "entropy",
    ) -> Bools:
        """Which points to leave unanswered.

        The ``"density"`` rule rejects empty sets. The ``"aleatoric"`` rule rejects where
        ``measure``, ``"entropy"`` or ``"rescaled_error"``, exceeds its 1 − α quantile on the
        calibration points. ``"both"`` rejects what either does, so up to 2α of the points.
        """
        scores, level = self._scores(X), self._level(alpha)
        probabilities = scores.probabilities
        rejected = np.zeros(len(probabilities), bool)
        if one_of("rule", rule, RULES) != "aleatoric":
            rejected |= self._calibration.p_values(scores).max(axis=1) <= level
        if rule != "density":
            rejected |= self._calibration.aleatoric_p_values(probabilities, measure) <= level
        return rejected

    def detect_shift(self, X: ArrayLike) -> ShiftTest:
        """Test, without labels, whether ``X`` has more unfamiliar points than chance explains.

        With LAC, APS and RAPS it is still class-wise: by density, or else by probability.
        """
        scores = self._scores(X)
        return self._calibration.shift(self._calibration.tally(scores))
