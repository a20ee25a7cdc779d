import numpy as np
import pytest

from uncertainty import load_scenario
from uncertainty.data.regions import region_points
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.ensemble.resampling import LARGEST_DRAWN_TOGETHER, checked_draws

SCENARIO = load_scenario("six-three-one")


@pytest.mark.parametrize("n", [3, 250, LARGEST_DRAWN_TOGETHER])
@pytest.mark.parametrize("regions", [(), [(0, 1, 2, 3)]])
def test_fresh_sets_drawn_together_are_what_each_members_own_streams_give(n, regions):
    members = [2, 3, 7]
    sets = checked_draws(SCENARIO, n, "fresh", 4, regions).training_sets(members)
    codes = np.searchsorted(SCENARIO.classes, SCENARIO.sample(n)[1])
    for member, (X, drawn_codes) in zip(members, sets, strict=True):
        parts = [(SCENARIO.points_of(codes, random_stream(4, Stream.FRESH, member)), codes)]
        if regions:
            parts.append(region_points(SCENARIO, regions, random_stream(4, Stream.REGION, member)))
        assert np.array_equal(X, np.concatenate([part[0] for part in parts]))
        assert np.array_equal(drawn_codes, np.concatenate([part[1] for part in parts]))
