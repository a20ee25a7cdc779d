"""Sums at many points: in patches, and for many members at once."""

import numpy as np
import pytest

from tests.models.density import naive
from tests.models.density.samples import clusters
from tests.support import assert_close
from uncertainty import KDE
from uncertainty.models.density.kde import estimator
from uncertainty.models.density.kde.kernels import KERNELS, KernelSum, spread_evenly
from uncertainty.models.density.kde.points import blocks, expansion
from uncertainty.models.density.kde.shared import log_sums_at

EXACT = 1e-10


@pytest.mark.parametrize("n", [1, 9, 60, 900])
@pytest.mark.parametrize("bandwidth", [0.15, 0.4, (0.3, 2.0), 50.0])
@pytest.mark.parametrize(("stretch", "shift"), [(1, 0), (0.1, 5), (3, 0), (1, 40)])
def test_many_queries_match_the_naive_sum(n, bandwidth, stretch, shift):
    train, queries = clusters(n) * stretch + shift, clusters(700, seed=1)
    expected = naive.kde(train, queries, bandwidth)
    assert_close(KDE(bandwidth).fit(train).score_samples(queries), expected, EXACT)


@pytest.mark.parametrize("origin", [0.0, 1e7])
@pytest.mark.parametrize("outlier", [0.0, 30.0, 1e9])
def test_patches_are_exact_whatever_an_outlier_does(outlier, origin):
    train, queries = clusters(400) + origin, clusters(800, seed=1) + origin
    train[0] += outlier
    queries[0] = train[0] + 0.2
    kde = KDE(0.5).fit(train)
    assert_close(kde.score_samples(queries), naive.kde(train, queries, 0.5), EXACT)


def test_queries_that_all_coincide():
    train, queries = clusters(300), np.ones((600, 2))
    expected = naive.kde(train, queries, 0.5)
    assert_close(KDE(0.5).fit(train).score_samples(queries), expected, EXACT)


@pytest.mark.parametrize("adaptive", [0.0, 0.8])
def test_patches_skip_many_kernels_and_only_those_below_their_bound(adaptive):
    kernels = KDE(0.15, adaptive=adaptive).fit(clusters(400))._fitted.kernels
    terms, features, rows = expansion(kernels, clusters(1500, seed=1))
    seen, pairs = [], 0
    for patch, columns, bounds in blocks(terms, features, rows, 30.0, rank=3):
        skipped = np.delete(terms.exponents(features[patch], None), columns, axis=1)
        assert (skipped < bounds[:, None]).all()
        seen, pairs = [*seen, *patch], pairs + skipped.size
    assert sorted(seen) == list(range(1500))
    assert pairs > 0.3 * 400 * 1500


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("width", [0.05, 0.5])
@pytest.mark.parametrize(("n", "d"), [(12, 2), (300, 2), (60, 40)])
def test_each_members_sum_is_the_naive_one_whoever_comes_with_it(n, d, width, kernel):
    train, queries = clusters(n, d=d), clusters(250, seed=1, d=d)
    queries[:40] *= np.geomspace(1, 1e9, 40)[:, None]
    counts = np.random.default_rng(0).poisson(1, (3, n))
    counts[0, train[:, 0] < 1] = 0  # It lacks whole clusters, and so the largest kernels there.
    kernels = KernelSum(KERNELS[kernel], train, np.full(d, width), np.ones(n), np.ones(n))
    together = log_sums_at(kernels, counts / 8, queries)
    for own, sums in zip(counts, together, strict=True):
        constant = d * (KERNELS[kernel].log_peak - np.log(width)) + np.log(8 / own.sum())
        expected = naive.kde(train.repeat(own, axis=0), queries, width, kernel=kernel)
        assert_close(sums + constant, expected, EXACT)
        assert np.array_equal(log_sums_at(kernels, own[None] / 8, queries)[0], sums)


def test_a_pilot_from_a_share_of_the_points_is_that_of_a_smaller_class(monkeypatch):
    train, queries = clusters(1500, d=3), clusters(500, seed=1, d=3)
    by_all = KDE("cv", adaptive=0.8).fit(train)
    monkeypatch.setattr(estimator, "MOST_PILOT_KERNELS", 400)
    by_some = KDE("cv", adaptive=0.8).fit(train)
    rows = spread_evenly(train / by_some.bandwidth_, 400)
    wider = by_some.bandwidth_ * (1500 / 400) ** (1 / 7)
    pools = (train[np.union1d(rows, [row])] for row in range(0, 1500, 50))
    pilot = [
        naive.kde(pool, x[None], wider)[0] + np.log(len(pool))
        for pool, x in zip(pools, train[::50], strict=True)
    ]
    logs = np.log(by_some._fitted.kernels.widths[::50])
    assert_close(logs - logs[0], -0.8 * (pilot - pilot[0]), 1e-9)
    assert by_some.score(queries) > by_all.score(queries) - 0.01


@pytest.mark.parametrize("adaptive", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("bandwidth", [0.77, (0.6, 1.9)])
@pytest.mark.parametrize(("stretch", "shift"), [(1, 0), (0.5, 2), (1.4, 0)])
def test_patches_take_kernels_of_any_width(adaptive, bandwidth, stretch, shift):
    train, queries = clusters(300) * stretch + shift, clusters(900, seed=1)
    kde = KDE(bandwidth, adaptive=adaptive).fit(train)
    expected = naive.kde(train, queries, bandwidth, adaptive=adaptive)
    assert_close(kde.score_samples(queries), expected, EXACT)
