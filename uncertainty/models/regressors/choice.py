"""Choose among a few kinds of regressor by cross-validation."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import RidgeCV

from uncertainty.arrays import Floats
from uncertainty.data.sampling import model_seed
from uncertainty.data.splitter import Splitter
from uncertainty.models.auto import trial_parts
from uncertainty.models.boosting import boosting
from uncertainty.models.members import Chosen
from uncertainty.models.regressors.base import OwnRegressor, Regressed, fit_regressors
from uncertainty.models.regressors.process import MOST_INDUCING, GaussianProcessRegressor

TREES = 4  # In one member. The ensemble is the forest.


def ridge() -> BaseEstimator:
    return RidgeCV(np.geomspace(0.01, 1000, 6).tolist())


def forest(leaf: float = 3) -> BaseEstimator:
    """``leaf`` is the least number of rows in a leaf, or their share."""
    return RandomForestRegressor(TREES, min_samples_leaf=leaf, max_features=0.6)


def boosted(rounds: int = 60) -> BaseEstimator:
    names = (
        "learning_rate max_iter max_leaf_nodes min_samples_leaf l2_regularization early_stopping"
    )
    shared = boosting(rounds).get_params()
    return HistGradientBoostingRegressor(**{name: shared[name] for name in names.split()})


def _candidates(n: int) -> Iterator[tuple[str, BaseEstimator, int]]:
    """Each with the number of members that stand for its ensemble in a trial."""
    yield "ridge regression", ridge(), 1
    if n <= MOST_INDUCING:
        yield "Gaussian process", GaussianProcessRegressor(), 1
    yield "random forest", forest(), 4
    yield "gradient boosting", boosted(), 1


class AutoRegressor(OwnRegressor):
    """Of ridge regression, a Gaussian process, a forest and boosting, the one that misses least."""

    def fit_amounts(self, X: Floats, y: Floats, seeds: Sequence[int]) -> list[Regressed]:
        fits: list[Regressed] = []
        for rows, amounts, seed in zip(X, y, seeds, strict=True):
            chosen = self.choose(rows, amounts, Splitter(np.zeros(len(rows), np.intp)), seed)
            fits += fit_regressors(chosen.classifier, [(rows, amounts)], [seed])
        return fits

    def choose(self, X: Floats, y: Floats, splitter: Splitter, seed: int) -> Chosen:
        rows, left_out = trial_parts(splitter, seed)
        if not left_out:
            return Chosen(ridge(), "ridge regression", ["With no row to hold out, it is ridge."])
        X, y, trials = X[rows], y[rows], []
        for title, regressor, count in _candidates(len(y)):
            misses, seeds = [], [model_seed(seed, member) for member in range(count)]
            for part in left_out:
                members = fit_regressors(regressor, [(X[~part], y[~part])] * count, seeds)
                misses.append(sum(one.estimate(X[part]).mean for one in members) / count - y[part])
            trials.append((float(np.sqrt(np.mean(np.hstack(misses) ** 2))), title, regressor))
        trials.sort(key=lambda trial: trial[0])
        best, *others = (f"{title} (typical miss {miss:.4g})" for miss, title, _ in trials)
        note = f"Cross-validation chose {best}. The others: {'; '.join(others)}."
        return Chosen(trials[0][2], trials[0][1], [note])
