from fractions import Fraction
from math import ceil

import numpy as np
import pytest

from tests.support import load_reference
from uncertainty import InputError
from uncertainty.evaluation.conformal.p_values import missed_ranks, scarce_calibration_notes
from uncertainty.rejection import p_values


@pytest.mark.parametrize("case", load_reference("conformal")["cases"], ids=lambda c: c["name"])
def test_reference_p_values_and_sets(case):
    p = p_values(case["calibration"], case["test_log_density"])
    assert p.tolist() == case["p_values"]
    for level in case["levels"]:
        assert np.array_equal(p > level["alpha"], level["sets"])


def test_the_29th_smallest_of_99_is_the_threshold_and_a_tie_is_accepted():
    p = p_values([np.arange(99.0, 0, -1)], [[np.nextafter(29, 0)], [29]])
    assert (p[:, 0] > 0.29).tolist() == [False, True]


def test_a_density_of_zero_ranks_lowest():
    assert p_values([[-np.inf, 0, 1], [0]], [[-np.inf, -np.inf]]).tolist() == [[0.5, 0.5]]


def test_ranks_are_those_of_exact_fractions():
    percents = np.arange(101)
    for n in range(300):
        assert np.array_equal(missed_ranks(n, percents / 100), percents * (n + 1) // 100)


def test_a_note_gives_the_fewest_points_that_suffice():
    for alpha in [*(Fraction(1, n) for n in range(2, 200)), Fraction(29, 100), Fraction(3, 1000)]:
        needed = ceil(1 / alpha) - 1
        (note,) = scarce_calibration_notes("AB", np.array([needed, needed - 1]), float(alpha))
        assert note.startswith("Class B")
        assert f"needs {needed} calibration" in note


@pytest.mark.parametrize(
    ("calibration", "scores", "words"),
    [
        ([[1]], [[1, 2]], "a column for each"),
        ([[1], [np.nan]], [[1, 2]], "NaN"),
        ([[1]], [[np.nan]], "NaN"),
        ([1, 2], [[1, 2]], "flat array"),
    ],
)
def test_refusals(calibration, scores, words):
    with pytest.raises(InputError, match=words):
        p_values(calibration, scores)
