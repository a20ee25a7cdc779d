from itertools import permutations

import numpy as np
import pytest

from tests.support import assert_close
from uncertainty import InputError
from uncertainty.rejection import accuracy_rejection_curve


def naive_accuracy(scores, correct):
    """The mean curve over every order in which the points could be rejected."""
    n = len(scores)
    orders = [o for o in permutations(range(n)) if list(scores[list(o)]) == sorted(scores)[::-1]]
    return np.mean([[correct[list(o[r:])].mean() for r in range(n)] for o in orders], axis=0)


@pytest.mark.parametrize("seed", range(12))
def test_against_the_mean_over_all_tie_breaks(seed):
    rng = np.random.default_rng(seed)
    scores = rng.choice([-np.inf, 0, 0.5, 2, np.inf], 6)
    correct = rng.random(6) if seed % 2 else rng.random(6) < 0.6
    rejected, accuracy = accuracy_rejection_curve(scores, correct)
    assert_close(rejected, np.arange(6) / 6, 0)
    assert_close(accuracy, naive_accuracy(scores, correct), 1e-14)


def test_shuffled_points_with_equal_scores_give_the_same_curve():
    rng = np.random.default_rng(0)
    scores, correct, order = rng.integers(4, size=500), rng.random(500), rng.permutation(500)
    assert np.array_equal(
        accuracy_rejection_curve(scores, correct),
        accuracy_rejection_curve(scores[order], correct[order]),
    )


def test_the_highest_score_goes_first():
    curve = accuracy_rejection_curve([0.1, 0.9, 0.2, 0.3], [True, False, True, True])
    assert curve.accuracy.tolist() == [0.75, 1, 1, 1]
    assert curve.at(0.125) == 0.875


@pytest.mark.parametrize(
    ("scores", "correct", "words"),
    [
        ([], [], "one or more"),
        ([1, 2], [1], "shapes"),
        ([np.nan], [1], "NaN"),
        ([1], [2], "0 to 1"),
    ],
)
def test_refusals(scores, correct, words):
    with pytest.raises(InputError, match=words):
        accuracy_rejection_curve(scores, correct)
