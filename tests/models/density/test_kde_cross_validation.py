"""The bandwidth with the highest leave-one-out likelihood."""

from functools import cache, partial

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.datasets import load_wine

from tests.models.density import naive
from tests.models.density.samples import clusters, fit_sets
from tests.support import assert_close
from uncertainty import KDE, Dataset, GenerativeClassifier, fit_ensemble, load_scenario
from uncertainty.models.cost import model_cost
from uncertainty.models.density.kde import cross_validation
from uncertainty.models.density.kde.kernels import KERNELS, KernelSum


def multiple(train, **options):
    return KDE("cv", **options).fit(train).bandwidth_ / KDE().fit(train).bandwidth_


def bootstrap(train):
    return train[np.random.default_rng(1).integers(len(train), size=len(train))]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("n", "d"), [(30, 1), (60, 2), (120, 2), (110, 3)])
def test_the_choice_is_the_top_of_the_naive_likelihood(n, d, kernel):
    train = bootstrap(clusters(n, d=d))
    rule = KDE().fit(train).bandwidth_
    best = minimize_scalar(
        lambda power: -naive.leave_one_out(train, rule * np.exp(power), kernel),
        bounds=(-3, 1),
        options={"xatol": 0.005},
    )
    # A parabola through steps of 41% finds the top to a few percent.
    assert multiple(train, kernel=kernel) == pytest.approx(np.exp(best.x), rel=0.05)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("width", [0.01, 0.5])
@pytest.mark.parametrize("way", [cross_validation._sums_alone, cross_validation._sums_together])
def test_sums_without_copies_are_exact_also_at_isolated_points(way, kernel, width):
    train = bootstrap(np.vstack([clusters(900), [[30, 30]] * 3]))
    points, ids, copies = np.unique(train, axis=0, return_inverse=True, return_counts=True)
    weights = copies / copies.max()
    kernels = KernelSum(KERNELS[kernel], points, np.full(2, width), *np.ones((2, len(points))))
    sums = way(kernels, weights[None], ids)[0] + np.log(copies.max())
    constant = 2 * (KERNELS[kernel].log_peak - np.log(width))
    for row in np.argsort(train[:, 0])[::-30]:
        rest = train[ids != ids[row]]
        expected = naive.kde(rest, train[[row]], width, kernel=kernel)[0] + np.log(len(rest))
        assert_close(sums[row] + constant, expected, 1e-6)


def test_copies_do_not_narrow_the_kernels():
    train = clusters(150)
    once, thrice = (KDE("cv").fit(np.tile(train, (times, 1))).bandwidth_ for times in (1, 3))
    assert thrice == pytest.approx(once, rel=0.05)


def test_a_share_of_the_points_chooses_nearly_as_all_do(monkeypatch):
    train = clusters(2000, d=3)
    assert cross_validation.most_left_out(2000, 3, is_gaussian=True) == 500
    by_some = multiple(train)
    monkeypatch.setattr(cross_validation, "MOST_PAIRS", 2000**2)
    assert by_some == pytest.approx(multiple(train), rel=0.15)


def test_scale_and_adaptivity_apply_to_the_choice():
    train, queries = clusters(90), clusters(20, seed=1)
    chosen = KDE("cv").fit(train).bandwidth_
    density = KDE("cv", scale=2, adaptive=0.5).fit(train)
    expected = naive.kde(train, queries, 2 * chosen, adaptive=0.5)
    assert_close(density.score_samples(queries), expected, 1e-9)


def test_units_constant_features_and_wild_values_do_not_sway_it():
    train = clusters(150)
    chosen = KDE("cv").fit(train).bandwidth_
    assert KDE("cv").fit(train * [1e-9, 1e9]).bandwidth_ == pytest.approx(chosen * [1e-9, 1e9])
    flat = KDE("cv").fit(np.column_stack([train, np.full(150, 7.0)]))
    assert flat.bandwidth_[:2] == pytest.approx(chosen, rel=0.05)
    (wild,) = fit_sets(KDE("cv"), [np.vstack([train, [1e9, 0]])])
    assert wild.kernels.bandwidth == pytest.approx(chosen, rel=0.05)


def test_a_feature_with_two_values_keeps_its_rounding_and_leaves_the_other_alone():
    values = np.random.default_rng(0).standard_normal((200, 1))
    density = KDE("cv").fit(np.column_stack([values, np.arange(200) % 2]))
    assert density.bandwidth_[1] == pytest.approx(12**-0.5)
    assert 0.2 < density.bandwidth_[0] < 0.7
    assert "coarse values" in density.notes_[0]


@pytest.mark.parametrize("rows", [[0], [0, 0], [0, 1], [0, 1, 2, 2, 1, 0]])
def test_too_few_different_points_keep_the_rule(rows):
    assert_close(multiple(clusters(3)[rows]), 1, 0)


@pytest.mark.parametrize("most_values", [100_000, 10])
def test_each_member_chooses_the_top_of_its_own_naive_likelihood(most_values, monkeypatch):
    monkeypatch.setattr(cross_validation, "MOST_VALUES_TO_SHARE", most_values)
    train, rule = clusters(40), np.array([1.5, 1.0])
    counts = np.random.default_rng(2).poisson(1, (3, 40))
    found = cross_validation.best_multiples(KERNELS["gaussian"], train, counts / 1, rule, 0 * rule)

    def likelihood(own, power):
        rows = train.repeat(own, axis=0)
        return naive.leave_one_out(rows, rule * cross_validation.STEP**power)

    powers = [cross_validation._peak(cache(partial(likelihood, own))) for own in counts]
    assert_close(found, cross_validation.STEP ** np.array(powers), 1e-6)
    assert np.ptp(powers) > 0.2


def test_members_choose_nearly_as_plain_fits_to_their_rows_do():
    ensemble = fit_ensemble(load_scenario("six-three-one"), GenerativeClassifier(KDE()))
    shared = np.log([member.densities[0].kernels.bandwidth for member in ensemble.members])
    first = ensemble.classes[0]
    alone = np.log([KDE().fit(X[y == first]).bandwidth_ for X, y in ensemble.training_sets])
    assert np.abs(shared - alone).max() < 0.05
    assert shared.std(axis=0) == pytest.approx(alone.std(axis=0), rel=0.1)


def test_each_set_chooses_alone():
    sets = [clusters(120, seed) for seed in range(3)]
    for together, train in zip(fit_sets(KDE("cv"), sets), sets, strict=True):
        assert_close(together.kernels.bandwidth, KDE("cv").fit(train).bandwidth_, 1e-12)


@pytest.mark.parametrize(("n", "most"), [(250, 0.7), (5000, 0.45)])
def test_it_lowers_the_map_error_where_classes_have_clusters(n, most):
    scenario = load_scenario("six-three-one")
    by_rule, by_cv = (
        fit_ensemble(scenario, GenerativeClassifier(KDE(rule)), n_train=n, n_members=5)
        .held_out()
        .means([])["map_error"]
        for rule in ("normal", "cv")
    )
    assert by_cv < most * by_rule


def test_a_tables_bootstrap_is_accurate():
    ensemble = fit_ensemble(Dataset(*load_wine(return_X_y=True)), GenerativeClassifier(KDE("cv")))
    assert ensemble.held_out().correct.mean() > 0.9


def test_its_cost_is_counted_and_linear_in_a_large_table():
    def seconds(rule, n):
        return model_cost(KDE(rule), n, 20, np.arange(1)).fit

    assert seconds("cv", 1e5) > 100 * seconds("normal", 1e5)
    assert seconds("cv", 1e6) == pytest.approx(10 * seconds("cv", 1e5), rel=0.01)
