"""Collected points for a classifier whose densities they would bias.

The densities are fitted to the random sample alone. Each collected point then adds a kernel to its
class's counts:  c_k(x) = N_k f_k(x) + Σ_i K(x − x_i).  Both terms estimate p(k|x) times something
that all classes share, so the ratio is still p(k|x). Beyond the kernels' reach nothing changes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn import discriminant_analysis, naive_bayes
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Ints, softmax
from uncertainty.data.density import Fitted
from uncertainty.data.grid import Grid
from uncertainty.data.regions import REGION_POINTS, Region
from uncertainty.errors import InputError
from uncertainty.measures.predictions import CountPredictions
from uncertainty.models.base import BayesMember, Member
from uncertainty.models.density import KDE
from uncertainty.models.gaussian import GaussianClassifier
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.models.scoring import has_density

REACHES = (0.6, 0.45, 0.33, 0.25, 0.18, 0.12)  # In sides of the region. The first wins a tie.


def _triweight(offsets: Floats, reach: Floats) -> Floats:
    return np.asarray(35 / 32 / reach * (1 - np.minimum(np.abs(offsets / reach), 1) ** 2) ** 3)


@dataclass(frozen=True, eq=False)
class Patch:
    """A product kernel on each of some labeled points."""

    points: Floats
    labels: Floats  # One-hot, (classes, points)
    reaches: Floats  # Along x and y, (points, 2)

    def along(self, axis: int, values: Floats) -> Floats:
        return _triweight(values - self.points[:, axis, None], self.reaches[:, axis, None])

    def kernels(self, X: Floats) -> Floats:
        """(own points, rows of ``X``)."""
        return self.along(0, X[:, 0]) * self.along(1, X[:, 1])

    def counts_on(self, grid: Grid) -> Floats:
        maps = (self.labels[:, None] * self.along(1, grid.ys).T) @ self.along(0, grid.xs)
        return maps.reshape(len(maps), -1)


def _added(log_counts: Floats, counts: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.logaddexp(log_counts, np.log(counts)))


@dataclass(frozen=True, eq=False)
class PatchedMember(Member):
    base: BayesMember
    patches: tuple[Patch, ...]

    says = CountPredictions

    @property
    def densities(self) -> tuple[Fitted, ...]:
        return self.base.densities

    def log_joint(self, X: Floats) -> Floats:
        return _added(self.base.log_joint(X), self.counts_at(X))

    def counts_at(self, X: Floats) -> Floats:
        return np.asarray(np.sum([one.labels @ one.kernels(X) for one in self.patches], axis=0))

    @classmethod
    def write_points(cls, members: Sequence[Self], X: Floats, out: Floats) -> None:
        BayesMember.write_points([member.base for member in members], X, out)
        for member, own in zip(members, out, strict=True):
            own[:] = _added(own, member.counts_at(X))

    @classmethod
    def write_grids(cls, members: Sequence[Self], grid: Grid, out: Floats) -> None:
        BayesMember.write_grids([member.base for member in members], grid, out)
        for member, own in zip(members, out, strict=True):
            own[:] = _added(own, np.sum([one.counts_on(grid) for one in member.patches], axis=0))


def needs_patches(classifier: BaseEstimator) -> bool:
    """Whether collected points would mislead ``classifier``, or a model inside it, as a sample.

    Such points change where the data lies, but not p(k|x). That cancels in a model of p(k|x), and
    in a ratio of kernel sums whose one kernel does not depend on the data.
    """
    is_biased = any(map(_is_biased, (classifier, *classifier.get_params().values())))
    if is_biased and not has_density(classifier, as_counts=True):
        raise InputError(
            "Points collected in a region would pull this model's densities toward it, and so bias "
            "the map everywhere: use a bare GenerativeClassifier or GaussianClassifier."
        )
    return is_biased


def patched(member: Member, X: Floats, codes: Ints, regions: Sequence[Region]) -> PatchedMember:
    """``member`` with the points that it has not seen: the last rows, region by region."""
    assert isinstance(member, BayesMember)
    n = len(X) - len(regions) * REGION_POINTS
    parts = zip(
        np.split(X[n:], len(regions)), np.split(codes[n:], len(regions)), regions, strict=True
    )
    return PatchedMember(
        member, tuple(_best_patch(member, (X[:n], codes[:n]), *one) for one in parts)
    )


def _best_patch(
    member: BayesMember, sample: tuple[Floats, Ints], points: Floats, codes: Ints, region: Region
) -> Patch:
    """The reach with the least Brier score on all labels nearby, each without its own kernel."""
    corners = np.reshape(region, (2, 2))
    sides, one_hot = np.ptp(corners, axis=1), np.eye(len(member.counts))
    is_near = (np.abs(sample[0] - corners.mean(axis=1)) < (0.5 + max(REACHES)) * sides).all(axis=1)
    X, labels = np.vstack([points, sample[0][is_near]]), one_hot[:, [*codes, *sample[1][is_near]]]
    log_counts, is_other = member.log_joint(X), (points[:, None] != X).any(axis=2)

    def loss(patch: Patch) -> float:
        p = softmax(_added(log_counts, patch.labels @ (patch.kernels(X) * is_other)), axis=0)
        return round(float(np.square(p - labels).sum()), 6)

    reaches = (np.tile(reach * sides, (len(points), 1)) for reach in REACHES)
    return min((Patch(points, one_hot[:, codes], one) for one in reaches), key=loss)


_GAUSSIAN_MODELS = (
    GaussianClassifier,
    discriminant_analysis.LinearDiscriminantAnalysis,
    discriminant_analysis.QuadraticDiscriminantAnalysis,
    naive_bayes.GaussianNB,
)


def _is_biased(model: object) -> bool:
    if not isinstance(model, GenerativeClassifier):
        return isinstance(model, _GAUSSIAN_MODELS)
    given = model.density
    densities = list(given.values()) if isinstance(given, Mapping) else [given]
    for one in densities:
        if not isinstance(one, KDE) or one.adaptive or isinstance(one.bandwidth, str):
            return True
    return len({(kde.kernel, kde.scale, *np.resize(kde.bandwidth, 2)) for kde in densities}) > 1
