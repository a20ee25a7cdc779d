import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from tests.support import assert_close
from uncertainty.evaluation.calibration.venn_abers import venn_abers


def naive(scores, positive, query, label):
    """One isotonic regression for each query and label."""
    _, groups, counts = np.unique([*scores, query], return_inverse=True, return_counts=True)
    means = np.bincount(groups, [*positive, label]) / counts
    return isotonic_regression(means, weights=counts).x[groups[-1]]


@pytest.mark.parametrize("n", [0, 1, 2, 7, 60])
@pytest.mark.parametrize("signal", [-1, 0, 1, 100])
def test_it_equals_refitting_for_every_query(n, signal):
    rng = np.random.default_rng([n, signal + 1])
    for decimals in (0, 0, 1, 1, 9, 9):  # Rounding makes ties.
        scores = rng.normal(size=n).round(decimals)
        positive = signal * scores + rng.normal(size=n) > 0
        queries = np.concatenate([scores, scores + 1e-10, [-np.inf, np.inf]])
        low, high = venn_abers(scores, positive, queries)
        assert np.all(low < high)
        for label, end in enumerate((low, high)):
            assert_close(end, [naive(scores, positive, query, label) for query in queries], 1e-12)


def test_infinite_scores_tie():
    scores, positive = np.array([-np.inf, np.inf, np.inf, np.inf]), np.array([0, 1, 1, 0], bool)
    low, high = venn_abers(scores, positive, np.array([np.inf]))
    assert (low[0], high[0]) == (2 / 4, 3 / 4)
