import numpy as np
import pytest
from scipy import stats

from uncertainty import InputError
from uncertainty.evaluation.rejection.threshold import limits
from uncertainty.rejection import threshold_for

SAMPLES, TARGET = 400, 0.95
# A method that misses in exactly 10% of the samples stays under this in 99 of 100 runs.
MOST_MISSES = stats.binom.ppf(0.99, SAMPLES, 0.1)

FINE = (np.arange(2000) + 0.5) / 2000
# The chance of an error at each of some equally likely scores.
ERRORS = {
    "rising": 0.5 * FINE**4,
    "linear": 0.15 * FINE,
    "ties": np.array([0.0, 0.01, 0.03, 0.08, 0.14, 0.4]),
    "just short everywhere": np.full(2000, 0.0501),
    "just short, with ties": np.full(7, 0.0501),
    "confidently wrong": np.where(FINE < 0.02, 0.9, 0.033),
}


def trials(errors, n):
    """How many samples' thresholds miss the target, and their mean share of the best's answers."""
    accuracy = 1 - np.cumsum(errors) / np.arange(1, len(errors) + 1)
    misses = answered = 0
    for seed in range(SAMPLES):
        rng = np.random.default_rng(seed)
        scores = rng.integers(len(errors), size=n)
        found = threshold_for(scores, rng.random(n) > errors[scores], accuracy=TARGET).threshold
        if found > -np.inf:
            misses += accuracy[int(found)] < TARGET
            answered += found + 1
    return misses, answered / SAMPLES / (np.flatnonzero(accuracy >= TARGET).max(initial=0) + 1)


@pytest.mark.slow
@pytest.mark.parametrize("n", [150, 2000])
@pytest.mark.parametrize("name", ERRORS)
def test_the_promise_is_kept_and_most_rows_are_answered(name, n):
    misses, of_the_best = trials(ERRORS[name], n)
    assert misses <= MOST_MISSES
    if n == 2000 and name in ("rising", "ties"):
        assert of_the_best >= 0.8
    if n == 2000 and name == "linear":  # The hard case that docs/review.md quotes.
        assert round(of_the_best, 2) == 0.7


def chance_of_reaching(errors, least_right, accuracy):
    """Toss by toss, over all paths."""
    needed = least_right[np.searchsorted(errors, np.arange(errors[-1] + 1))]
    alive, reached = np.eye(1, len(needed))[0], 0.0
    for tosses in range(1, errors[-1] + least_right[-1] + 1):
        alive = accuracy * alive + (1 - accuracy) * np.append(0, alive[:-1])
        passes = tosses - np.arange(len(needed)) >= needed
        reached += alive[passes].sum()
        alive[passes] = 0
    return reached


@pytest.mark.parametrize(
    ("n", "accuracy", "confidence"),
    [(45, 0.95, 0.9), (150, 0.95, 0.9), (2000, 0.95, 0.9), (3000, 0.6, 0.99), (900, 0.99, 0.5)],
)
def test_a_coin_at_the_target_uses_up_the_allowance_and_no_more(n, accuracy, confidence):
    chance = chance_of_reaching(*limits(n, accuracy, confidence), accuracy)
    assert 0.97 * (1 - confidence) < chance <= 1 - confidence


def test_equal_scores_stand_or_fall_together_in_any_order():
    scores, correct = np.repeat([0, 1], 200), np.arange(400) < 330
    for order in (np.arange(400), np.arange(400)[::-1]):
        found = threshold_for(scores[order], correct[order], accuracy=TARGET)
        assert (found.threshold, found.answered, found.rows_needed) == (0, 0.5, None)


def test_a_share_of_right_members_counts_only_if_it_is_whole():
    scores = np.arange(400)
    shares = np.where(scores < 300, 1, 0.96)
    assert threshold_for(scores, shares, accuracy=TARGET) == threshold_for(
        scores, scores < 300, accuracy=TARGET
    )


@pytest.mark.parametrize("n", [0, 1, 44])
def test_it_takes_45_flawless_rows(n):
    found = threshold_for(np.zeros(n), np.ones(n), accuracy=TARGET)
    assert (found.threshold, found.rows_needed) == (-np.inf, 45)
    assert "at least 45." in str(found)
    assert threshold_for(np.zeros(45), np.ones(45), accuracy=TARGET).threshold == 0


def test_the_rows_needed_suffice_at_the_same_rate_and_half_of_them_do_not():
    def found(n):
        return threshold_for(np.zeros(n), np.arange(1, n + 1) % 33 > 0, accuracy=TARGET)

    needed = found(99).rows_needed
    assert found(needed).threshold == 0
    assert found(needed // 2).threshold == -np.inf


def test_more_rows_are_not_asked_for_if_the_model_falls_short():
    found = threshold_for(np.arange(1000), np.arange(1, 1001) % 5 > 0, accuracy=TARGET)
    assert (found.threshold, found.rows_needed) == (-np.inf, None)
    assert "fall short" in str(found)


@pytest.mark.parametrize(
    ("scores", "correct", "options", "words"),
    [
        ([0], [1], {"accuracy": 95}, "accuracy must be above 0 and below 1"),
        ([0], [1], {"accuracy": 1}, "accuracy must be"),
        ([0], [1], {"confidence": np.nan}, "confidence must be"),
        ([0, 1], [1], {}, "one value for each row"),
        ([np.nan], [1], {}, "NaN"),
        ([-np.inf], [1], {}, "−∞"),
        ([0], [2], {}, "booleans"),
    ],
)
def test_refusals(scores, correct, options, words):
    with pytest.raises(InputError, match=words):
        threshold_for(scores, correct, **{"accuracy": TARGET} | options)
