import numpy as np
import pytest

from tests.models.density import naive
from tests.models.density.samples import WINDOW, clusters
from tests.support import assert_close
from uncertainty import Grid
from uncertainty.data.gaussians import Gaussians


def random_parameters(n_components, d, spread=1.0):
    rng = np.random.default_rng(n_components)
    factors = rng.standard_normal((n_components, d, d))
    covariances = spread**2 * (factors @ factors.swapaxes(1, 2) + 0.01 * np.eye(d))
    return rng.dirichlet(np.ones(n_components)), clusters(n_components, d=d), covariances


@pytest.mark.parametrize("n_components", [1, 6])
@pytest.mark.parametrize("spread", [0.01, 0.1, 0.3, 1.0, 30.0])
@pytest.mark.parametrize("grid", [WINDOW, Grid((1e6, 2e6), (-1e7, 5), (3, 8))], ids=["wide", "far"])
def test_a_grid_matches_scipy(grid, spread, n_components):
    parameters = random_parameters(n_components, 2, spread)
    expected = naive.gaussians(grid.points, *parameters).reshape(grid.shape)
    assert_close(Gaussians(*parameters).log_density_grid(grid), expected, 1e-10)


@pytest.mark.parametrize("d", [1, 2, 3, 10])
def test_near_and_very_far_queries_match_scipy(d):
    parameters = random_parameters(4, d)
    queries = clusters(60, seed=1, d=d) * np.geomspace(1, 1e12, 60)[:, None]
    expected = naive.gaussians(queries, *parameters)
    assert_close(Gaussians(*parameters).log_density(queries), expected, 1e-10)


@pytest.mark.parametrize("origin", [0.0, 1e3, 1e9])
@pytest.mark.parametrize("rows", [2, 17, 200])
def test_a_fine_grid_matches_its_points_wherever_it_lies(rows, origin):
    weights, means, covariances = random_parameters(6, 2, 0.5)
    gaussians = Gaussians(weights, means + origin, covariances)
    grid = Grid((origin - 9, origin + 9), (origin - 2.1, origin + 3), (rows, 20))
    assert_close(
        gaussians.log_density_grid(grid).ravel(), gaussians.log_density(grid.points), 1e-10
    )
