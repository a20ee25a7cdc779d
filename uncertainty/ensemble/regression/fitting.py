"""Fit an ensemble of regressors to one sample, with the classifiers' ways to get members."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

from uncertainty.arrays import Floats, Rows
from uncertainty.data import Dataset, Source
from uncertainty.data.frames import take_rows
from uncertainty.data.inputs import Inputs
from uncertainty.data.rows import LabeledRows
from uncertainty.data.sampling import model_seed
from uncertainty.data.true_curves import TrueCurve
from uncertainty.ensemble.regression.members import Regressors
from uncertainty.ensemble.resampling import RESAMPLINGS
from uncertainty.errors import InputError, one_of
from uncertainty.limits import FLOAT, Work
from uncertainty.models.inputs import explaining_refusals
from uncertainty.models.members import Chosen
from uncertainty.models.regressors.base import Regressed, fit_regressors
from uncertainty.parallel import map_batches, one_blas_thread

Measured = TrueCurve | Dataset
BATCH_VALUES = 2_000_000


class FittedRegressors(NamedTuple):
    regressors: Regressors
    sample: LabeledRows
    chosen: Chosen


def require_regressor(regressor: BaseEstimator) -> None:
    is_estimator = not isinstance(regressor, type) and hasattr(regressor, "get_params")
    if not (is_estimator and hasattr(regressor, "predict")) or (
        hasattr(regressor, "__sklearn_tags__") and is_classifier(regressor)
    ):
        raise InputError(
            "regressor must be a scikit-learn regressor, such as PolynomialRegressor(), not "
            f"{regressor!r}."
        )


def ways_for(source: Measured, regressor: BaseEstimator) -> tuple[str, ...]:
    """The ways to get members. The first is the default."""
    if getattr(regressor, "is_second_order", False):
        return ("posterior",)
    return ("bootstrap", "same", *["fresh"] * (not source.dataset))


def choose_regressor(inputs: Inputs, regressor: BaseEstimator, n: int, seed: int) -> Chosen:
    """The regressor itself, unless it is one that picks another from the sample."""
    if not hasattr(regressor, "choose"):
        return Chosen(regressor)
    rows = cast(Source, inputs.source).draw(n, seed)
    with one_blas_thread():
        X = inputs.training_points(rows.X, rows.codes)
        return cast(Chosen, regressor.choose(X, rows.y, rows.splitter, seed))


def fit_members(
    inputs: Inputs,
    regressor: BaseEstimator,
    n: int,
    count: int,
    resampling: str | None,
    seed: int,
    n_jobs: int | None,
) -> FittedRegressors:
    source = cast(Measured, inputs.source)
    chosen = choose_regressor(inputs, clone(regressor), n, seed)
    ways = ways_for(source, chosen.classifier)
    way = ways[0] if resampling is None else one_of("resampling", resampling, ways)
    Work(memory=FLOAT * n * (4 * count + 4 * inputs.width)).require(
        f"Fitting {count:,} members to {n:,} rows", "use fewer rows or members"
    )
    draws = RESAMPLINGS[way](cast(Source, source), n, seed, form=inputs.form)
    sample, count = draws.sample, 1 if way == "posterior" else count
    X = inputs.training_points(sample.X, sample.codes)

    def training_sets(members: Sequence[int]) -> list[tuple[Rows, Floats]]:
        if isinstance(source, TrueCurve) and way == "fresh":
            return [(rows.X, rows.y) for rows in (source.draw(n, seed, k) for k in members)]
        picks = draws.weights_of(sample, members).picks
        return [(take_rows(X, own), sample.y[own]) for own in picks]

    def fit(members: Sequence[int]) -> Sequence[Regressed]:
        seeds = [model_seed(seed, member) for member in members]
        return fit_regressors(chosen.classifier, training_sets(members), seeds)

    at_once = max(1, BATCH_VALUES // (n * inputs.width))
    with explaining_refusals(inputs):
        batches = map_batches(fit, range(count), n_jobs, tiny=False, largest_batch=at_once)
    # Fresh members but the first have not seen its sample.
    is_out = np.arange(count)[:, None] > 0 if way == "fresh" else draws.left_out(count)
    regressors = Regressors([one for batch in batches for one in batch], inputs)
    with one_blas_thread():
        regressors = regressors.with_noise(sample, np.broadcast_to(is_out, (count, n)))
    return FittedRegressors(regressors, sample, chosen)
