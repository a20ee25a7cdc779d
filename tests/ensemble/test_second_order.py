"""Members on the same sample, and members that are drawn from one fit."""

import pickle

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

import uncertainty as um
from uncertainty import measures
from uncertainty.ensemble import blocks
from uncertainty.ensemble.one_sample import ALL_ALIKE
from uncertainty.measures.predictions import DirichletPredictions
from uncertainty.models.networks import base

BLOBS, GRID = um.load_scenario("three-in-a-row"), um.Grid((-6, 6), (-4, 4), (12, 9))
POINTS = BLOBS.sample(6, seed=9)[0]
CLOSED = ("expected_entropy", "jsd", "total_entropy", "variance_aleatoric", "variance_epistemic")


def evidential(source=BLOBS, **options):
    return um.fit_ensemble(source, um.EvidentialNetwork(width=8, n_steps=60), **options)


@pytest.mark.parametrize("alpha", [[1, 1], [1.2, 30], [2, 5, 1.5], [400, 300, 1]])
def test_a_dirichlets_closed_forms_agree_with_sampling(alpha):
    p, alpha = np.random.default_rng(0).dirichlet(alpha, 200_000)[:, None], np.array([alpha], float)
    sampled = -(p * np.log2(p)).sum(axis=2).mean(axis=0)
    said = DirichletPredictions(0, alpha.size, None, alpha.T.copy)
    assert said.entropies[0] == pytest.approx(sampled, rel=0.01)
    expected = measures.variance_aleatoric(p), measures.variance_epistemic(p)
    assert np.array(said.variances) == pytest.approx(np.array(expected), rel=0.02)


def test_a_dirichlet_networks_measures_are_those_of_endless_members():
    few, many = (evidential(n_members=count) for count in (2, 2000))
    closed, p = few.scores(POINTS), many.predict_proba(POINTS)
    for id_ in CLOSED:
        assert closed[id_] == pytest.approx(getattr(measures, id_)(p), rel=0.15)
    alpha = few.members[0].closed_form(POINTS).T
    with_prior = few.scores(POINTS, dirichlet_prior=5)
    assert with_prior["dirichlet_entropy"] == pytest.approx(measures.dirichlet_entropy(alpha))
    assert "log_count_density" not in closed


def test_the_closed_forms_outlast_blocks_and_pickling(monkeypatch):
    ensemble, ids = evidential(n_members=3), (*CLOSED, "dirichlet_entropy")
    whole = ensemble.maps(GRID)
    expected = whole.to_frame(ids)
    assert pickle.loads(pickle.dumps(ensemble.maps(GRID))).to_frame(ids).equals(expected)
    monkeypatch.setattr(blocks, "MOST_WHOLE_VALUES", 100)
    monkeypatch.setattr(blocks, "BLOCK_VALUES", 1200)
    parted = ensemble.maps(GRID)
    assert parted.blocks
    for id_ in ids:
        assert parted[id_] == pytest.approx(whole[id_], rel=1e-4)


def test_members_with_the_same_sample_differ_by_their_seed_alone():
    ensemble = um.fit_ensemble(BLOBS, um.Network(8, n_steps=30), n_members=3, resampling="same")
    X, y = BLOBS.sample(250)
    assert all((one == X).all() and (labels == y).all() for one, labels in ensemble.training_sets)
    assert ensemble.scores(POINTS)["jsd"].max() > 1e-4
    assert ensemble.notes == []


@pytest.mark.parametrize("model", [um.GaussianClassifier(), um.Network(4, random_state=1)])
def test_members_that_cannot_differ_get_a_note(model):
    ensemble = um.fit_ensemble(BLOBS, model, n_members=2, resampling="same")
    assert ensemble.scores(POINTS)["jsd"].max() < 1e-12
    assert ensemble.notes == [ALL_ALIKE]


@pytest.mark.parametrize(
    ("model", "resampling"),
    [
        (ExtraTreesClassifier(5), "same"),
        (um.Network(n_steps=150), "same"),
        (um.EvidentialNetwork(0.001, n_steps=150), None),
        (um.GaussianProcess(1.0), None),
    ],
)
def test_a_tables_rows_are_judged_by_members_that_have_not_seen_them(
    model, resampling, monkeypatch
):
    monkeypatch.setattr(base, "MOST_FEATURES_WITHOUT_STOPPING", 12)  # So that it learns by heart.
    rng = np.random.default_rng(0)
    coin_flips = um.Dataset(rng.normal(size=(80, 12)), rng.integers(2, size=80))
    ensemble = um.fit_ensemble(coin_flips, model, n_members=3, resampling=resampling)
    seen = ensemble.classes[ensemble.scores(coin_flips.X).predicted_codes] == coin_flips.y
    held = ensemble.held_out()
    assert seen.mean() > 0.8 > 0.65 > max(held.correct.mean(), (held.predicted == held.y).mean())


def test_collected_points_reach_the_one_fit():
    region = [(4, 6, 2, 4)]
    plain, helped = (
        um.fit_ensemble(BLOBS, um.GaussianProcess(1.0), regions=r) for r in ((), region)
    )
    assert helped.scores([[5, 3]])["jsd"] < plain.scores([[5, 3]])["jsd"] / 2
    assert (helped.training_sets[0][0] == helped.training_sets[1][0]).all()
