from itertools import permutations

import numpy as np
import pytest
from scipy.stats import entropy, mannwhitneyu, spearmanr
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import uncertainty as um
from tests.support import assert_close
from uncertainty import GaussianClassifier, scorecard
from uncertainty.rejection import area_under_risk

BLOBS = um.load_scenario("two-blobs")
FAR = np.random.default_rng(0).uniform(5, 9, (50, 2))


def naive_area(correct_in_order):
    return np.mean(np.cumsum(1 - correct_in_order) / np.arange(1, len(correct_in_order) + 1))


def test_the_area_averages_ties_over_their_orders():
    scores, correct = np.array([2, 1, 2, 2, 0, 1]), np.array([1, 0, 0, 1, 1, 1])
    orders = (list(p) for p in permutations(range(6)) if (np.diff(scores[list(p)]) >= 0).all())
    expected = np.mean([naive_area(correct[order]) for order in orders])
    assert_close(area_under_risk(scores, correct), expected, 1e-12)


def test_a_forests_card_agrees_with_scikit_learn_and_scipy_despite_ties():
    forest = RandomForestClassifier(5, random_state=0).fit(*BLOBS.sample(100))
    ensemble = um.as_ensemble([tree.predict_proba for tree in forest], BLOBS)
    held, card = ensemble.held_out(), scorecard(ensemble, unfamiliar=FAR)
    jsd, truth = held.scores["jsd"], BLOBS.predict_proba(held.X)
    assert len(np.unique(jsd)) < 10
    wrong, far = forest.predict(held.X) != held.y, ensemble.scores(FAR)["jsd"]
    losses = [((tree.predict_proba(held.X) - truth) ** 2).sum(axis=1) for tree in forest]
    expected = [
        area_under_risk(jsd, ~wrong),
        roc_auc_score(wrong, jsd),
        mannwhitneyu(far, jsd).statistic / (len(far) * len(jsd)),
        spearmanr(jsd, np.mean(losses, axis=0)).statistic,
    ]
    assert card.columns.tolist() == ["aurc", "error_auroc", "unfamiliar_auroc", "truth_correlation"]
    assert_close(card.loc["jsd"].to_numpy(), expected, 1e-9)


def test_the_predictions_errors_count_and_signs_are_handled():
    ensemble = um.fit_ensemble(BLOBS, GaussianClassifier(), n_train=20, n_members=4)
    held, card = ensemble.held_out(), scorecard(ensemble)
    wrong = ensemble.classes[ensemble.predict_proba(held.X).mean(axis=0).argmax(axis=1)] != held.y
    expected = roc_auc_score(wrong, -held.scores["log_count_density"])
    assert_close(card.error_auroc["log_count_density"], expected, 1e-9)
    assert card.unfamiliar_auroc["log_count_density"] > 0.99
    true_entropy = entropy(BLOBS.predict_proba(held.X), axis=1)
    expected = spearmanr(held.scores["expected_entropy"], true_entropy).statistic
    assert_close(card.truth_correlation["expected_entropy"], expected, 1e-6)
    assert np.isnan(card.truth_correlation["total_entropy"])


def test_a_test_only_class_is_the_unfamiliar_one():
    ensemble = um.fit_ensemble(um.load_scenario("new-class"), GaussianClassifier(), n_members=3)
    held = ensemble.held_out()
    expected = roc_auc_score(~np.isin(held.y, ensemble.classes), -held.scores["log_count_density"])
    assert_close(scorecard(ensemble).unfamiliar_auroc["log_count_density"], expected, 1e-9)


def test_without_a_wrong_answer_there_is_nothing_to_rank():
    table = um.Dataset(np.r_[FAR, -FAR], np.repeat([0, 1], 50))
    card = scorecard(um.fit_ensemble(table, GaussianClassifier(), n_members=9))
    assert card.error_auroc.isna().all()
    assert not card.aurc.any()


def test_a_held_out_prediction_comes_from_the_members_that_never_saw_the_row():
    rng = np.random.default_rng(0)
    table = um.Dataset(rng.normal(size=(200, 3)), rng.integers(0, 2, 200))
    ensemble = um.fit_ensemble(table, RandomForestClassifier(1, bootstrap=False), n_members=15)
    held = ensemble.held_out()
    assert (held.predicted == held.y).mean() < 0.62
    assert (held.predicted == held.y)[held.correct != 0.5].tolist() == (held.correct > 0.5)[
        held.correct != 0.5
    ].tolist()


def test_the_plots_show_the_points_the_slice_and_the_curves():
    table = um.load_dataset("wine", features=[0, 1, 6])
    ensemble = um.fit_ensemble(table, GaussianClassifier(), n_members=9)
    figure = um.plot_maps(ensemble.maps(features=(2, 0)), measures=["jsd"])
    X, y = ensemble.sample
    assert [trace.name for trace in figure.data[1:]] == table.classes.tolist()
    assert_close(figure.data[1].x, X[y == "class_0", 2], 0)
    assert (figure.layout.xaxis.title.text, figure.layout.title.text) == (
        "flavanoids",
        "Held fixed: malic_acid = 1.865.",
    )
    held = ensemble.held_out()
    curve = um.plot_rejection(held).data[3]
    assert_close(curve.y, held.rejection_curves(["log_count_density"]).log_count_density, 0)
    for refused in (lambda: um.plot_rejection(ensemble), lambda: scorecard(held.scores)):
        with pytest.raises(um.InputError, match="takes"):
            refused()
