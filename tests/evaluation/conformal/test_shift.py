import numpy as np
import pytest
from scipy.stats import betabinom, betanbinom

from uncertainty import CautiousClassifier, GaussianClassifier, InputError
from uncertainty.evaluation.conformal.chance import most_missed_of_scarce, no_shift_limit
from uncertainty.evaluation.conformal.shift import shift_test, tally

PERCENTS = np.array([1, 2, 5, 10, 29, 50, 90, 99])


def miss_counts(n_calibration, n_points, percent):
    rank = percent * (n_calibration + 1) // 100
    return betabinom.pmf(np.arange(n_points + 1), n_points, rank, n_calibration + 1 - rank)


@pytest.mark.parametrize("n_points", [1, 7, 300, 4000])
@pytest.mark.parametrize("counts", [(100,), (1000, 1000), (120, 199, 5000)])
def test_the_limit_is_the_worst_class_s_quantile(counts, n_points):
    expected = [
        max(np.argmax(miss_counts(n, n_points, percent).cumsum() >= 0.99 - 1e-11) for n in counts)
        for percent in PERCENTS
    ]
    limits = no_shift_limit(counts, n_points, PERCENTS / 100)
    assert np.array_equal(limits, np.array(expected) / n_points)


@pytest.mark.parametrize("counts", [(99, 99), (99, 2000), (150, 199), (198, 400), (1000, 5000)])
@pytest.mark.parametrize("n_points", [20, 500])
def test_no_mix_of_classes_exceeds_the_level(counts, n_points):
    (limit,) = no_shift_limit(counts, n_points, np.array([0.01]))
    for first in np.linspace(0, n_points, 21).astype(int):
        sizes = first, n_points - first
        total = np.convolve(*(miss_counts(n, m, 1) for n, m in zip(counts, sizes, strict=True)))
        assert total[round(limit * n_points) + 1 :].sum() <= 0.01


def alarm_of(p, counts):
    codes = np.repeat(range(len(counts)), counts)
    return shift_test(tally(p, p, np.array(counts)), np.eye(len(counts))[codes], codes)


def test_the_level_is_the_smallest_that_a_class_allows():
    p = np.full((50, 2), 0.5)
    assert alarm_of(p, [19, 9]).alpha == 0.05
    assert alarm_of(p, [9, 500]).alpha == 0.01


def test_the_alarm_fires_just_above_the_band():
    def with_empty_sets(count):
        p = np.where(np.arange(400)[:, None] < count, 0.01, [0.01, 0.5])
        return alarm_of(p, [99, 300])

    most = round(float(with_empty_sets(0).band(0.01)) * 400)
    quiet, loud = with_empty_sets(most), with_empty_sets(most + 1)
    assert (quiet.alarm, loud.alarm) == (False, True)
    assert quiet.verdict.startswith("No alarm")
    assert loud.verdict.startswith("Alarm")
    assert f"{most + 1} of 400 test points" in loud.verdict
    assert f"more than the {most} " in loud.verdict


def test_the_band_is_closed_where_no_set_can_be_empty():
    test = alarm_of(np.full((50, 2), 0.5), [19, 500])
    assert test.band([0, 0.04, 1]).tolist() == [0, 0, 1]
    with pytest.raises(InputError, match="0 to 1"):
        test.band([1.5])


@pytest.mark.parametrize("counts", [(0, 0), (1, 1)])
def test_too_few_calibration_points_cannot_raise_the_alarm(counts):
    test = alarm_of(np.tile(1 / (np.array(counts) + 1), (30, 1)), counts)
    assert not test.alarm
    assert "cannot fire" in test.verdict


@pytest.mark.parametrize(("counts", "accepted"), [([4], [3]), ([25, 25, 60], [300, 0, 40])])
def test_scarce_classes_misses_add_up_as_beta_negative_binomials(counts, accepted):
    total = [1.0]
    for n, h in zip(counts, accepted, strict=True):
        total = np.convolve(total, betanbinom.pmf(np.arange(1001), h + 1, n, 1))
    most = most_missed_of_scarce(np.array(counts), np.array(accepted), 1000)
    assert most == np.argmax(total.cumsum() >= 0.995)


def blobs(rng, counts, last=6):
    """Six apart, but for the ``last`` gap."""
    y = np.repeat(range(len(counts)), counts)
    across = 6 * y + (last - 6) * (y == len(counts) - 1)
    return rng.normal(size=(len(y), 2)) + np.outer(across, [1, 0]), y


@pytest.mark.parametrize(
    "train", [(600, 600, 12), (600, 600, 3), (600, 600, 1), (12,) * 20], ids=str
)
@pytest.mark.parametrize("last", [6, 0])
def test_rare_classes_do_not_silence_the_alarm(train, last):
    rng = np.random.default_rng(0)
    model = CautiousClassifier(GaussianClassifier()).fit(*blobs(rng, train, last))
    X = blobs(rng, train, last)[0]
    assert not model.detect_shift(X).alarm
    X[rng.random(len(X)) < 0.3, 1] += 15
    assert model.detect_shift(X).alarm


@pytest.mark.slow
@pytest.mark.parametrize("last", [6, 2])
def test_other_shares_raise_no_more_false_alarms_even_if_the_rare_class_takes_over(last):
    rng, alarms = np.random.default_rng(0), []
    for seed in range(300):
        model = CautiousClassifier(GaussianClassifier(), random_state=seed)
        model.fit(*blobs(rng, (60, 600, 12), last))
        mixes = (400, 0, 0), (0, 400, 0), (0, 0, 400), (130, 130, 130)
        alarms.append([model.detect_shift(blobs(rng, mix, last)[0]).alarm for mix in mixes])
    assert np.mean(alarms, axis=0).max() <= 0.02  # At a true 1%, 7 of 300 are that rare.
