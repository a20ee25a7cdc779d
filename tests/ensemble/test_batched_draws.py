import numpy as np
import pytest

from uncertainty import load_scenario
from uncertainty.ensemble.draws import Draws


@pytest.mark.parametrize("n", [3, 250, 1001])
@pytest.mark.parametrize("resampling", ["fresh", "bootstrap"])
@pytest.mark.parametrize("regions", [(), [(0, 1, 2, 3)]])
def test_sets_drawn_together_are_those_drawn_alone(n, resampling, regions):
    draws = Draws.checked(load_scenario("six-three-one"), n, resampling, 4, regions)
    members = [2, 3, 7]
    for member, (X, codes) in zip(members, draws.training_sets(members), strict=True):
        alone = draws.training_set(member)
        assert np.array_equal(X, alone[0])
        assert np.array_equal(codes, alone[1])
