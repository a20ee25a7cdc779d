"""What a cautious classifier promises over many seeded runs."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from uncertainty import (
    KDE,
    CautiousClassifier,
    GaussianClassifier,
    GenerativeClassifier,
    KNNDensity,
    Mixture,
    load_scenario,
)
from uncertainty.rejection import set_metrics

SCENARIO = load_scenario("six-three-one")
NEW_CLASS = load_scenario("new-class")
NO_SHIFT = NEW_CLASS.with_unseen(share=0)
PERCENTS = np.array([[5], [10], [29]])
DENSITIES = [KDE(), KDE(adaptive=0.5), KDE(kernel="t7"), KNNDensity(3), Mixture(2)]


def miss_rates(classifier, draw, *, refit=False, **options):
    """The mean and its standard error over 200 splits, (levels, classes), and what is expected.

    The promise holds for any fit, so one will do. Only a ``refit`` would show a leak in the split.
    """
    rates, model = [], CautiousClassifier(classifier, **options)
    for seed in range(200):
        X, y = draw(seed)
        if refit or seed == 0:
            model.set_params(random_state=seed).fit(X[:154], y[:154])
        else:
            model.calibrate(X[:77], y[:77])
        p = model.p_values(X[154:])
        own = [p[y[154:] == label, code] for code, label in enumerate(model.classes_)]
        rates.append([(values <= PERCENTS / 100).mean(axis=1) for values in own])
    n = model.calibration_counts_
    expected = PERCENTS * (n + 1) // 100 / (n + 1)
    return np.mean(rates, axis=0).T, np.std(rates, axis=0).T / np.sqrt(200), expected


def plain(seed):
    return SCENARIO.sample(484, seed)


@pytest.mark.parametrize(
    ("classifier", "conformity"),
    [
        *((GenerativeClassifier(density), "density") for density in DENSITIES),
        (GaussianClassifier("EII"), "density"),  # Far from the truth.
        (GaussianClassifier(), "probability"),
    ],
    ids=repr,
)
def test_each_class_is_missed_at_exactly_the_promised_rate(classifier, conformity):
    mean, error, expected = miss_rates(classifier, plain, conformity=conformity)
    assert np.all(np.abs(mean - expected) <= 3.5 * error)


@pytest.mark.parametrize("density", [KDE(), KNNDensity(3), Mixture()], ids=repr)
def test_tied_data_is_missed_at_most_at_alpha(density):
    def rounded(seed):
        X, y = plain(seed)
        return np.round(X / 2), y

    mean, _, _ = miss_rates(GenerativeClassifier(density), rounded)
    assert np.all(mean <= PERCENTS / 100)


def test_a_learned_projection_keeps_the_promised_rate():
    def with_noise(seed):
        # With this many useless features, a projection that saw calibration rows would overfit.
        X, y = plain(seed)
        return np.hstack([X, np.random.default_rng(seed).normal(size=(len(X), 30))]), y

    pipeline = make_pipeline(LinearDiscriminantAnalysis(), GaussianClassifier())
    mean, error, expected = miss_rates(pipeline, with_noise, refit=True)
    assert np.all(np.abs(mean - expected) <= 3.5 * error)


@pytest.mark.parametrize("seed", range(3))
def test_on_the_cross_rejecting_by_density_hurts_and_by_entropy_helps(seed):
    cross = load_scenario("cross")
    model = CautiousClassifier(GaussianClassifier()).fit(*cross.sample(4000, seed))
    X, y = cross.sample_test(4000, seed)
    codes, predicted = (np.searchsorted(cross.classes, labels) for labels in (y, model.predict(X)))
    all_kept, half_kept = (set_metrics(model.predict_set(X, a), codes, predicted) for a in (0, 0.5))
    assert half_kept.kept_accuracy <= all_kept.kept_accuracy - 0.05
    rejected = model.rejects(X, 0.2, rule="aleatoric")
    assert rejected.mean() == pytest.approx(0.2, abs=0.03)
    assert np.mean((codes == predicted)[~rejected]) > all_kept.kept_accuracy + 0.03


def alarm_rates(classifier, n_train, test_scenarios, runs):
    alarms = []
    for seed in range(runs):
        model = CautiousClassifier(classifier).fit(*NEW_CLASS.sample(n_train, seed))
        samples = (scenario.sample_test(4000, seed)[0] for scenario in test_scenarios)
        alarms.append([model.detect_shift(X).alarm for X in samples])
    return np.mean(alarms, axis=0)


def with_shares(*shares):
    groups = (replace(g, prior=share) for g, share in zip(NO_SHIFT.groups, shares, strict=True))
    return replace(NO_SHIFT, groups=tuple(groups))


@pytest.mark.parametrize(
    ("classifier", "runs"), [(GaussianClassifier(), 100), (GenerativeClassifier(KDE(0.5)), 20)]
)
def test_the_alarm_fires_for_a_new_class_and_not_for_new_shares(classifier, runs):
    scenarios = [NEW_CLASS, NO_SHIFT, with_shares(1, 97, 1, 1)]
    power, *false_alarms = alarm_rates(classifier, 8000, scenarios, runs)
    assert power >= 0.95
    assert max(false_alarms) <= 0.02


def test_a_small_training_set_raises_no_false_alarms():
    scenarios = [NO_SHIFT, with_shares(1, 97, 1, 1)]
    assert alarm_rates(GaussianClassifier(), 400, scenarios, 100).max() <= 0.02
