import numpy as np
import pytest

from tests.models.density import naive
from tests.models.density.samples import clusters
from tests.support import assert_close
from uncertainty import KDE
from uncertainty.models.density.kde.shared_lattice import log_sum_on_shared_lattice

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
def test_the_lattice_answers_for_the_bulk_whatever_an_outlier_does(outlier, origin):
    train, queries = clusters(400) + origin, clusters(800, seed=1) + origin
    train[0] += outlier
    queries[0] = train[0] + 0.2
    kde = KDE(0.5).fit(train)
    assert np.isfinite(log_sum_on_shared_lattice(kde._fitted.kernels, queries)[1:]).all()
    assert_close(kde.score_samples(queries), naive.kde(train, queries, 0.5), EXACT)


def test_queries_that_all_coincide():
    train, queries = clusters(300), np.ones((600, 2))
    expected = naive.kde(train, queries, 0.5)
    assert_close(KDE(0.5).fit(train).score_samples(queries), expected, EXACT)


def test_a_result_does_not_depend_on_what_was_asked_before():
    train, queries = clusters(300), clusters(800, seed=7)
    kde = KDE(0.5).fit(train)
    first = kde.score_samples(queries)
    for other, bandwidth in [(clusters(300, seed=2) + 1, 0.5), (train, 0.7)]:
        found = KDE(bandwidth).fit(other).score_samples(queries)
        assert_close(found, naive.kde(other, queries, bandwidth), EXACT)
    assert np.array_equal(kde.score_samples(queries), first)
    queries += 1
    assert_close(kde.score_samples(queries), naive.kde(train, queries, 0.5), EXACT)


@pytest.mark.parametrize("adaptive", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("bandwidth", [0.77, (0.6, 1.9)])
@pytest.mark.parametrize(("stretch", "shift"), [(1, 0), (0.5, 2), (1.4, 0)])
def test_the_lattice_takes_kernels_of_any_width(adaptive, bandwidth, stretch, shift):
    train, queries = clusters(300) * stretch + shift, clusters(900, seed=1)
    kde = KDE(bandwidth, adaptive=adaptive).fit(train)
    assert np.isfinite(log_sum_on_shared_lattice(kde._fitted.kernels, queries)).all()
    expected = naive.kde(train, queries, bandwidth, adaptive=adaptive)
    assert_close(kde.score_samples(queries), expected, EXACT)
