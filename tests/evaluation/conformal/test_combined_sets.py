import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import uncertainty as um
from tests.support import logistic_regression, opened
from uncertainty.evaluation.conformal.predictor import combined
from uncertainty.evaluation.scoring import Scorer
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.reject.settings import RejectSettings

BLOBS = um.load_scenario("two-blobs")


@pytest.mark.parametrize("n", [1, 9, 24, 99])
def test_the_two_parts_never_spend_more_ranks_than_the_level_allows(n):
    ranks, sure, counts = np.arange(1, n + 2)[:, None] / (n + 1), np.ones((n + 1, 1)), np.array([n])
    for allowed in range(n + 1):
        parts = combined(ranks, sure, counts), combined(sure, ranks, counts)
        by_density, by_probability = ((p <= allowed / (n + 1)).sum() for p in parts)
        assert (by_density, by_density + by_probability) == (-(-allowed // 5), allowed)


@pytest.mark.parametrize("model", [um.GaussianClassifier(), logistic_regression(C=1)])
def test_each_class_is_covered_and_far_sets_are_empty_even_with_few_rows(model):
    covered = []
    for seed in range(60):
        cautious = um.CautiousClassifier(model, conformity="combined", random_state=seed)
        cautious.fit(*BLOBS.sample(76, seed))
        X, y = BLOBS.sample_test(100, seed)
        sets = cautious.predict_set(X)
        covered.append([sets[y == label, k].mean() for k, label in enumerate(BLOBS.classes)])
        assert not cautious.predict_set([[40, 0], [-40, 0], [0, 40]]).any()
    assert np.mean(covered, axis=0) == pytest.approx(0.91, abs=0.025)


@pytest.mark.parametrize("model", [um.GaussianClassifier(), RandomForestClassifier(10)])
def test_scores_sets_are_small_among_the_data_and_empty_far_away(model):
    X, y = load_breast_cancer(return_X_y=True)
    train, new = np.split(np.random.default_rng(0).permutation(len(y)), [380])
    rows = np.vstack([X[new], X[new[:40]] * ([40] * 3 + [1] * 27)])
    scorer = Scorer(um.Dataset(X[train], y[train]), model, n_members=3)
    (scored,) = scorer.score(rows, np.arange(len(rows)))
    near, far = np.split(scored.sets, [len(new)])
    assert near[np.arange(len(new)), y[new]].mean() > 0.85
    assert near.sum(axis=1).mean() < 1.2
    assert not far.any()
    assert scorer.shift().alarm


def test_reject_notices_a_far_class_with_a_model_that_has_no_density():
    settings = opened(RejectSettings, {"estimator": "logistic"})
    assert Runner()(settings.plan.job).shift.alarm


def test_distances_are_taken_after_the_pipeline_and_ignore_units():
    X, y = BLOBS.sample(200)
    frame = pd.DataFrame(X, columns=["a", "b"]).mask(np.eye(200, 2, dtype=bool))
    model = make_pipeline(SimpleImputer(), RandomForestClassifier(5, random_state=0))
    p = [
        um.CautiousClassifier(model, conformity="combined").fit(one, y).p_values(one)
        for one in (frame, frame * [1024, 1])
    ]
    assert np.array_equal(*p)
    with pytest.raises(um.InputError, match="impute and encode"):
        um.CautiousClassifier(model[-1], conformity="combined").fit(frame, y)


def test_a_fitted_model_without_a_density_needs_its_rows():
    X, y = BLOBS.sample(60)
    fitted = logistic_regression(C=1).fit(X, y)
    with pytest.raises(um.InputError, match="call fit"):
        um.CautiousClassifier(fitted, conformity="combined").calibrate(X, y)
    cautious = um.CautiousClassifier(fitted, conformity="combined", calibration_size=0).fit(X, y)
    assert not cautious.calibrate(*BLOBS.sample(60, 1)).predict_set([[40, 0]]).any()
