import numpy as np
import pytest

from tests.models.density import naive
from tests.models.density.samples import WINDOW, clusters, on_grid
from tests.support import assert_close, load_reference
from uncertainty import KDE, Grid, InputError
from uncertainty.models.density.kde.lattice import log_sum_on_lattice

EXACT = 1e-10
VARIANTS = [
    {},
    {"adaptive": 0.5},
    {"adaptive": 1.0},
    {"kernel": "t7"},
    {"kernel": "t7", "adaptive": 0.5},
]
each_variant = pytest.mark.parametrize("settings", VARIANTS, ids=str)


@pytest.mark.parametrize("case", load_reference("kde")["cases"])
def test_matches_the_reference(case):
    bandwidth = "normal" if case["bandwidth_rule"] == "normal" else case["bandwidth"]
    kde = KDE(bandwidth, adaptive=case["adaptive"], kernel=case["kernel"]).fit(case["train"])
    assert_close(kde.bandwidth_, case["bandwidth"], 1e-12)
    assert_close(kde.score_samples(case["query"]), case["log_density_exact"], 1e-7)


@pytest.mark.slow
@each_variant
@pytest.mark.parametrize("bandwidth", [0.01, 0.1, 0.5, (0.1, 2.0)], ids=str)
@pytest.mark.parametrize("n", [1, 7, 300])
def test_a_grid_is_exact_out_to_its_corners(n, bandwidth, settings):
    train = clusters(n)
    density = KDE(bandwidth, **settings)
    if n == 7:  # So few points look coarse, which would widen the narrowest kernels.
        train[-1] = train[0] + 1e-5
    expected = naive.kde(train, WINDOW.points, bandwidth, **settings)
    assert_close(on_grid(density, train, WINDOW), expected, EXACT)


@pytest.mark.slow
@pytest.mark.parametrize("settings", VARIANTS[:2], ids=str)
@pytest.mark.parametrize("bandwidth", [0.1, 0.5])
def test_a_grid_is_exact_for_many_points(bandwidth, settings):
    train = clusters(1500)
    expected = naive.kde(train, WINDOW.points, bandwidth, **settings)
    assert_close(on_grid(KDE(bandwidth, **settings), train, WINDOW), expected, EXACT)


@each_variant
@pytest.mark.parametrize(
    "grid",
    [
        Grid((1e4, 1e4 + 5), (-3e5, 2e5), (9, 12)),
        Grid((-1e-3, 1e-3), (0, 1e-4), (2, 17)),
        Grid((-1e6, 1e6), (-1e6, 1e6), (11, 11)),
        Grid((3, 40), (-30, 1), (20, 2)),
    ],
    ids=["far", "tiny", "huge", "beside"],
)
def test_any_window_is_exact(grid, settings):
    train = clusters(200)
    expected = naive.kde(train, grid.points, 0.3, **settings)
    assert_close(on_grid(KDE(0.3, **settings), train, grid), expected, EXACT)


@each_variant
@pytest.mark.parametrize("d", [1, 2, 5])
def test_near_and_very_far_queries_are_exact(d, settings):
    train = clusters(150, d=d)
    queries = clusters(60, seed=1, d=d) * np.geomspace(1, 1e12, 60)[:, None]
    expected = naive.kde(train, queries, 0.4, **settings)
    assert_close(KDE(0.4, **settings).fit(train).score_samples(queries), expected, EXACT)


@pytest.mark.parametrize("settings", VARIANTS[:2], ids=str)
@pytest.mark.parametrize("bandwidth", [0.1, 0.6])
@pytest.mark.parametrize("outlier", [0.0, 30.0, 1e9])
def test_many_queries_are_exact(outlier, bandwidth, settings):
    train, queries = clusters(900), clusters(900, seed=1) * 1.5
    train[0] += outlier
    queries[:2] = train[0] + 0.2, -train[0]
    expected = naive.kde(train, queries, bandwidth, **settings)
    assert_close(KDE(bandwidth, **settings).fit(train).score_samples(queries), expected, EXACT)


@pytest.mark.parametrize("adaptive", [0.0, 0.2])
@pytest.mark.parametrize("outlier", [0.0, 1e9])
def test_the_lattice_answers_for_the_bulk_whatever_an_outlier_does(outlier, adaptive):
    train = clusters(2000)
    train[0] += outlier
    fitted = KDE(0.7, adaptive=adaptive).fit(train)._fitted
    values = log_sum_on_lattice(fitted.kernels, fitted.kernels.points) + fitted.log_constant
    assert np.isfinite(values[1:]).all()
    assert_close(values[1:200], naive.kde(train, train[1:200], 0.7, adaptive=adaptive), EXACT)


def test_scale_multiplies_any_bandwidth():
    train = clusters(50)
    assert_close(KDE(scale=3).fit(train).bandwidth_, 3 * KDE().fit(train).bandwidth_, 1e-14)
    assert_close(KDE((1, 2), scale=3).fit(train).bandwidth_, [3, 6], 1e-14)


def test_no_kernel_is_narrower_than_the_rounding():
    train = np.repeat([[0.0, 0.0], [1.0, 1.0]], [400, 2], axis=0)
    kde = KDE().fit(train)
    assert (kde.bandwidth_ >= 12**-0.5).all()
    assert "coarse" in kde.notes_[0]


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        ({"bandwidth": 0}, "bandwidth"),
        ({"bandwidth": [1, 2, 3]}, "bandwidth"),
        ({"bandwidth": np.nan}, "NaN"),
        ({"bandwidth": "scott"}, "normal"),
        ({"scale": -1}, "scale"),
        ({"adaptive": 1.5}, "adaptive"),
        ({"kernel": "box"}, "t7"),
    ],
)
def test_a_bad_setting_is_named(settings, word):
    with pytest.raises(InputError, match=word):
        KDE(**settings).fit(clusters(20))


@pytest.mark.parametrize("seed", range(40))
def test_random_data_windows_and_queries_are_exact(seed):
    rng = np.random.default_rng(seed)
    n, bandwidth = int(10 ** rng.uniform(1.5, 2.8)), 10 ** rng.uniform(-1.3, 0.3, 2)
    train = clusters(n, seed) * 10 ** rng.uniform(-1, 0.5, 2) + 0.1 * rng.standard_t(2, (n, 2))
    center, half = rng.normal(0, 10, 2), 10 ** rng.uniform(-1, 2, 2)
    grid = Grid(*zip(center - half, center + half, strict=True), rng.integers(2, 40, 2))
    queries = rng.choice(train, 500) + rng.normal(0, 10 ** rng.uniform(-1, 1), (500, 2))
    settings = VARIANTS[seed % 2]
    density = KDE(bandwidth, **settings)
    expected = naive.kde(train, np.vstack([queries, grid.points]), bandwidth, **settings)
    assert_close(on_grid(density, train, grid), expected[500:], EXACT)
    assert_close(density.score_samples(queries), expected[:500], EXACT)


@each_variant
@pytest.mark.parametrize("bandwidth", [0.1, 1.0])
def test_many_features_are_exact(bandwidth, settings):
    train = clusters(120, d=64)
    queries = clusters(60, seed=1, d=64) * np.geomspace(1, 30, 60)[:, None]
    expected = naive.kde(train, queries, bandwidth, **settings)
    assert_close(KDE(bandwidth, **settings).fit(train).score_samples(queries), expected, EXACT)


@each_variant
def test_data_and_window_far_from_the_origin_are_exact(settings):
    train, grid = clusters(200) + 1e9, Grid((1e9 - 12, 1e9 + 12), (1e9 - 9, 1e9 + 15), (30, 41))
    expected = naive.kde(train, grid.points, 0.5, **settings)
    assert_close(on_grid(KDE(0.5, **settings), train, grid), expected, EXACT)


@pytest.mark.parametrize("bandwidth", ["normal", 0.08, 0.5])
def test_many_sums_on_a_grid_are_each_the_naive_sum_whatever_comes_with_them(bandwidth):
    grid = Grid((-30, 12), (-9, 15), (61, 83))
    trains = [clusters(40, seed=seed) * stretch for seed, stretch in enumerate([1, 0.05, 30, 0.3])]
    trains.insert(2, clusters(7))
    kdes = [KDE(bandwidth).fit(train) for train in trains]
    fitted, offsets, out = [kde._fitted for kde in kdes], np.arange(5.0), np.empty((5, 61, 83))
    fitted[0].write_grids(fitted, grid, offsets, out)
    for kde, train, offset, together in zip(kdes, trains, offsets, out, strict=True):
        assert_close(
            together.ravel() - offset, naive.kde(train, grid.points, kde.bandwidth_), 1e-10
        )
        alone = np.empty((1, 61, 83))
        kde._fitted.write_grids([kde._fitted], grid, offset[None], alone)
        assert np.array_equal(alone[0], together)
