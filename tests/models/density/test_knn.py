import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.models.density import naive
from tests.models.density.samples import WINDOW, clusters, on_grid
from tests.support import assert_close
from uncertainty import Grid, InputError, KNNDensity
from uncertainty.models.density.knn.search import radii_in_the_plane, radii_on_grid
from uncertainty.models.density.knn.walk import Walk


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("n", [30, 700])
@pytest.mark.parametrize("k", [3, 9])
def test_queries_match_sorted_distances(k, n, d):
    train = clusters(n, d=d)
    queries = clusters(60, seed=1, d=d) * np.geomspace(1, 1e12, 60)[:, None]
    actual = KNNDensity(k).fit(train).score_samples(queries)
    assert_close(actual, naive.knn(train, queries, k), 1e-12)


@pytest.mark.parametrize(
    ("n", "k"), [(9, 9), (40, 1), (40, 2), (200, 150), (140, 9), (900, 9), (900, 60)]
)
@pytest.mark.parametrize(
    "grid",
    [WINDOW, Grid((-1, 1), (-2, 0), (40, 33)), Grid((1e8, 2e8), (0, 1), (2, 9))],
    ids=["wide", "zoomed", "far"],
)
def test_a_grid_matches_sorted_distances(grid, n, k):
    train = clusters(n)
    assert_close(on_grid(KNNDensity(k), train, grid), naive.knn(train, grid.points, k), 1e-12)


def test_a_grid_is_exact_where_distances_tie():
    train, grid = clusters(400).round(), Grid((-8, 8), (-8, 8), (33, 33))
    with np.errstate(divide="ignore"):
        expected = np.minimum(naive.knn(train, grid.points, 9), np.log(9 / (400 * np.pi * 0.5**2)))
    assert_close(on_grid(KNNDensity(), train, grid), expected, 1e-12)


def test_too_few_points_all_count_as_neighbors():
    train, queries = clusters(4), clusters(10, seed=1)
    knn = KNNDensity(9).fit(train)
    assert_close(knn.score_samples(queries), naive.knn(train, queries, 4), 1e-12)
    assert "fewer than 9" in knn.notes_[0]


@pytest.mark.parametrize("k", [0, 2.5, "9"])
def test_k_must_be_a_count(k):
    with pytest.raises(InputError, match="k must be"):
        KNNDensity(k).fit(clusters(20))


def test_a_coarse_grid_over_crowded_points_matches_sorted_distances():
    train, grid = clusters(3000), Grid((-30, 30), (-30, 30), (24, 20))
    assert_close(on_grid(KNNDensity(), train, grid), naive.knn(train, grid.points, 9), 1e-12)


def test_close_neighbors_among_many_features_keep_their_digits():
    centers = clusters(20, d=40)
    train = centers.repeat(4, axis=0) + 1e-3 * np.random.default_rng(1).standard_normal((80, 40))
    queries = np.vstack([centers, clusters(20, seed=2, d=40)])
    actual = KNNDensity(3).fit(train).score_samples(queries)
    assert_close(actual, naive.knn(train, queries, 3), 1e-12)


@pytest.mark.parametrize("n", [5, 60, 180])
def test_few_points_in_the_plane_keep_their_ties(n):
    """Conformal p-values count ties, so no way of searching may round differently."""
    tree, queries = KDTree(clusters(n).round(1)), clusters(500, seed=1).round(1)
    radii = np.sqrt(np.sort(((queries[:, None] - tree.data) ** 2).sum(axis=-1))[:, 4])
    assert np.array_equal(radii_in_the_plane(tree, queries, 5), radii)


@pytest.mark.parametrize("unit", [1e-100, 1e149, 3e152])
def test_a_grid_matches_the_tree_in_any_unit(unit):
    tree = KDTree((clusters(300) + 10) * unit)
    grid = Grid((0, 20 * unit), (0, 20 * unit), (40, 40))
    expected = tree.query(grid.points, [9])[0].reshape(grid.shape)
    assert_close(radii_on_grid(tree, grid, 9) / unit, expected / unit, 1e-12)


def bootstraps(n, n_members=5):
    return np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), n_members).astype(float)


def radii_of_copies(train, weights, queries, k):
    squares = ((queries[:, None] - train) ** 2).sum(axis=-1)
    each = (np.sort(squares.repeat(own.astype(int), axis=1))[:, k - 1] for own in weights)
    return np.sqrt(list(each))


@pytest.mark.parametrize(("n", "k"), [(1, 1), (9, 9), (40, 1), (140, 9), (400, 300), (1500, 9)])
@pytest.mark.parametrize("digits", [1, 12], ids=["tied", "distinct"])
@pytest.mark.parametrize(
    "grid",
    [Grid((-30, 30), (-9, 9), (19, 26)), Grid((-1, 1), (-2, 0), (16, 9))],
    ids=["wide", "zoomed"],
)
def test_a_walk_gives_each_member_the_radii_of_its_copies(grid, digits, n, k):
    """To the last bit, so that neither ties nor ``n_jobs`` depend on who shares the search."""
    train, weights = clusters(n).round(digits), bootstraps(n)
    walk, expected = (
        Walk(KDTree(train), k, weights),
        radii_of_copies(train, weights, grid.points, k),
    )
    assert np.array_equal(walk.radii(grid.points), expected)
    assert np.array_equal(walk.radii_on_grid(grid).reshape(expected.shape), expected)


def test_a_walk_goes_on_for_a_member_that_lacks_a_whole_region():
    train, weights, grid = clusters(600), bootstraps(600), Grid((-9, 9), (-9, 9), (20, 20))
    weights[2] = 30 * (train[:, 0] >= np.sort(train[:, 0])[-20])
    walk, expected = (
        Walk(KDTree(train), 9, weights),
        radii_of_copies(train, weights, grid.points, 9),
    )
    assert np.array_equal(walk.radii(grid.points), expected)
    assert np.array_equal(walk.radii_on_grid(grid).reshape(expected.shape), expected)


@pytest.mark.parametrize("unit", [1e-100, 1e149, 3e152, 5e153])
def test_a_walk_matches_the_tree_in_any_unit(unit):
    train, weights = (clusters(300) + 10) * unit, bootstraps(300, 2)
    grid = Grid((0, 20 * unit), (0, 20 * unit), (40, 40))
    found = Walk(KDTree(train), 9, weights).radii_on_grid(grid)
    for radii, own in zip(found, weights.astype(int), strict=True):
        expected = KDTree(train.repeat(own, axis=0)).query(grid.points, [9])[0]
        np.testing.assert_allclose(radii, expected.reshape(grid.shape), rtol=1e-12)
