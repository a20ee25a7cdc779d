"""PyTorch, in double precision and one network at a time, is the trainer's naive twin."""

from types import SimpleNamespace

import numpy as np
import pytest

from uncertainty.models.networks import training
from uncertainty.models.networks.body import Body
from uncertainty.models.networks.training import BATCH

torch = pytest.importorskip("torch")

BODY, N, SEEDS = Body(n_features=3, width=7, n_classes=4), 50, [5, 6]
PENALTY = 0.3
OBJECTIVES = {
    "plain": (training.Objective,),
    "dropout": (training.DropoutObjective, 0.25),
    "variational": (training.VariationalObjective,),
    "cross-entropy": (training.EvidentialObjective, "cross-entropy", PENALTY),
    "brier": (training.EvidentialObjective, "brier", PENALTY),
    "prior": (training.PriorObjective, PENALTY),
}


def objective(kind):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(len(SEEDS), N, BODY.n_features + 1)).astype(np.float32)
    inputs[..., -1] = 1
    codes = rng.integers(BODY.n_classes, size=(len(SEEDS), N))
    make, *settings = OBJECTIVES[kind]
    return make(BODY, inputs, codes, SEEDS, *settings)


def tensor(array):
    return torch.tensor(array, dtype=torch.float64)


def forward(weights, X, masks=(1, 1)):
    layers = weights.split([rows * columns for rows, columns in BODY.shapes])
    for depth, (layer, shape) in enumerate(zip(layers, BODY.shapes, strict=True)):
        matrix = layer.reshape(shape)
        X = torch.nn.functional.linear(X, matrix[:, :-1], matrix[:, -1])
        if depth < 2:
            X = X.relu() * masks[depth]
    return X


def dirichlet_loss(kind, logits, y):
    alpha = 1 + logits.exp()
    belief = torch.distributions.Dirichlet(alpha)
    flat = torch.distributions.Dirichlet(torch.ones_like(alpha))
    divergences = torch.distributions.kl_divergence(belief, flat)
    if kind == "brier":
        errors = belief.mean - torch.nn.functional.one_hot(y, BODY.n_classes)
        expected = (errors**2 + belief.variance).sum(dim=1)
    else:
        expected = alpha[:BATCH].sum(dim=1).digamma() - alpha[range(BATCH), y].digamma()
    loss = expected.mean() + PENALTY * divergences[:BATCH].mean()
    return loss + PENALTY * divergences[BATCH:].mean() if kind == "prior" else loss


def next_loss(kind, parameters, replay):
    """The networks' summed losses, with the next batch and noise of the objective ``replay``."""
    inputs, targets = next(replay.batches)
    masks = tensor(next(replay.masks)) if kind == "dropout" else None
    normals = tensor(next(replay.normals)) if kind == "variational" else None
    total = 0
    for member, own in enumerate(parameters):
        X, y = tensor(inputs[member, :, :-1]), torch.tensor(targets[member].argmax(axis=0))
        if kind == "variational":
            belief = torch.distributions.Normal(own[0], own[1].exp())
            prior = torch.distributions.Normal(tensor(0), tensor(1))
            logits = forward(belief.mean + belief.stddev * normals[member], X)
            total = total + torch.distributions.kl_divergence(belief, prior).sum() / N
        else:
            logits = forward(own, X, masks[:, member].mT if kind == "dropout" else (1, 1))
            total = total + training.WEIGHT_DECAY / 2 * own.square().sum()
        if kind in ("plain", "dropout", "variational"):
            total = total + torch.nn.functional.cross_entropy(logits, y)
        else:
            total = total + dirichlet_loss(kind, logits, y)
    return total


def torch_training(start, loss, n_steps):
    parameters = tensor(start).requires_grad_()
    betas = training.MOMENTUM, training.SQUARES_MOMENTUM
    adam = torch.optim.Adam([parameters], training.RATE, betas, training.EPSILON)
    schedule = torch.optim.lr_scheduler.LinearLR(adam, 1.0, 0.0, n_steps)
    for _ in range(n_steps):
        adam.zero_grad()
        loss(parameters).backward()
        adam.step()
        schedule.step()
    return parameters.detach().numpy()


@pytest.mark.parametrize("kind", OBJECTIVES)
def test_gradients_are_those_of_the_loss(kind):
    ours, replay = objective(kind), objective(kind)
    rng = np.random.default_rng(1)
    for _ in range(3):
        ours.parameters[...] = rng.normal(scale=0.4, size=ours.parameters.shape)
        parameters = tensor(ours.parameters).requires_grad_()
        next_loss(kind, parameters, replay).backward()
        expected = parameters.grad.numpy()
        assert np.abs(ours.gradient() - expected).max() < 1e-5 * np.abs(expected).max()


@pytest.mark.parametrize("kind", OBJECTIVES)
def test_training_takes_the_same_path(kind):
    replay = objective(kind)
    expected = torch_training(replay.parameters, lambda p: next_loss(kind, p, replay), 15)
    assert np.abs(expected - replay.parameters).max() > 0.1
    np.testing.assert_allclose(training.train(objective(kind), 15), expected, rtol=0, atol=1e-4)


def test_adam_is_exact_also_where_epsilon_matters():
    start, scales = np.linspace(-1, 2, 12), np.logspace(-10, 1, 12)
    ours = SimpleNamespace(parameters=start.copy(), gradient=lambda: scales * ours.parameters**3)
    expected = torch_training(start, lambda p: (tensor(scales) * p**4).sum() / 4, 200)
    np.testing.assert_allclose(training.train(ours, 200), expected, rtol=0, atol=1e-12)


def test_a_fitted_network_answers_as_it_was_trained():
    rng = np.random.default_rng(2)
    weights, X = rng.normal(size=BODY.n_weights), rng.normal(size=(20, BODY.n_features))
    logits = BODY.logits(weights, np.column_stack([X, np.ones(20)]))
    np.testing.assert_allclose(logits.T, forward(tensor(weights), tensor(X)), rtol=0, atol=1e-12)
