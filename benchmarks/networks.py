"""The networks: a deep ensemble against a PyTorch loop, and each one's time."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

import uncertainty as um
from benchmarks.common import N_MEMBERS, print_header, print_row, race
from uncertainty.models.networks import training
from uncertainty.models.networks.body import Body
from uncertainty.models.networks.scaling import Scaling

MOONS = um.load_scenario("moons")
SIZE = 5000
MODELS = {
    "Deep ensemble": um.Network(),
    "Dropout": um.DropoutNetwork(),
    "Variational": um.VariationalNetwork(),
    "Evidential": um.EvidentialNetwork(),
    "Prior network": um.PriorNetwork(),
}


def fit(model: BaseEstimator, n: int) -> um.Ensemble:
    resampling = "same" if isinstance(model, um.Network) else None
    return um.fit_ensemble(MOONS, model, n_train=n, n_members=N_MEMBERS, resampling=resampling)


def fit_and_map(model: BaseEstimator, n: int) -> None:
    """What Explore does at one size."""
    ensemble = fit(model, n)
    for scores in (ensemble.maps(), ensemble.held_out().scores):
        scores.to_frame(["expected_entropy", "jsd"])


def torch_loop(n: int) -> list[float]:
    """The same networks, starts and steps, one after another. Gives their training accuracies."""
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    X, y = MOONS.sample(n)
    inputs = torch.from_numpy(Scaling.of(X).training_inputs(X)[:, :-1].copy())
    codes = torch.from_numpy(np.unique(y, return_inverse=True)[1])
    body, n_steps, accuracies = Body(2, um.Network().width, 2), um.Network().n_steps, []
    for member in range(N_MEMBERS):
        modules: list[torch.nn.Module] = []
        for layer in body.layers(body.initial_weights(np.random.default_rng(member))):
            linear = torch.nn.Linear(layer.shape[1] - 1, len(layer))
            linear.weight.data = torch.tensor(layer[:, :-1])
            linear.bias.data = torch.tensor(layer[:, -1])
            modules += [linear, torch.nn.ReLU()]
        network = torch.nn.Sequential(*modules[:-1])
        adam = torch.optim.Adam(
            network.parameters(),
            betas=(training.MOMENTUM, training.SQUARES_MOMENTUM),
            weight_decay=training.WEIGHT_DECAY,
            fused=True,  # Its fastest.
        )
        for step, rows in enumerate(torch.randint(n, (n_steps, training.BATCH))):
            adam.param_groups[0]["lr"] = training.RATE * (1 - step / n_steps)
            adam.zero_grad()
            torch.autograd.backward(
                torch.nn.functional.cross_entropy(network(inputs[rows]), codes[rows])
            )
            adam.step()
        accuracies.append(float((network(inputs).argmax(dim=1) == codes).float().mean()))
    return accuracies


def speed(rounds: int) -> None:
    import torch

    torch.optim.Adam([torch.zeros(1)])  # It imports for seconds at its first use.
    n, accuracies = SIZE, []
    contenders: dict[str, Callable[[], object]] = {
        "ours": partial(fit, um.Network(), n),
        "torch": lambda: accuracies.extend(torch_loop(n)),
    }
    ours, theirs = race(contenders, rounds).values()
    X, y = MOONS.sample(n)
    answers = MOONS.classes[fit(um.Network(), n).predict_proba(X).argmax(axis=2)]
    print_header("CPU seconds", "PyTorch's", "times as fast", "accuracy", "PyTorch's")
    print_row([ours, theirs, theirs / ours, np.mean(answers == y), np.mean(accuracies)])
    print()
    print_header("model", "CPU seconds to fit", "with maps and held-out scores")
    for name, model in MODELS.items():
        contenders = {"fit": partial(fit, model, n), "all": partial(fit_and_map, model, n)}
        print_row([name, *race(contenders, rounds).values()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs per contender")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        speed(arguments.rounds)


if __name__ == "__main__":
    main()
