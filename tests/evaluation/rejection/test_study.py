import pickle
from dataclasses import fields

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline

from tests.support import assert_close
from uncertainty import (
    KDE,
    CautiousClassifier,
    Dataset,
    GaussianClassifier,
    GenerativeClassifier,
    Grid,
    InputError,
    load_dataset,
    load_scenario,
)
from uncertainty.evaluation.rejection.study import rejection_study
from uncertainty.models.base import BayesMember
from uncertainty.rejection import set_metrics

NEW_CLASS = load_scenario("new-class")
WINE = load_dataset("wine", features=range(13))
DEFAULT = GenerativeClassifier(KDE())


@pytest.mark.parametrize(
    ("conformity", "measure"), [("density", "entropy"), ("probability", "rescaled_error")]
)
def test_every_level_agrees_with_a_cautious_classifier_on_the_same_split(conformity, measure):
    study = rejection_study(
        NEW_CLASS,
        DEFAULT,
        n_train=400,
        n_test=300,
        seed=2,
        conformity=conformity,
        aleatoric=measure,
    )
    twin = CautiousClassifier(DEFAULT, conformity=conformity, calibration_size=0)
    twin.fit(study.fitting.X, study.fitting.y).calibrate(study.calibration.X, study.calibration.y)
    X, y = NEW_CLASS.sample_test(300, seed=2)
    assert np.array_equal(study.p_values, twin.p_values(X))
    assert np.array_equal(study.classes[study.predicted], twin.predict(X))
    assert np.array_equal(study.correct, twin.predict(X) == y)
    assert_close(study.probabilities, twin.predict_proba(X), 1e-9)
    assert study.shift == twin.detect_shift(X)
    for index, alpha in list(enumerate(study.alphas))[::6]:
        sets = twin.predict_set(X, alpha)
        metrics = set_metrics(sets, study.test.codes, study.predicted)
        for field in fields(metrics):
            found = getattr(study.metrics, field.name)[index]
            np.testing.assert_equal(found, getattr(metrics, field.name))
        np.testing.assert_equal(study.metrics.f_beta(2)[index], metrics.f_beta(2))
        for rule, curve in study.rules.items():
            kept = ~twin.rejects(X, alpha, rule=rule, measure=measure)
            accuracy = study.correct[kept].mean() if kept.any() else np.nan
            found = curve.rejection_rate[index], curve.kept_accuracy[index], curve.n_kept[index]
            np.testing.assert_equal(found, (np.mean(~kept), accuracy, kept.sum()))
        covered = [sets[y == label, code].mean() for code, label in enumerate("ABCD")]
        assert study.coverage.observed[:, index].tolist() == covered
        assert study.fitting_rejection_rate[index] == twin.rejects(study.fitting.X, alpha).mean()
        assert study.band[index] == study.shift.band(alpha)


def test_the_model_is_fitted_once_and_asked_once_about_each_part(monkeypatch):
    calls = []

    def counted(method):
        return lambda *arguments: calls.append(method.__name__) or method(*arguments)

    monkeypatch.setattr(GenerativeClassifier, "fit", counted(GenerativeClassifier.fit))
    monkeypatch.setattr(BayesMember, "log_density", counted(BayesMember.log_density))
    rejection_study(NEW_CLASS, DEFAULT)
    assert calls == ["fit", *["log_density"] * 3]
    assert not hasattr(DEFAULT, "classes_")


def test_the_seed_fixes_a_study_and_it_survives_pickling():
    def run(seed):
        return rejection_study(WINE, ExtraTreesClassifier(3), conformity="probability", seed=seed)

    assert np.array_equal(pickle.loads(pickle.dumps(run(1))).p_values, run(1).p_values)
    assert not np.array_equal(run(1).test.rows, run(2).test.rows)


def test_a_table_is_split_by_class_and_keeps_its_row_numbers():
    study = rejection_study(WINE, DEFAULT)
    parts = study.fitting, study.calibration, study.test
    assert sorted(np.concatenate([part.rows for part in parts])) == list(range(178))
    for part in parts:
        assert np.array_equal(part.X, WINE.X[part.rows])
        assert np.array_equal(study.classes[part.codes], WINE.y[part.rows])
        assert np.abs(np.bincount(part.codes) - np.bincount(WINE.codes) / 3).max() < 1.5
    assert study.correct.mean() > 0.9
    smaller = rejection_study(WINE, DEFAULT, n_train=60)
    assert np.array_equal(smaller.test.rows, study.test.rows)
    assert "The study uses 119 of the table's 178 rows." in smaller.notes


def test_only_the_fitting_rows_set_a_table_s_scale():
    classifier = GenerativeClassifier(KDE(1.0))
    study = rejection_study(WINE, classifier)
    X = WINE.X.copy()
    X[np.concatenate([study.calibration.rows, study.test.rows[1:]]), 0] *= 3
    altered = rejection_study(Dataset(X, WINE.y), classifier)
    assert_close(np.log(altered.probabilities[0]), np.log(study.probabilities[0]), 1e-10)


def test_a_table_s_units_do_not_matter():
    classifier = GenerativeClassifier(KDE(1.0))
    rescaled = Dataset(WINE.X * np.logspace(-30, 30, 13), WINE.y)
    plain, other = (rejection_study(table, classifier) for table in (WINE, rescaled))
    assert np.array_equal(plain.p_values, other.p_values)


@pytest.mark.parametrize(
    "source", [NEW_CLASS.with_unseen(share=0), Dataset(*NEW_CLASS.sample(3000))]
)
def test_a_hidden_class_is_new_at_test_time(source):
    whole, study = (rejection_study(source, DEFAULT, hidden=label) for label in (None, "B"))
    assert study.classes.tolist() == ["A", "C", "D"]
    assert np.array_equal(study.fitting.X, whole.fitting.X[whole.fitting.y != "B"])
    assert "B" not in study.calibration.y
    assert np.array_equal(study.test.codes == -1, whole.test.y == "B")
    assert (whole.shift.alarm, study.shift.alarm) == (False, True)
    assert any("Class B is hidden" in note for note in study.notes)


@pytest.mark.parametrize("conformity", ["density", "probability"])
@pytest.mark.parametrize("classifier", [DEFAULT, make_pipeline(PCA(1), GaussianClassifier())])
def test_the_grid_gives_the_p_values_of_the_points_on_it(classifier, conformity):
    X, y = NEW_CLASS.sample(900)
    table = Dataset(np.clip(np.round(X), -9, 9) * [1, 100] + [0, 5], y)
    study = rejection_study(table, classifier, conformity=conformity)
    on_grid = study.grid_p_values(Grid((-9, 10), (-895, 905), (19, 20)))
    columns, rows = ((study.test.X - [-9, -895]) / [1, 100]).astype(int).T
    assert on_grid.shape == (19, 20, 4)
    assert np.array_equal(on_grid[rows, columns], study.p_values)


def test_coverage_strays_from_the_expected_by_its_standard_error():
    def study(seed):
        sizes = {"n_train": 152, "n_test": 200, "alphas": [0.29]}
        return rejection_study(NEW_CLASS, GaussianClassifier(), seed=seed, **sizes)

    studies = [study(seed) for seed in range(100)]
    runs = [one.coverage for one in studies]
    assert runs[0].expected.ravel().tolist() == [0.75] * 4
    assert studies[0].smallest_alpha.tolist() == [0.05] * 4
    z = [(run.observed - run.expected) / run.standard_error for run in runs]
    assert abs(np.mean(z)) < 0.15
    assert np.std(z) == pytest.approx(1, abs=0.1)


def test_rules_compare_at_equal_rates_and_grow_noisy():
    rules = rejection_study(load_scenario("cross"), GaussianClassifier()).rules
    density, aleatoric, both = (curve.accuracy_at(0.3) for curve in rules.values())
    assert density < both < aleatoric
    noise = rules["aleatoric"].standard_error
    assert noise[-2] > 3 * noise[0]
    assert np.isnan(rules["density"].accuracy_at(1))


def test_a_tiny_table_gives_notes_and_no_alarm():
    study = rejection_study(Dataset(WINE.X[[0, 1, 2, 3, 4, 60]], list("aaaaab")), DEFAULT)
    assert (study.p_values[:, 1] == 1).all()
    assert np.isnan(study.coverage.observed[1]).all()
    assert [note[:7] for note in study.notes_at(0.1)] == ["Class a", "Class b"]
    assert "cannot fire" in study.shift.verdict


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (WINE, {"hidden": "class_9"}, "no class 'class_9'"),
        (load_scenario("cross"), {"hidden": "A"}, "one class"),
        (WINE, {"n_train": 178}, "178 rows, too few"),
        (WINE, {"n_train": 2}, "at least 3"),
        (WINE, {"n_test": 0}, "n_test"),
        (WINE, {"alphas": [0.5, 0.1]}, "ascending"),
        (WINE, {"alphas": [0.5, 2]}, "0 to 1"),
        (WINE, {"aleatoric": "jsd"}, "entropy, rescaled_error"),
    ],
)
def test_refusals(source, options, words):
    with pytest.raises(InputError, match=words):
        rejection_study(source, DEFAULT, **options)


def test_a_map_of_many_features_is_refused():
    with pytest.raises(InputError, match="two features"):
        rejection_study(WINE, DEFAULT).grid_p_values(NEW_CLASS.window)
