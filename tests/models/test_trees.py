import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier

import uncertainty as um
from tests.support import assert_close

BLOBS = um.load_scenario("two-blobs")
FORESTS = [RandomForestClassifier, ExtraTreesClassifier, BaggingClassifier]


@pytest.mark.parametrize("kind", FORESTS)
def test_coin_flips_are_overlap_and_the_mean_is_still_the_models(kind):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1300, 2)), rng.integers(2, size=1300)
    forest = kind(n_estimators=30, random_state=0).fit(X[:1000], y[:1000])
    scores, _ = um.as_ensemble(forest, um.Dataset(X[1000:], y[1000:])).held_out()
    assert scores["expected_entropy"].mean() > 0.7 > 0.1 > scores["jsd"].mean()
    assert_close(scores.probabilities, forest.predict_proba(X[1000:]), 1e-12)


def test_disagreement_fades_with_data_and_overlap_stays():
    forests = (RandomForestClassifier(30, random_state=0).fit(*BLOBS.sample(n)) for n in (30, 3000))
    few, many = (um.as_ensemble(forest, BLOBS).held_out().means() for forest in forests)
    assert many["jsd"] < few["jsd"] / 5
    assert many["expected_entropy"] == pytest.approx(many["true_entropy"], abs=0.1)


def last_full_node(tree, row):
    path = tree.decision_path(row[None]).indices
    counts = tree.tree_.n_node_samples
    return tree.tree_.value[path[counts[path] ** 2 >= counts[0]][-1], 0]


def test_trees_scatter_as_much_as_their_last_full_nodes_and_never_more_than_their_leaves():
    forest = RandomForestClassifier(8, random_state=0).fit(*BLOBS.sample(300))
    X, _ = BLOBS.sample_test(60)
    nodes = [[last_full_node(tree, row) for row in X] for tree in forest.estimators_]
    leaves = [tree.predict_proba(X) for tree in forest.estimators_]
    expected = np.minimum(*map(um.measures.variance_epistemic, (nodes, leaves)))
    assert_close(um.as_ensemble(forest, BLOBS).scores(X)["variance_epistemic"], expected, 1e-12)


def test_trees_with_full_leaves_are_left_as_they_are():
    forest = RandomForestClassifier(5, min_samples_leaf=20, random_state=0).fit(*BLOBS.sample(300))
    X, _ = BLOBS.sample_test(60)
    own = [tree.predict_proba(X) for tree in forest.estimators_]
    assert_close(um.as_ensemble(forest, BLOBS).predict_proba(X), own, 1e-12)
