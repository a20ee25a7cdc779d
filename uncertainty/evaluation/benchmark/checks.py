"""What we expect of any uncertainty. Each check changes one thing, and so takes another fit."""

from dataclasses import replace
from functools import lru_cache
from math import nan

from uncertainty.arrays import Floats
from uncertainty.data import Scenario
from uncertainty.evaluation.agreement import agreement, jsd_map
from uncertainty.evaluation.benchmark.trials import FittedTrial, Trial, fitted
from uncertainty.measures.probabilities import entropy
from uncertainty.models.networks import HamiltonianNetwork
from uncertainty.models.networks.settings import EXACT

GROWTH = 4
ADDED_NOISE = 0.2


def jsd_left(run: FittedTrial) -> float:
    """The share of the mean JSD that is left with `GROWTH` times the points."""
    if not (before := run.held.scores["jsd"].mean()):
        return nan
    return float(
        fitted(replace(run.trial, n=GROWTH * run.trial.n)).held.scores["jsd"].mean() / before
    )


def noise_followed(run: FittedTrial) -> float:
    """The rise of the aleatoric entropy under more label noise, over that of the true entropy."""
    scenario = run.trial.source.truth
    assert scenario
    if (rate := scenario.label_noise + ADDED_NOISE) >= 1 - 1 / len(scenario.classes):
        return nan
    noisier = scenario.with_label_noise(rate)
    after, X = fitted(replace(run.trial, source=noisier)).ensemble, run.test.X
    rise = after.scores(X)["expected_entropy"] - run.held.scores["expected_entropy"]
    true_rise = entropy(noisier.predict_proba(X)) - entropy(scenario.predict_proba(X))
    return float(rise.mean() / true_rise.mean())


@lru_cache(maxsize=64)
def _exact_map(scenario: Scenario, n: int, seed: int) -> Floats:
    """Its chains are not those of a competing HMC, whose row thus shows what is possible."""
    sampler = HamiltonianNetwork(random_state=seed)
    return jsd_map(fitted(Trial(("", ""), scenario, sampler, n, seed, 2)).ensemble)


def against_exact(which: str, run: FittedTrial) -> float:
    trial = run.trial
    if trial.n > EXACT.most_points:
        return nan
    exact = _exact_map(trial.source.truth, trial.n, trial.seed)
    return agreement(exact, run.jsd_map).get(which, nan)
