import numpy as np
import pytest
from scipy import special

from tests.support import assert_close
from uncertainty import InputError
from uncertainty.arrays import (
    finite_array,
    finite_points,
    label_positions,
    log_sum_exp,
    softmax,
    without_nan,
)


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("scale", [1, 300, 1e12])
def test_log_space_arithmetic_matches_scipy(scale, axis):
    exponents = scale * np.random.default_rng(0).standard_normal((3, 50, 7))
    assert_close(softmax(exponents, axis), special.softmax(exponents, axis), 1e-15)
    assert_close(log_sum_exp(exponents.copy(), axis), special.logsumexp(exponents, axis), 1e-15)


def test_softmax_keeps_tiny_probabilities_zeros_and_its_input():
    log_weights = np.array([0, -600, -5000, -np.inf])
    p = softmax(log_weights, 0)
    assert_close(np.log(p[:2]), [0, -600], 1e-15)
    assert p[2:].tolist() == [0, 0]
    assert log_weights.tolist() == [0, -600, -5000, -np.inf]


def test_no_weight_at_all_has_no_sum_and_no_probabilities():
    assert log_sum_exp(np.full((1, 3), -np.inf), 1).tolist() == [-np.inf]
    with pytest.raises(InputError, match="units"):
        softmax(np.full(3, -np.inf), 0)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([[0, 1], [np.nan, 2]], r"X contains NaN at position \[1, 0\]"),
        ([0, -np.inf], r"X contains infinity at position \[1\]"),
        ([[0, 1], [2]], "rectangular"),
        (["a"], "numbers"),
        (np.array([1j]), "numbers"),
    ],
)
def test_a_refusal_says_what_and_where(values, message):
    with pytest.raises(InputError, match=message):
        finite_array("X", values)


def test_without_nan_lets_infinity_pass():
    assert without_nan("scores", [1, np.inf]).tolist() == [1, np.inf]
    with pytest.raises(InputError, match="NaN"):
        without_nan("scores", [np.nan])


@pytest.mark.parametrize("values", [[1, 2], [[1, 2, 3]]])
def test_points_need_the_right_shape(values):
    with pytest.raises(InputError, match=r"\(points, 2\)"):
        finite_points("X", values, 2)


def test_an_unseen_label_has_position_minus_one():
    assert label_positions(np.array(["b", "z", "a"]), np.array(["a", "b"])).tolist() == [1, -1, 0]
