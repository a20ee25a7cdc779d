"""The networks as classifiers: conventions, repeatability, awkward data and bad arguments."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

import uncertainty as um
from uncertainty.models import networks
from uncertainty.models.networks import base

KINDS = (getattr(um, name) for name in networks.__all__ if name != "HamiltonianNetwork")
QUICK = [kind(n_steps=40) for kind in KINDS]
X, Y = um.load_scenario("two-blobs").sample(200)


@pytest.fixture(params=QUICK, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param).set_params(random_state=0)


@pytest.mark.slow
@parametrize_with_checks([*QUICK, um.HamiltonianNetwork(n_draws=30)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_a_fit_depends_on_its_own_set_and_seed_alone(model, monkeypatch):
    rng = np.random.default_rng(0)
    sets, codes = rng.normal(size=(5, 37, 3)), rng.integers(3, size=(5, 37))
    model.set_params(width=13)
    monkeypatch.setattr(base, "UNITS_AT_ONCE", 3 * 13)
    together = model.fit_sets(sets, codes, 3, range(5))
    for seed, fit in enumerate(together):
        (alone,) = model.fit_sets(sets[[seed]].copy(order="F"), codes[[seed]], 3, [seed])
        np.testing.assert_array_equal(alone.log_joint(sets[0]), fit.log_joint(sets[0]))
    (other,) = model.fit_sets(sets[:1], codes[:1], 3, [9])
    assert not np.allclose(other.log_joint(sets[0]), together[0].log_joint(sets[0]))


@pytest.mark.parametrize("resampling", [None, "same"])
def test_any_number_of_jobs_gives_the_same_numbers(model, resampling):
    source, grid = um.load_scenario("moons"), um.Grid((-6, 6), (-6, 6), (40, 40))
    options = {"n_train": 5000, "n_members": 5, "resampling": resampling}
    model.set_params(random_state=None)
    one, three = (um.fit_ensemble(source, model, n_jobs=n, **options).maps(grid) for n in (1, 3))
    assert one["jsd"].max() > 0
    np.testing.assert_array_equal(one["jsd"], three["jsd"])


@pytest.mark.parametrize("unit", [2.0**-1000, 2.0**1015])
def test_units_do_not_matter(model, unit):
    expected = model.fit(X, Y).predict_proba(X)
    np.testing.assert_array_equal(model.fit(X * unit, Y).predict_proba(X * unit), expected)


def test_constant_columns_are_ignored(model):
    def widened(*constants):
        return np.column_stack([X, np.tile(constants, (len(X), 1))])

    expected = model.fit(widened(0, 0.1), Y).predict_proba(widened(0, 0.1))
    np.testing.assert_array_equal(model.predict_proba(widened(5, -1e308)), expected)


@pytest.mark.parametrize("value", [1e6, -1e308])
def test_a_wild_row_does_not_spoil_the_others(model, value):
    expected = model.fit(X, Y).score(X, Y)
    wild = np.vstack([[value, value], X[1:]])
    assert model.fit(wild, Y).score(X, Y) > expected - 0.05 > 0.7


@pytest.mark.parametrize("unit", [1, 1e-300])
def test_the_farthest_points_get_probabilities(model, unit):
    far = np.array([[1e308, -1e308], [-1e308, 0], [1e40, 1e40]])
    np.testing.assert_allclose(model.fit(X * unit, Y).predict_proba(far).sum(axis=1), 1)


def test_one_row_of_one_class(model):
    (fit,) = model.fit_sets(X[None, :1], np.array([[1]]), 2, [0])
    assert np.isfinite(fit.log_joint(X)).all()
    with pytest.raises(um.InputError, match="only one class"):
        model.fit(X[:1], ["a"])


def test_a_class_without_points_is_never_the_answer(model):
    codes = 2 * np.unique(Y, return_inverse=True)[1]
    (fit,) = model.fit_sets(X[None], codes[None], 3, [0])
    assert set(fit.log_joint(X).argmax(axis=0)) == {0, 2}


def test_many_features_and_classes(model):
    pixels, digits = load_digits(return_X_y=True)
    model.set_params(n_steps=150).fit(pixels[::2], digits[::2])
    assert model.score(pixels[1::2], digits[1::2]) > 0.9


@pytest.mark.parametrize("kind", [um.Network, um.EvidentialNetwork, um.PosteriorNetwork])
def test_noise_is_not_learned_by_heart_but_a_few_clear_rows_are_learned(kind):
    rng = np.random.default_rng(0)
    noise, coins = rng.normal(size=(1400, 10)), rng.integers(2, size=1400)
    copies = rng.integers(400, size=400)
    fitted = kind(random_state=0).fit(noise[copies], coins[copies])
    assert log_loss(coins[400:], fitted.predict_proba(noise[400:])) < 0.8
    wines, grapes = load_wine(return_X_y=True)
    assert kind(random_state=0).fit(wines[::6], grapes[::6]).score(wines, grapes) > 0.85


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (um.Network(prior="flat"), "prior must be one of weak, fan-in"),
        (um.HamiltonianNetwork(n_draws=5), "n_draws must be a whole number"),
        (um.HamiltonianNetwork(n_draws=10**9), "fewer rows"),
        (um.LaplaceNetwork(2000), "narrower network"),
        (um.HeteroscedasticNetwork(1), "dropout must be below 1"),
        (um.Network(0), "width must be a whole number"),
        (um.VariationalNetwork(2.5), "width must be a whole number"),
        (um.Network(n_steps="many"), "n_steps must be a whole number"),
        (um.Network(10**7), "narrower network"),
        (um.Network(n_steps=10**12), "fewer steps"),
        (um.Network(random_state="a"), "seed"),
        (um.DropoutNetwork(1), "dropout must be below 1"),
        (um.DropoutNetwork(-0.1), "dropout must be a number from 0 to 1"),
        (um.EvidentialNetwork(np.nan), "penalty must be a number from 0 to 1"),
        (um.EvidentialNetwork(loss="hinge"), "loss must be one of cross-entropy, brier"),
        (um.PriorNetwork(None), "penalty must be a number from 0 to 1"),
    ],
)
def test_bad_arguments_are_refused(bad, words):
    with pytest.raises(um.InputError, match=words):
        bad.fit(X, Y)
    with pytest.raises(um.InputError, match=words):
        um.fit_ensemble(um.load_scenario("two-blobs"), bad)
