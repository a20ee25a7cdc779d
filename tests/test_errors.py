import numpy as np
import pytest

from uncertainty.errors import (
    InputError,
    as_input_error,
    listed,
    positive_number,
    share,
    whole_number,
)


@pytest.mark.parametrize("check", [positive_number, share])
@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "0.5", None, [0.5]])
def test_a_refused_number_is_named(check, value):
    with pytest.raises(InputError, match=r"^width must"):
        check("width", value)


def test_numpy_numbers_are_numbers_and_booleans_are_not():
    assert whole_number("n", np.int8(3), least=3) == 3
    assert share("alpha", np.float32(0.5)) == 0.5
    with pytest.raises(InputError, match="not True"):
        whole_number("n", True, least=0)


def test_only_value_errors_become_refusals():
    with pytest.raises(InputError, match="many"), as_input_error():
        int("many")
    with pytest.raises(TypeError), as_input_error():
        int(None)


def test_long_lists_are_cut_short():
    assert listed("abcde", most=2) == "a, b and 3 more"
