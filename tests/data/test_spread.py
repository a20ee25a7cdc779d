import numpy as np

from tests.models.density.samples import clusters
from tests.support import assert_close
from uncertainty.data.spread import count_distinct, measure_spreads
from uncertainty.data.weights import WeightedPoints


def spreads_of(*classes, robust=True):
    return measure_spreads(list(map(WeightedPoints.of, classes)), robust=robust)


def test_spreads_are_standard_deviations():
    first, second = clusters(40), clusters(25, seed=1) * [3, 0.2] + 50
    spreads = spreads_of(first, second)
    variances = first.var(axis=0, ddof=1), second.var(axis=0, ddof=1)
    assert_close(np.concatenate(spreads.own), np.sqrt(variances), 1e-12)
    assert_close(spreads.pooled[0], np.sqrt((39 * variances[0] + 24 * variances[1]) / 63), 1e-12)


def test_a_wild_value_is_left_out_only_if_robust():
    train = clusters(40)
    train[3, 0] = 1e7
    robust, plain = (spreads_of(train, robust=robust) for robust in (True, False))
    assert np.flatnonzero(~robust.inliers[0][0]).tolist() == [3]
    assert_close(robust.own[0][0, 0], np.delete(train[:, 0], 3).std(ddof=1), 1e-12)
    assert_close(plain.own[0][0], train.std(axis=0, ddof=1), 1e-12)


def test_tiny_and_flat_classes_borrow_the_pooled_spread():
    spreads = spreads_of(clusters(40), clusters(2), clusters(9) * [1, 0])
    assert np.concatenate(spreads.borrowed).tolist() == [[0, 0], [1, 1], [0, 1]]
    assert_close(spreads.own[1], spreads.pooled, 1e-15)


def test_the_resolution_ignores_rounding_noise():
    train = np.array([[0.1 + 0.2, 5], [0.3, 5], [0.8, 5], [2.3, 5]])
    assert_close(spreads_of(train).resolution, [[0.5, 0]], 1e-12)


def test_copies_and_signed_zeros_count_once():
    assert count_distinct(np.array([[[0.0, 1], [-0.0, 1], [1, 0], [1, 0]]])) == [2]


def test_an_outlier_does_not_coarsen_the_resolution():
    train = np.array([[0.0], [0.25], [1], [2], [3], [1e12]])
    assert_close(spreads_of(train, robust=False).resolution, [[0.25]], 1e-12)
