import numpy as np
import pytest

from tests.models.density.samples import clusters
from tests.support import assert_close
from uncertainty.models.density.kde.factors import HEADROOM, gaussian_factors


def check_factors(nodes, centers, scales, lifted):
    factors = gaussian_factors(nodes, centers, scales, lifted=lifted, slack=45)
    actual = np.log(np.hstack([factors.of(slice(100)), factors.of(slice(100, None))]))
    assert np.abs(actual).max() <= HEADROOM + 1e-9
    assert factors.floor <= 45 - HEADROOM

    offset = HEADROOM + factors.lift[:, None]
    floor = factors.floor - offset
    expected = -(((nodes[:, None] - centers) * scales) ** 2)
    assert_close(np.maximum(actual - offset, floor), np.maximum(expected, floor), 1e-10)


@pytest.mark.parametrize("lifted", [False, True])
@pytest.mark.parametrize("spread", [1, 3], ids=["one scale", "many scales"])
@pytest.mark.parametrize("scale", [0.1, 1.4, 3, 7, 100])
@pytest.mark.parametrize("n_nodes", [2, 3, 50, 128])
def test_factors_are_gaussians_above_their_floor(n_nodes, scale, spread, lifted):
    nodes, centers = np.linspace(-4, 20, n_nodes), clusters(300)[:, 0]
    scales = scale * np.linspace(1, spread, 300)
    check_factors(nodes, centers, scales, lifted)


@pytest.mark.parametrize("lifted", [False, True])
def test_factors_hold_in_any_window_and_pass_through_no_subnormal(lifted):
    rng = np.random.default_rng(0)
    for _ in range(150):
        middle, half = rng.normal(0, 10), 10 ** rng.uniform(-2, 1.7)
        nodes = np.linspace(middle - half, middle + half, rng.integers(6, 140))
        scales = 10 ** rng.uniform(-1, 1) * rng.uniform(1, rng.uniform(1, 6), 200)
        with np.errstate(under="raise", over="raise"):
            check_factors(nodes, rng.standard_t(4, 200) * 3, scales, lifted)
