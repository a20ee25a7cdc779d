from math import lgamma

import numpy as np
import pytest

from tests.support import assert_close, load_reference
from uncertainty import InputError
from uncertainty.measures import dirichlet_entropy, dirichlet_log_det

MEASURES = (dirichlet_entropy, dirichlet_log_det)


def test_reference_values():
    for case in load_reference("dirichlet")["cases"]:
        alpha = case["alpha"]
        assert_close(dirichlet_entropy(alpha), case["differential_entropy"], 1e-9)
        assert_close(dirichlet_log_det(alpha), case["log_covariance_determinant"], 1e-9)


@pytest.mark.parametrize("n_classes", [2, 3, 12])
def test_the_flat_distribution_has_the_most_entropy(n_classes):
    alpha = 10 ** np.random.default_rng(0).uniform(-6, 9, (500, n_classes))
    assert_close(dirichlet_entropy(np.ones(n_classes)), -lgamma(n_classes), 1e-12)
    assert np.all(dirichlet_entropy(alpha) < -lgamma(n_classes))


@pytest.mark.parametrize("measure", MEASURES)
def test_more_counts_in_the_same_proportions_mean_less_spread(measure):
    shares = np.random.default_rng(1).dirichlet([1, 1, 1], 50)
    counts = np.logspace(-3, 250, 400)[:, None, None] * shares
    assert np.all(np.diff(measure(1 + counts), axis=0) < 0)


def test_log_det_is_that_of_the_covariance_matrix():
    alpha = np.array([0.7, 2.0, 11.0, 4.5])
    mean = alpha / alpha.sum()
    covariance = (np.diag(mean) - np.outer(mean, mean)) / (alpha.sum() + 1)
    assert_close(dirichlet_log_det(alpha), np.linalg.slogdet(covariance[1:, 1:])[1], 1e-12)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("alpha", [[1, 0], [1, -1], [1, np.nan], [1, np.inf], [1], 2])
def test_refusals(measure, alpha):
    with pytest.raises(InputError, match="alpha"):
        measure(alpha)
