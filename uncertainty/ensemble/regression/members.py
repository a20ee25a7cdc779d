"""What an ensemble of regressors says: a mean, and two variances that add up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats, Rows
from uncertainty.data.encoding import N_FILLS
from uncertainty.data.inputs import Inputs, filled
from uncertainty.data.rows import LabeledRows
from uncertainty.errors import InputError
from uncertainty.models.regressors.base import Estimate, Regressed
from uncertainty.models.regressors.noise import NoiseModel


@dataclass(frozen=True, eq=False)
class RegressionScores:
    """A value for each point, as an attribute or by name.

    Attributes
    ----------
    mean
        The prediction: the mean of the members' means.
    aleatoric_variance
        The noise of y around the curve, which more data does not remove.
    epistemic_variance
        The variance of the members' means, which it does.
    """

    mean: Floats
    aleatoric_variance: Floats
    epistemic_variance: Floats

    @property
    def total_variance(self) -> Floats:
        """The sum of the two."""
        return self.aleatoric_variance + self.epistemic_variance

    def __getitem__(self, name: str) -> Floats:
        values: Floats = (vars(self) | {"total_variance": self.total_variance})[name]
        return values

    def to_frame(self) -> pd.DataFrame:
        """A column for the mean and for each of the two variances."""
        return pd.DataFrame(vars(self))


@dataclass(frozen=True, eq=False)
class Regressors:
    """The members, and the model of the noise if they have none of their own."""

    members: Sequence[Regressed]
    inputs: Inputs
    noise: NoiseModel | None = None

    def estimates(self, X: Rows) -> list[Estimate]:
        """With gaps, even one posterior is asked many times, so that a gap shows as doubt."""
        points = self.inputs.points(X)
        fills, count = self.inputs.fills(points), len(self.members)
        asked = range(count if fills is None or count > 1 else N_FILLS)
        return [self.members[k % count].estimate(filled(points, fills, k)) for k in asked]

    def curves(self, X: Rows, seeds: Sequence[int]) -> Floats:
        """(members, points)."""
        points = self.inputs.points(X)
        fills = self.inputs.fills(points)
        return np.vstack(
            [one.curves(filled(points, fills, k), seeds) for k, one in enumerate(self.members)]
        )

    def scores(self, X: Rows) -> RegressionScores:
        means, noises, doubts = zip(*self.estimates(X), strict=True)
        mean = np.mean(means, axis=0)
        if self.noise and len(mean):
            noises = (self.noise.variance(self._numbers(X), mean),)
        noise = np.mean(noises, axis=0) if len(mean) else mean
        return RegressionScores(mean, noise, np.var(means, axis=0) + np.mean(doubts, axis=0))

    def _numbers(self, X: Rows) -> Floats:
        """For the model of the noise, whatever the members get. Texts give it none."""
        table = self.inputs.source.dataset
        if table and {"number", "category"}.isdisjoint(table.kinds):
            return np.empty((len(table.features_of(X)), 0))
        return np.asarray(np.nan_to_num(replace(self.inputs, form="standardized").points(X)))

    def with_noise(self, rows: LabeledRows, is_out: Bools) -> Self:
        """``is_out`` says which members have not seen each of the ``rows``, (members, rows)."""
        if self.estimates(rows[np.arange(1)].X)[0].noise is not None:
            return self
        if (usable := is_out.sum(axis=0) >= 2).sum() < 2:
            raise InputError(
                "This regressor's noise is learned from rows that members have left out, and there "
                "are none: use the bootstrap, with more members or more rows."
            )
        rows, is_out = rows[usable], is_out[:, usable]
        means = np.array([one.mean for one in self.estimates(rows.X)])
        mean, doubt = means.mean(axis=0, where=is_out), means.var(axis=0, where=is_out, ddof=1)
        return replace(self, noise=NoiseModel.of(self._numbers(rows.X), mean, doubt, rows.y))
