"""What docs/models.md says that each network gets right and wrong, on five seeds."""

from functools import cache

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import uncertainty as um

MOONS = um.load_scenario("moons")
WIDE_VIEW = um.Grid((-12, 12), (-12, 12), (30, 30)).points
FAR = WIDE_VIEW[MOONS.is_far(WIDE_VIEW)]
MODELS = {
    "ensemble": um.Network(),
    "dropout": um.DropoutNetwork(),
    "variational": um.VariationalNetwork(),
    "evidential": um.EvidentialNetwork(),
    "prior": um.PriorNetwork(),
}


def fit(name, source, n, seed):
    few = {"resampling": "same", "n_members": 5} if name == "ensemble" else {}
    return um.fit_ensemble(source, MODELS[name], n_train=n, seed=seed, **few)


@cache
def on_moons(name, n):
    """For each seed, the held-out points and the far points' scores."""
    ensembles = [fit(name, MOONS, n, seed) for seed in range(5)]
    return [(ensemble.held_out(), ensemble.scores(FAR)) for ensemble in ensembles]


def mean_jsds(name, n):
    return np.array([near.scores["jsd"].mean() for near, _ in on_moons(name, n)])


def far_aurocs(name, n, measure="jsd"):
    def auroc(near, far):
        return roc_auc_score(np.repeat([0, 1], [len(near), len(far)]), np.r_[near, far])

    return np.array([auroc(near.scores[measure], far[measure]) for near, far in on_moons(name, n)])


def accuracy(held_out):
    return np.mean(held_out.predicted == held_out.y)


@pytest.mark.parametrize("name", MODELS)
def test_moons_and_spirals_are_learned(name):
    assert min(accuracy(near) for near, _ in on_moons(name, 5000)) >= 0.92
    assert accuracy(fit(name, um.load_scenario("spirals"), 5000, 0).held_out()) >= 0.92


@pytest.mark.parametrize("name", ["ensemble", "dropout", "variational", "evidential"])
def test_relu_networks_are_surer_far_away_than_among_the_data(name):
    assert far_aurocs(name, 5000).max() < 0.5
    assert far_aurocs(name, 5000, "total_entropy").max() < 0.5


def test_with_few_points_only_the_prior_network_tells_far_ones_well():
    assert max(far_aurocs(name, 250).max() for name in ("ensemble", "dropout")) < 0.5
    assert max(far_aurocs(name, 250).max() for name in ("variational", "evidential")) < 0.8
    assert min(far_aurocs("prior", n).min() for n in (250, 5000)) > 0.99


@pytest.mark.parametrize("name", ["ensemble", "variational"])
def test_epistemic_uncertainty_shrinks_with_data(name):
    assert (mean_jsds(name, 5000) < mean_jsds(name, 250) / 2).all()
    assert (mean_jsds(name, 5000) < mean_jsds(name, 30) / 4).all()


@pytest.mark.parametrize("name", ["dropout", "evidential", "prior"])
def test_epistemic_uncertainty_does_not_vanish_with_data(name):
    assert (mean_jsds(name, 5000) > 5 * mean_jsds("ensemble", 5000)).all()
    assert mean_jsds(name, 5000).mean() > mean_jsds(name, 250).mean() / 2


@pytest.mark.parametrize("name", MODELS)
def test_label_noise_shows_as_aleatoric_entropy(name):
    for seed in range(5):
        scores = fit(name, MOONS.with_label_noise(0.2), 5000, seed).held_out().scores
        assert scores["expected_entropy"].mean() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize("penalty", [0.05, 0.5])
def test_the_penalty_sets_the_evidence(penalty):
    X, _ = MOONS.sample(500)
    draw = um.fit_ensemble(MOONS, um.EvidentialNetwork(penalty), n_train=5000).members[0]
    evidence = (draw.closed_form(X) - 1).sum(axis=0)
    assert np.median(evidence) == pytest.approx(1 / penalty, rel=0.1)
