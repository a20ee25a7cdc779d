import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support import assert_close
from uncertainty import (
    KDE,
    CautiousClassifier,
    GaussianClassifier,
    GenerativeClassifier,
    InputError,
    load_scenario,
    measures,
    rejection,
)

SCENARIO = load_scenario("three-in-a-row")
X, y = SCENARIO.sample(300)
X_CAL, Y_CAL = SCENARIO.sample(297, seed=1)
X_TEST, _ = SCENARIO.sample_test(200)


def calibrated(classifier=None, **options):
    model = CautiousClassifier(classifier or GaussianClassifier(), calibration_size=0, **options)
    return model.fit(X, y).calibrate(X_CAL, Y_CAL)


@pytest.mark.slow
@parametrize_with_checks(
    [
        CautiousClassifier(GaussianClassifier()),
        CautiousClassifier(GenerativeClassifier(KDE()), conformity="probability"),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("classifier", "conformity", "method"),
    [
        (GenerativeClassifier(KDE()), "density", "class_log_density"),
        (GenerativeClassifier(KernelDensity(kernel="tophat")), "density", "class_log_density"),
        (GaussianClassifier(), "probability", "predict_proba"),
        (LogisticRegression(), "probability", "predict_proba"),
        (KNeighborsClassifier(), "probability", "predict_proba"),
    ],
    ids=repr,
)
def test_p_values_rank_the_chosen_score_within_each_class(classifier, conformity, method):
    model = calibrated(classifier, conformity=conformity)
    score = getattr(model.classifier_, method)
    own = [score(X_CAL)[label == Y_CAL, code] for code, label in enumerate("ABC")]
    expected = rejection.p_values(own, score(X_TEST))
    assert np.array_equal(model.p_values(X_TEST), expected)
    assert np.array_equal(model.predict_set(X_TEST), expected > 0.1)
    assert np.array_equal(model.predict_set(X_TEST, 0.29), expected > 0.29)
    assert model.predict_set(X_TEST, 0).all()


def test_far_away_densities_give_no_label_and_probabilities_a_confident_one():
    points = [[-3, 0], [1.5, 0], [500, 0]]
    assert calibrated().predict_set(points).tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]
    by_probability = calibrated(GaussianClassifier("EEE"), conformity="probability")
    assert by_probability.p_values(points)[2].tolist() == [0.01, 0.01, 1]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        lambda model: make_pipeline("passthrough", make_pipeline(model)),
        lambda model: GridSearchCV(model, {"covariance": ["VVV"]}, cv=2),
        lambda model: FrozenEstimator(model.fit(X, y)),
    ],
)
def test_a_classifier_that_is_already_fitted_needs_only_calibration(wrap):
    model = CautiousClassifier(wrap(GaussianClassifier()).fit(X, y)).calibrate(X_CAL, Y_CAL)
    assert np.array_equal(model.p_values(X_TEST), calibrated().p_values(X_TEST))
    assert_close(model.predict_proba(X_TEST), model.classifier.predict_proba(X_TEST), 1e-12)


def test_the_split_is_by_class_and_seeded_and_hidden_from_a_pipeline_s_steps():
    def fit(seed):
        pipeline = make_pipeline(StandardScaler(), GaussianClassifier())
        return CautiousClassifier(pipeline, calibration_size=0.29, random_state=seed).fit(X, y)

    assert fit(0).calibration_counts_.tolist() == [29, 29, 29]
    assert fit(0).classifier_[0].n_samples_seen_ == 300 - 87
    assert np.array_equal(fit(0).p_values(X), fit(0).p_values(X))
    assert not np.array_equal(fit(0).p_values(X), fit(1).p_values(X))


def test_a_pipeline_gets_data_frames_and_missing_values_as_they_are():
    frame = pd.DataFrame(X, columns=["u", "v"], index=np.arange(300)[::-1]).assign(text="words")
    frame.loc[3, "v"] = np.nan
    picker = make_column_transformer((SimpleImputer(), ["u", "v"]))
    model = CautiousClassifier(make_pipeline(picker, GaussianClassifier())).fit(frame, y)
    assert model.score(frame, y) > 0.85
    assert model.predict_set(frame).shape == (300, 3)


@pytest.mark.parametrize(("count", "words"), [(5, "has 5"), (0, "has none")])
def test_a_class_with_too_few_calibration_points_is_accepted_everywhere(count, words):
    keep = (Y_CAL != "C") | (np.cumsum(Y_CAL == "C") <= count)
    model = calibrated().calibrate(X_CAL[keep], Y_CAL[keep])
    assert model.predict_set([[-900, 900]]).tolist() == [[False, False, True]]
    assert model.smallest_alpha_.tolist() == [0.01, 0.01, 1 / (count + 1)]
    assert model.notes_ == [
        "Class C is accepted everywhere at α = 0.1: ruling it out needs 9 calibration points, "
        f"and it {words}."
    ]


def test_a_class_of_one_row_keeps_it_for_fitting():
    model = CautiousClassifier(GaussianClassifier()).fit([*X, [9, 9]], [*y, "D"])
    assert model.calibration_counts_.tolist() == [50, 50, 50, 0]
    assert model.predict([[9, 9]]).tolist() == ["D"]


@pytest.mark.parametrize("conformity", ["density", "probability"])
def test_a_tie_is_accepted_whatever_batch_a_row_is_scored_in(conformity):
    rng = np.random.default_rng(0)
    labels = np.arange(4000) % 2
    points = rng.integers(0, 4, (4000, 2)) + labels[:, None] * [2.0, 0]
    model = CautiousClassifier(GenerativeClassifier(KDE()), conformity=conformity)
    model.fit(points, labels)
    one_by_one = [model.p_values(row[None])[0] for row in points[:100]]
    assert np.array_equal(model.p_values(points)[:100], one_by_one)


@pytest.mark.parametrize("alpha", [0.2, 0.9])
@pytest.mark.parametrize(
    ("measure", "function"),
    [("entropy", measures.total_entropy), ("rescaled_error", measures.rescaled_error)],
)
def test_the_aleatoric_threshold_comes_from_the_calibration_points(measure, function, alpha):
    model = calibrated()
    known, asked = (function(model.predict_proba(points)[None]) for points in (X_CAL, X_TEST))
    expected = asked > np.sort(known)[-int(alpha * 298)]
    empty = ~model.predict_set(X_TEST, alpha).any(axis=1)
    for rule, rejected in {
        "aleatoric": expected,
        "density": empty,
        "both": expected | empty,
    }.items():
        assert np.array_equal(model.rejects(X_TEST, alpha, rule=rule, measure=measure), rejected)
        assert model.rejects(X_TEST[rejected], alpha, rule=rule, measure=measure).all()


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: calibrated(LogisticRegression()), 'use conformity="combined"'),
        (lambda: calibrated(LinearSVC(), conformity="probability"), "no predict_proba"),
        (lambda: calibrated(KDE()), "GenerativeClassifier"),
        (lambda: calibrated(conformity="margin"), "conformity must be"),
        (lambda: calibrated(alpha=10), "alpha must be"),
        (lambda: calibrated().predict_set(X, -0.1), "alpha must be"),
        (lambda: calibrated().rejects(X, rule="all"), "rule must be"),
        (lambda: calibrated().p_values([[0, np.nan]]), "NaN"),
        (lambda: calibrated().calibrate(X[:2], ["A", "Z"]), "Class Z did not occur"),
        (lambda: calibrated().calibrate(X, y[:5]), "each of 300 rows"),
        (lambda: calibrated().set_params(calibration_size=1).fit(X, y), "below 1"),
    ],
)
def test_refusals(action, words):
    with pytest.raises(InputError, match=words):
        action()


def test_calibration_needs_a_fit():
    with pytest.raises(NotFittedError):
        CautiousClassifier(GaussianClassifier()).calibrate(X, y)
