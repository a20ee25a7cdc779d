import numpy as np
import pytest
from scipy.stats import betabinom

from uncertainty import InputError
from uncertainty.rejection.shift import no_shift_limit, shift_test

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


def test_the_level_is_the_smallest_that_every_class_allows():
    p = np.full((50, 2), 0.5)
    assert shift_test(p, np.array([19, 500])).alpha == 0.05
    assert shift_test(p, np.array([999, 500])).alpha == 0.01


def test_the_alarm_fires_just_above_the_band():
    def with_empty_sets(count):
        p = np.where(np.arange(400)[:, None] < count, 0.01, [0.01, 0.5])
        return shift_test(p, np.array([99, 300]))

    most = round(float(with_empty_sets(0).band(0.01)) * 400)
    quiet, loud = with_empty_sets(most), with_empty_sets(most + 1)
    assert (quiet.alarm, loud.alarm) == (False, True)
    assert quiet.verdict.startswith("No alarm")
    assert loud.verdict.startswith("Alarm")
    assert f"{most + 1} of 400 test points, more than the {most} " in loud.verdict


def test_the_band_is_closed_where_no_set_can_be_empty():
    test = shift_test(np.full((50, 2), 0.5), np.array([19, 500]))
    assert test.band([0, 0.04, 1]).tolist() == [0, 0, 1]
    with pytest.raises(InputError, match="0 to 1"):
        test.band([1.5])


@pytest.mark.parametrize("counts", [(0, 50), (0, 0), (1, 50)])
def test_too_few_calibration_points_cannot_raise_the_alarm(counts):
    test = shift_test(np.tile(1 / (np.array(counts) + 1), (30, 1)), np.array(counts))
    assert not test.alarm
    assert "cannot fire" in test.verdict
