import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.support import assert_close
from uncertainty import GaussianClassifier, InputError, fit_ensemble, load_scenario
from uncertainty.ensemble.resampling import checked_draws

THREE = load_scenario("six-three-one")


def rows_of(drawn):
    return drawn.X, drawn.codes


def fresh(scenario, n, seed=1, regions=()):
    return checked_draws(scenario, n, "fresh", seed, regions).training_set(2)


def collected(scenario, n):
    X, codes = fresh(scenario, 3, regions=[(-5, 5, -5, 5)] * (n // 40))
    return X[3:], codes[3:]


DRAWS = {
    "training": lambda scenario, n: rows_of(scenario.draw(n, 1)),
    "test": lambda scenario, n: rows_of(scenario.split(3, n, 1)[1]),
    "calibration": lambda scenario, n: rows_of(scenario.held_back(n, 1)[0]),
    "fresh": fresh,
    "collected": collected,
}


@pytest.mark.parametrize("rate", [0.05, 0.4, 2 / 3])
def test_the_truth_is_the_clean_truth_mixed_with_the_other_classes(rate):
    X, noisy = THREE.window.widened(8).points[::37], THREE.with_label_noise(rate)
    p = THREE.predict_proba(X)
    assert_close(noisy.predict_proba(X), (1 - rate) * p + rate * (1 - p) / 2, 1e-12)
    density = [np.logaddexp.reduce(one.log_joint(X)) for one in (noisy, THREE)]
    assert_close(*density, 1e-13)


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_labels_follow_the_truth(draw):
    noisy = THREE.with_label_noise(0.3)
    (X, codes), clean = draw(noisy, 30_000), draw(THREE, 30_000)[1]
    p = noisy.predict_proba(X)
    for code in range(3):
        shares = np.bincount(codes[clean == code]) / (clean == code).sum()
        assert_close(shares, np.where(np.arange(3) == code, 0.7, 0.15), 0.02)
        likeliest = p.argmax(axis=1) == code
        assert_close(np.eye(3)[codes[likeliest]].mean(axis=0), p[likeliest].mean(axis=0), 0.02)


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_more_noise_only_adds_flips_and_more_points_only_add_points(draw):
    (X, clean), (X1, few), (X2, many) = (
        draw(THREE.with_label_noise(rate), 1200) for rate in (0, 0.1, 0.3)
    )
    assert np.array_equal([X1, X2], [X, X])
    assert 0 < (few != clean).sum() < (many != clean).sum()
    assert np.array_equal(many[few != clean], few[few != clean])
    start, labels = draw(THREE.with_label_noise(0.3), 80)
    assert np.array_equal(labels, many[:80])
    assert_close(start, X[:80], 1e-14)


def test_no_noise_is_the_scenario_itself():
    assert THREE.with_label_noise(0.2).with_label_noise(0) == THREE


def test_a_test_only_class_neither_gives_nor_takes_labels():
    scenario = load_scenario("new-class")
    clean, noisy = (one.sample_test(2000)[1] for one in (scenario, scenario.with_label_noise(0.5)))
    assert np.array_equal(clean == "new", noisy == "new")
    assert (clean != noisy).mean() == pytest.approx(0.45, abs=0.04)


@pytest.mark.parametrize("resampling", ["fresh", "bootstrap"])
def test_no_class_is_left_without_training_points(resampling):
    for seed in range(20):
        draws = checked_draws(THREE.with_label_noise(0.6), 4, resampling, seed)
        assert set(draws.training_set(0)[1]) == {0, 1, 2}


def test_fresh_members_share_no_luck_in_the_number_of_flips():
    """Independent flips would stray by 6 in a typical draw, and all members alike."""
    blobs = load_scenario("two-blobs")
    clean, noisy = fresh(blobs, 202)[1], blobs.with_label_noise(0.25)
    flips = np.array([(fresh(noisy, 202, seed)[1] != clean).sum() for seed in range(100)])
    assert np.abs(flips - 50).max() <= 4
    assert flips.mean() == pytest.approx(50, abs=0.5)


@pytest.mark.parametrize("classifier", [GaussianClassifier(), LogisticRegression()])
def test_the_noise_map_has_the_noisy_truth(classifier):
    noisy = load_scenario("two-blobs").with_label_noise(0.2)
    ensemble = fit_ensemble(noisy, classifier, n_train=1000, n_members=3)
    assert_close(ensemble.scores([[-30, 0]])["noise"], 2 * 0.2 * 0.8, 1e-12)
    # 0.933 of the points are on their own side, and 0.8 of the labels are kept.
    assert ensemble.held_out().means()["accuracy"] == pytest.approx(0.76, abs=0.025)


@pytest.mark.parametrize("rate", [-0.1, 0.7, np.nan, np.inf, "0.1", None, True, [0.1]])
def test_an_impossible_rate_is_refused(rate):
    with pytest.raises(InputError, match=r"label noise must be a number from 0 to 0\.6667"):
        THREE.with_label_noise(rate)
