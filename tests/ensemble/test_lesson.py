"""What the maps teach: more data removes epistemic uncertainty and leaves aleatoric."""

import numpy as np
import pytest

from uncertainty import KDE, GenerativeClassifier, Mixture, fit_ensemble, load_scenario

SEEDS = [0, 1, 2]


def held_out_means(density, n_train, seed, resampling=None):
    scenario, classifier = load_scenario("six-three-one"), GenerativeClassifier(density)
    scores, _ = fit_ensemble(
        scenario, classifier, n_train=n_train, seed=seed, resampling=resampling
    ).held_out()
    return scores["jsd"].mean(), scores["expected_entropy"].mean()


@pytest.mark.parametrize("resampling", ["bootstrap", "fresh"])
def test_the_mixture_loses_its_epistemic_uncertainty_only(resampling):
    """Over several samples, since 30 points can only guess at the overlap."""
    mixtures = {"A": Mixture(6), "B": Mixture(3), "C": Mixture(1)}
    (jsd_before, aleatoric_before), (jsd_after, aleatoric_after) = (
        np.transpose([held_out_means(mixtures, n, seed, resampling) for seed in SEEDS])
        for n in (30, 5000)
    )
    assert (jsd_after <= np.minimum(0.0022, jsd_before / 20)).all()
    assert abs(np.mean(aleatoric_after - aleatoric_before)) < np.mean(jsd_before - jsd_after) / 3


@pytest.mark.slow
@pytest.mark.parametrize(("density", "seed"), [(KDE(), 0), (KDE(), 1), (KDE(adaptive=0.5), 2)])
def test_a_kde_loses_its_epistemic_uncertainty(density, seed):
    assert held_out_means(density, 5000, seed)[0] <= held_out_means(density, 30, seed)[0] / 20
