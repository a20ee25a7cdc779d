"""Test points that drift away from a model that stays."""

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression

import uncertainty as um
from uncertainty.data import SCENARIOS
from uncertainty.data.scenarios.file import scenario_text
from uncertainty.evaluation.calibration.scores import calibration_error

BLOBS = um.load_scenario("two-blobs")


def test_only_the_test_points_move_and_the_truth_with_them():
    still = um.load_scenario("new-class").with_label_noise(0.1)
    moved = still.shifted(0.5)
    for rows in (lambda s: s.draw(50, 1), lambda s: s.held_back(50, 1)[0]):
        assert np.array_equal(rows(moved).X, rows(still).X)
        assert np.array_equal(rows(moved).y, rows(still).y)
    (before, labels), (after, kept) = still.sample_test(200), moved.sample_test(200)
    radius = np.sqrt(still.sample(50_000)[0].var(axis=0).sum())
    assert after - before == pytest.approx(np.tile([0.6, 0.45], (200, 1)) * radius, rel=0.01)
    assert np.array_equal(labels, kept)
    assert moved.predict_proba(after) == pytest.approx(still.predict_proba(before))
    assert moved.shifted(0) == still != moved


@pytest.mark.parametrize("resampling", ["bootstrap", "fresh"])
def test_the_model_stays_with_collected_points_too(resampling):
    options = {"n_members": 2, "resampling": resampling, "regions": [(-1, 3, 0, 2)]}
    still, moved = (
        um.fit_ensemble(one, um.GaussianClassifier(), **options).predict_proba([[1, 1]])
        for one in (BLOBS, BLOBS.shifted(1))
    )
    assert np.array_equal(still, moved)


@pytest.mark.parametrize("id_", SCENARIOS)
def test_amount_one_is_severe_even_for_the_best_classifier(id_):
    scenario = um.load_scenario(id_).with_unseen(share=0)
    before, after = (
        np.mean(scenario.classes[scenario.predict_proba(X).argmax(axis=1)] == y)
        for X, y in (scenario.shifted(amount).sample_test(1000) for amount in (0, 1))
    )
    assert after < before - 0.2


@pytest.mark.parametrize("classifier", [um.GaussianClassifier(), LogisticRegression()])
def test_promises_hold_without_a_shift_and_break_under_one(classifier):
    ensemble = um.fit_ensemble(BLOBS, classifier, n_members=3)
    before, after = (row for _, row in um.shift_study(ensemble, [0, 1], alpha=0.2).iterrows())
    assert before["coverage"] == pytest.approx(0.8, abs=0.04)
    assert before.filter(like="flagged").tolist()[:3] == pytest.approx([0.2] * 3, abs=0.04)
    assert (before["alarm"], after["alarm"]) == (0, 1)
    assert before["calibration_error"] < 0.05 < 0.3 < after["calibration_error"]
    assert after["coverage"] < 0.4

    X, y = BLOBS.shifted(1).sample_test(2000)
    p = ensemble.predict_proba(X).mean(axis=0)
    assert after["accuracy"] == np.mean(BLOBS.classes[p.argmax(axis=1)] == y)
    assert after["total_entropy"] == pytest.approx(entropy(p, base=2, axis=1).mean())


def test_a_new_class_counts_as_wrong_in_the_calibration_error():
    assert calibration_error(np.array([[0.1, 0.9]] * 2), np.array([1, -1])) == pytest.approx(0.4)


@pytest.mark.parametrize("amount", [-0.1, float("nan"), 1e9, "1", True, None])
def test_a_bad_amount_is_refused(amount):
    with pytest.raises(um.InputError, match="A shift must be"):
        BLOBS.shifted(amount)


def test_neither_a_table_nor_a_file_takes_a_shift():
    with pytest.raises(um.InputError, match="Only a scenario"):
        um.shift_study(um.fit_ensemble(um.load_dataset("iris"), um.GaussianClassifier()))
    with pytest.raises(um.InputError, match="holds no shift"):
        scenario_text(BLOBS.shifted(1))
