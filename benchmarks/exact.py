"""Our Hamiltonian Monte Carlo against a second run of itself, and against NumPyro's NUTS.

pip install numpyro, then python -m benchmarks.exact
"""

import time

import numpy as np
from threadpoolctl import threadpool_limits

import uncertainty as um
from benchmarks.common import print_header, print_row
from uncertainty.arrays import Floats
from uncertainty.evaluation.agreement import agreement, jsd_map
from uncertainty.measures.probabilities import entropy
from uncertainty.models.networks.body import PRIOR_BIAS, PRIOR_GAIN

MOONS = um.load_scenario("moons")
SEEDS = range(5)
NUTS_SIZES = 30, 250


def ours(n: int, seed: int, chains: int) -> um.Ensemble:
    return um.fit_ensemble(MOONS, um.HamiltonianNetwork(random_state=chains), n_train=n, seed=seed)


def nuts(X: Floats, is_second: Floats, points: Floats) -> Floats:
    """Probabilities, (draws, points, classes). Nothing but the prior's scales is ours."""
    import jax
    import numpyro
    from numpyro.distributions import Categorical, Normal
    from numpyro.infer import MCMC, NUTS

    width = um.HamiltonianNetwork().width
    shapes = (2, width), (width, width), (width, 2)

    def logits(draw: dict[str, jax.Array], at: Floats) -> jax.Array:
        signal = jax.numpy.asarray((at - X.mean(axis=0)) / X.std(axis=0))
        for k, (fan_in, _) in enumerate(shapes):
            signal = jax.nn.relu(signal) if k else signal
            signal = signal @ draw[f"w{k}"] * PRIOR_GAIN / fan_in**0.5 + draw[f"b{k}"] * PRIOR_BIAS
        return signal

    def model() -> None:
        sizes = {f"w{k}": one for k, one in enumerate(shapes)}
        sizes |= {f"b{k}": one[1:] for k, one in enumerate(shapes)}  # type: ignore[misc]
        draw = {name: numpyro.sample(name, Normal().expand(size)) for name, size in sizes.items()}
        numpyro.sample("y", Categorical(logits=logits(draw, X)), obs=is_second.astype(int))

    sampler = MCMC(
        NUTS(model, max_tree_depth=8), num_warmup=300, num_samples=1500, progress_bar=False
    )
    sampler.run(jax.random.key(0))
    drawn = jax.lax.map(lambda draw: jax.nn.softmax(logits(draw, points)), sampler.get_samples())
    return np.asarray(drawn, float)


def main() -> None:
    print_header("N", "CPU seconds", "least correlation of two runs", "greatest")
    for n in (30, 100, 250, 500, 1000):
        start = time.process_time()
        pairs = [[ours(n, seed, 2 * seed + k) for k in (0, 1)] for seed in SEEDS]
        seconds = (time.process_time() - start) / (2 * len(SEEDS))
        found = [agreement(*map(jsd_map, pair))["hmc_correlation"] for pair in pairs]
        print_row([n, seconds, min(found), max(found)])
    print()
    print_header("N", "correlation with NUTS", "ratio of mean JSDs", "mean gap in probability")
    points = um.Grid(MOONS.window.x, MOONS.window.y, (48, 48)).points
    for n in NUTS_SIZES:
        ensemble = ours(n, 0, 0)
        assert ensemble.sample
        X, y = ensemble.sample
        p, scores = nuts(np.asarray(X), y == MOONS.classes[1], points), ensemble.scores(points)
        jsd = entropy(p.mean(axis=0)) - entropy(p).mean(axis=0)
        gap = abs(p.mean(axis=0) - scores.probabilities).mean()
        print_row([n, *agreement(jsd, scores["jsd"]).values(), gap])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
