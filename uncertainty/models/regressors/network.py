"""A network with two outputs: the mean of y, and the logarithm of its variance."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.models.networks import training
from uncertainty.models.networks.base import N_STEPS, Trained
from uncertainty.models.networks.body import Array, Body, Singles
from uncertainty.models.networks.members import FittedNetwork
from uncertainty.models.regressors.base import Estimate, OwnRegressor, Regressed, standard_units

FEWEST_ROWS_WITHOUT_STOPPING = 200  # It would run through fewer, and take them to have no noise.
LOG_VARIANCES = -12.0, 5.0  # In units of y's own variance.


def gaussian_slopes(outputs: Array, targets: Array) -> Array:
    """Of −ln N(y; μ, σ²), each point weighted by σ, or noisy ones would hardly move the mean."""
    misses, spreads = outputs[:, :1] - targets, np.exp(outputs[:, 1:].clip(*LOG_VARIANCES) / 2)
    return np.concatenate([misses / spreads, (spreads - misses**2 / spreads) / 2], axis=1)


class GaussianObjective(training.Objective):
    def _slopes(self, logits: Singles, targets: Array) -> Singles:
        return gaussian_slopes(logits, targets)


@dataclass(frozen=True, eq=False)
class MeanAndVariance(Regressed):
    network: FittedNetwork
    level: float
    unit: float

    def estimate(self, X: Floats) -> Estimate:
        mean, log_variance = self.network.log_joint(X)
        noise = self.unit**2 * np.exp(log_variance.clip(*LOG_VARIANCES))
        return Estimate(self.level + self.unit * mean, noise)


@dataclass(eq=False, repr=False)
class NetworkRegressor(Trained[Regressed], OwnRegressor):
    """A network that learns the mean and the noise at each point (Nix and Weigend 1994).

    Parameters
    ----------
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> x = np.linspace(0, 1, 50)
    >>> NetworkRegressor(random_state=0).fit(x[:, None], 4 * x).predict([[0.5]]).round(1)
    array([2.])
    """

    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def fit_amounts(self, X: Floats, y: Floats, seeds: Sequence[int]) -> list[Regressed]:
        return self.fit_sets(X, y, 1, seeds)

    def stops_early(self, n_rows: float, n_features: int) -> bool:
        return n_rows < FEWEST_ROWS_WITHOUT_STOPPING or super().stops_early(n_rows, n_features)

    def _n_outputs(self, n_classes: int) -> int:
        return 2

    def _objective(
        self, body: Body, inputs: Singles, targets: Array, seeds: Sequence[int]
    ) -> training.Objective:
        levels, units = np.transpose(list(map(standard_units, targets)))[..., None]
        return GaussianObjective(
            body, inputs, ((targets - levels) / units).astype(np.float32), seeds
        )

    def _fitted(self, trained: FittedNetwork, X: Floats, targets: Array) -> Regressed:
        return MeanAndVariance(trained, *standard_units(targets))

    def _losses(self, member: Regressed, X: Floats, targets: Array) -> Floats:
        mean, noise, _ = member.estimate(X)
        assert noise is not None
        return np.asarray(np.log(noise) + (targets - mean) ** 2 / noise) / 2
