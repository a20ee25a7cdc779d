"""`fit_regression`: an ensemble for a measured target, and intervals that hold their level."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Rows
from uncertainty.data import Dataset, Source
from uncertainty.data.inputs import Inputs
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, model_seed, random_stream
from uncertainty.data.slices import line_of
from uncertainty.data.table_cache import kept_with_table
from uncertainty.data.true_curves import TrueCurve
from uncertainty.ensemble.regression.fitting import Measured, fit_members, require_regressor
from uncertainty.ensemble.regression.members import RegressionScores, Regressors
from uncertainty.ensemble.resampling import DEFAULT_SIZE
from uncertainty.errors import InputError, one_of, share, whole_number
from uncertainty.evaluation.conformal.p_values import missed_ranks
from uncertainty.models.inputs import choose_inputs

METHODS = {"gaussian": "Gaussian", "absolute": "Conformal", "normalized": "Conformal, scaled"}
CALIBRATION_SHARE, CURVE_CALIBRATION = 0.25, 1000
FEWEST_ROWS = 8


def conformal_quantile(scores: Floats, alpha: float) -> float:
    """The ⌈(n + 1)(1 − α)⌉-th smallest, or infinity if there are too few."""
    missed = int(missed_ranks(len(scores), np.array(alpha)))
    return float(np.concatenate([[0], np.sort(scores), [np.inf]])[len(scores) + 1 - missed])


@dataclass(frozen=True, eq=False)
class Regression:
    """A fitted ensemble of regressors. `fit_regression` makes one.

    Attributes
    ----------
    notes
        What was guessed, chosen or adjusted, a sentence each.
    """

    source: Measured
    regressors: Regressors
    training: LabeledRows
    calibration: LabeledRows
    seeds: Sequence[int]
    notes: Sequence[str]

    @property
    def sample(self) -> tuple[Rows, Floats]:
        """``(X, y)``, the one training sample. With fresh draws, it is the first member's."""
        return self.training.X, self.training.y

    def scores(self, X: ArrayLike) -> RegressionScores:
        """The prediction and the two variances at each row. A frame is matched by name."""
        return self.regressors.scores(X)

    def curves(self, X: ArrayLike) -> Floats:
        """Each member's mean, (members, points)."""
        return self.regressors.curves(X, self.seeds)

    def interval(self, X: ArrayLike, alpha: float = 0.1, method: str = "normalized") -> Floats:
        """Lower and upper ends, (points, 2), that miss a new y with the chance ``alpha``.

        ``"normalized"`` and ``"absolute"`` are split conformal, and keep that promise on average
        over rows like the calibration rows. The first scales with the total spread, and the second
        has one width. With too few of those rows, the ends are infinite. ``"gaussian"`` trusts the
        total variance, and promises nothing.
        """
        return self.interval_of(self.scores(X), alpha, method)

    def interval_of(self, scores: RegressionScores, alpha: float, method: str) -> Floats:
        alpha, method = share("alpha", alpha), one_of("method", method, tuple(METHODS))
        factor = -ndtri(alpha / 2)
        if method != "gaussian":
            factor = conformal_quantile(self._misses[method], alpha)
        return np.asarray(
            scores.mean[:, None] + np.outer(self._unit(scores, method), [-factor, factor])
        )

    def _unit(self, scores: RegressionScores, method: str) -> Floats:
        if method == "absolute":
            return np.ones(len(scores.mean))
        return np.sqrt(np.maximum(scores.total_variance, 1e-24 * (self.training.y.var() or 1)))

    @cached_property
    def _calibration_scores(self) -> RegressionScores:
        return self.scores(self.calibration.X)

    @cached_property
    def _misses(self) -> dict[str, Floats]:
        """Of about one row from each group or stretch of time, as the guarantee needs."""
        scores, splitter = self._calibration_scores, self.calibration.splitter
        misses = abs(self.calibration.y - scores.mean)
        kept = splitter.thinned(splitter.step(rankdata(misses)))
        return {one: (misses / self._unit(scores, one))[kept] for one in ("absolute", "normalized")}

    @property
    def n_calibration(self) -> int:
        """How many rows, groups or stretches of time the conformal intervals rest on."""
        return len(self._misses["absolute"])

    @cached_property
    def tested(self) -> tuple[LabeledRows, RegressionScores]:
        if isinstance(self.source, TrueCurve):
            return (rows := self.source.test_rows()), self.scores(rows.X)
        return self.calibration, self._calibration_scores

    def held_out(self) -> pd.DataFrame:
        """``y`` and the scores of a curve's test points, or of a table's calibration rows."""
        rows, scores = self.tested
        frame = pd.DataFrame({"y": rows.y}).join(scores.to_frame())
        return frame if rows.index is None else frame.set_axis(rows.index)

    def along(self, feature: str | int | None = None, alpha: float = 0.1) -> pd.DataFrame:
        """The scores, and each method's ``lower`` and ``upper`` end, at 101 values of a feature.

        By default that is the first number. The others are held at their median or commonest value.
        """
        line = line_of(cast(Source, self.source), feature)
        scores = self.scores(line.points(line.places))
        frame = pd.DataFrame({"x": line.places}).join(scores.to_frame())
        for method in METHODS:
            frame[[f"lower.{method}", f"upper.{method}"]] = self.interval_of(scores, alpha, method)
        return frame


@kept_with_table(2)  # A page asks at every stop.
def divided(table: Dataset, seed: int) -> tuple[Dataset, LabeledRows]:
    """A table to train on, and the rows that are set aside to calibrate."""
    size = min(CALIBRATION_SHARE, N_HELD_OUT / len(table))
    is_aside = table.splitter.aside(size, random_stream(seed, Stream.CALIBRATION))
    if len(table) < FEWEST_ROWS or not is_aside.any():
        raise InputError(
            "The table has too few rows or groups to fit and calibrate on different ones: add some."
        )
    return table.of_rows(np.flatnonzero(~is_aside)), table.take(np.flatnonzero(is_aside))


def fit_regression(
    source: Measured,
    regressor: BaseEstimator,
    *,
    n_train: int | None = None,
    n_members: int = 25,
    resampling: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    standardize: bool | None = None,
) -> Regression:
    """Fit ``regressor`` ``n_members`` times, from one sample, and calibrate its intervals.

    A table sets aside a quarter of its rows for that, up to 2,000, with whole groups or the latest
    rows. A curve draws 1,000 more points.

    Parameters
    ----------
    source
        A curve from `load_curve`, or a `Dataset` with ``task="regression"``.
    regressor
        Any scikit-learn regressor. Unless it is a `NetworkRegressor` or our
        `GaussianProcessRegressor`, the noise is learned from its misses on left-out rows.
    n_train
        By default 250 for a curve, and for a table all rows that are not set aside.
    resampling
        ``"bootstrap"``, ``"same"`` for networks, or ``"fresh"`` for a curve, as in `fit_ensemble`.
        The Gaussian process has only ``"posterior"``.
    seed, n_jobs, standardize
        As in `fit_ensemble`.

    Returns
    -------
    Regression
        The fitted members, which give scores and intervals.

    Examples
    --------
    >>> import uncertainty as um
    >>> fit = um.fit_regression(um.load_curve("gap"), um.GaussianProcessRegressor())
    >>> among_points, in_gap = fit.scores([[1], [5]]).epistemic_variance
    >>> bool(in_gap > 10 * among_points), fit.interval([[1], [5]]).shape
    (True, (2, 2))
    """
    if getattr(source, "task", "") != "regression":
        raise InputError(
            'source must be a curve from load_curve, or a Dataset with task="regression".'
        )
    require_regressor(regressor)
    seed, count = whole_number("seed", seed, least=0), whole_number("n_members", n_members, least=2)
    inputs, notes = choose_inputs(cast(Source, source), regressor, standardize)
    if table := inputs.source.dataset:
        training, aside = divided(table, seed)
        calibration, inputs = inputs.given(aside), Inputs(training, inputs.form)
    else:
        calibration = cast(TrueCurve, source).new_rows(CURVE_CALIBRATION, seed, Stream.CALIBRATION)
    most = cast(Source, inputs.source).n_rows
    n = (most or DEFAULT_SIZE) if n_train is None else whole_number("n_train", n_train, least=2)
    if most and n > most:
        raise InputError(f"n_train is {n}, but only {most} rows are left after calibration.")
    regressors, sample, chosen = fit_members(inputs, regressor, n, count, resampling, seed, n_jobs)
    seeds = [model_seed(seed, member) for member in range(count)]
    notes = [*source.notes, *notes, *chosen.notes]
    return Regression(source, regressors, sample, calibration, seeds, notes)
