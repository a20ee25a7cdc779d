"""What the maps teach: more data removes epistemic uncertainty and leaves aleatoric."""

import pytest

from uncertainty import KDE, GenerativeClassifier, Mixture, fit_ensemble, load_scenario

SEEDS = [0, 1, 2]


def held_out_means(density, n_train, seed):
    scenario, classifier = load_scenario("six-three-one"), GenerativeClassifier(density)
    scores, _ = fit_ensemble(scenario, classifier, n_train=n_train, seed=seed).held_out()
    return scores["jsd"].mean(), scores["expected_entropy"].mean()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mixture_loses_its_epistemic_uncertainty_only(seed):
    mixtures = {"A": Mixture(6), "B": Mixture(3), "C": Mixture(1)}
    jsd_before, aleatoric_before = held_out_means(mixtures, 30, seed)
    jsd_after, aleatoric_after = held_out_means(mixtures, 5000, seed)
    assert jsd_after <= min(0.0022, jsd_before / 20)
    assert abs(aleatoric_after - aleatoric_before) < (jsd_before - jsd_after) / 3


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("density", [KDE(), KDE(adaptive=0.5)], ids=repr)
def test_a_kde_loses_its_epistemic_uncertainty(density, seed):
    assert held_out_means(density, 5000, seed)[0] <= held_out_means(density, 30, seed)[0] / 20
