"""Active learning: label the pool's point where a measure is highest, refit, and repeat."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data import Scenario, load_scenario
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.figures.views.labeling.process import Posteriors, covariance

RUNS, POOL, TEST_POINTS = 50, 200, 500
COUNTS = (10, 15, 20, 25, 30, 40, 50, 60, 70)  # Of labels. The first ten go to random points.
SPREAD = 0.3
CLOUD_CENTER, CLOUD_SPREAD, CLOUD_SHARE = (2.7, 2.5), 0.4, 0.3
RANDOM = "random"


@cache
def moons() -> Scenario:
    """Thinner than the built-in ones, so that hardly any label in them is a matter of chance."""
    wide = load_scenario("moons")
    groups = (
        replace(group, components=tuple(one.with_spread(SPREAD) for one in group.components))
        for group in wide.groups
    )
    return replace(wide, groups=tuple(groups))


@dataclass(frozen=True)
class Pools:
    """Points with their hidden labels, and whether those are coin flips. A row is one run's."""

    X: Floats
    codes: Ints
    in_cloud: Bools

    def at(self, places: Ints) -> "Pools":
        runs = np.arange(len(places))[:, None]
        return Pools(self.X[runs, places], self.codes[runs, places], self.in_cloud[runs, places])


def pools(has_cloud: bool, seed: int) -> Pools:
    """Each run's, in random order."""
    rng = random_stream(seed, Stream.SAMPLE)
    codes = rng.integers(2, size=(RUNS, POOL))
    X = moons().points_of(codes.ravel(), rng).reshape(RUNS, POOL, 2)
    in_cloud = rng.random(codes.shape) < CLOUD_SHARE * has_cloud
    X[in_cloud] = rng.normal(CLOUD_CENTER, CLOUD_SPREAD, X[in_cloud].shape)
    return Pools(X, codes, in_cloud)


@dataclass(frozen=True)
class Runs:
    """The points in the order of their labeling, and the fits' weights at each of `COUNTS`."""

    labeled: Pools
    weights: dict[int, Floats]

    def means(self, count: int) -> dict[str, float]:
        """Over all runs: the accuracy on the moons, and the share of labels spent on the cloud."""
        test = moons().test_rows()
        across = covariance(self.labeled.X[:, :count], test.X[:TEST_POINTS])
        is_right = (np.vecmat(self.weights[count], across) > 0) == test.codes[:TEST_POINTS]
        wasted = self.labeled.in_cloud[:, :count]
        return {"accuracy": float(is_right.mean()), "wasted": float(wasted.mean())}


def label_by(rule: str, has_cloud: bool, seed: int) -> Runs:
    """``rule`` is `RANDOM` or a measure's id. All rules get the same pools and first labels."""
    pool, runs = pools(has_cloud, seed), np.arange(RUNS)[:, None]
    order = np.tile(np.arange(COUNTS[-1]), (RUNS, 1))
    across = covariance(pool.X[:, : COUNTS[-1]], pool.X)
    weights, kept = np.zeros(order.shape), {}
    for count in COUNTS if rule == RANDOM else range(COUNTS[0], COUNTS[-1] + 1):
        chosen = order[:, :count]
        prior = np.take_along_axis(across[:, :count], chosen[:, None], axis=2)
        fits = Posteriors.fitted(prior, pool.codes[runs, chosen], weights[:, :count])
        weights[:, :count] = kept[count] = fits.weights
        if rule != RANDOM and count < COUNTS[-1]:
            scores = fits.measures(across[:, :count])[rule]
            scores[runs, chosen] = -np.inf
            order[:, count] = scores.argmax(axis=1)
            across[:, [count]] = covariance(pool.X[runs, order[:, [count]]], pool.X)
    return Runs(pool.at(order), {count: kept[count] for count in COUNTS})
