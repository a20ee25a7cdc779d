"""Train the network with early stopping, and run a trained one."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.optim.lr_scheduler import CosineAnnealingLR, LinearLR, SequentialLR

from uncertainty.arrays import Ints
from uncertainty.data.images.image_set import ImageSet, Pixels
from uncertainty.data.images.network import ConvNet, as_batch
from uncertainty.data.images.saved import SavedNetwork
from uncertainty.data.images.split import TrainingSplit
from uncertainty.errors import InputError

PEAK_RATE = 3e-3
WARM_UP_SHARE = 0.2
WEIGHT_DECAY = 0.05
LARGEST_BATCH, SMALLEST_BATCH = 128, 8
# A small set gets small batches: the weights and batch norm's averages need steps to settle.
WANTED_STEPS = 32


@dataclass(frozen=True)
class Epoch:
    """How the network does on the stopping images after an epoch, counted from 1."""

    number: int
    loss: float  # The mean cross-entropy.
    accuracy: float


def train(
    images: ImageSet,
    split: TrainingSplit,
    *,
    n_features: int,
    epochs: int,
    patience: int,
    seed: int,
    on_step: Callable[[int, int], None] = lambda done, total: None,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
) -> tuple[SavedNetwork, Epoch]:
    """The network at the epoch with the least stopping loss, and that epoch.

    Training ends after ``epochs``, or after ``patience`` epochs without a new least loss.
    """
    size = min(LARGEST_BATCH, max(SMALLEST_BATCH, len(split.training) // WANTED_STEPS))
    steps = math.ceil(len(split.training) / size)
    random = np.random.default_rng(seed)
    best = Epoch(0, math.inf, 0.0)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(random.integers(2**63)))
        network = ConvNet(images.shape, n_features, len(split.classes))
        optimizer = torch.optim.AdamW(network.parameters(), PEAK_RATE, weight_decay=WEIGHT_DECAY)
        schedule = _one_cycle(optimizer, epochs * steps)
        for number in range(1, epochs + 1):
            network.train()
            batches = np.array_split(random.permutation(split.training), steps)
            for done, rows in enumerate(batches, (number - 1) * steps):
                optimizer.zero_grad()
                logits = network(as_batch(images.pixels[rows]))
                torch.autograd.backward(cross_entropy(logits, torch.tensor(split.codes[rows])))
                optimizer.step()
                schedule.step()
                on_step(done + 1, epochs * steps)
            rows = split.stopping
            epoch = _evaluate(network, number, images.pixels[rows], split.codes[rows])
            on_epoch(epoch)
            if epoch.loss < best.loss:
                best = epoch
                weights = {name: w.numpy().copy() for name, w in network.state_dict().items()}
            elif number - best.number >= patience:
                break
    if not best.number:
        raise InputError("Training diverged: try another seed.")
    saved = SavedNetwork(
        images.shape, n_features, split.classes, weights, split.seen, images.depths
    )
    return saved, best


def restore(saved: SavedNetwork) -> ConvNet:
    # On the meta device nothing is allocated, whatever sizes a damaged file claims.
    with torch.device("meta"):
        network = ConvNet(saved.shape, saved.n_features, len(saved.classes))
    wanted = {name: tuple(w.shape) for name, w in network.state_dict().items()}
    if wanted != {name: w.shape for name, w in saved.weights.items()}:
        raise InputError("The saved weights do not fit the network: train it again.")
    network.to_empty(device="cpu")
    network.load_state_dict({name: torch.tensor(w) for name, w in saved.weights.items()})
    return network


def _one_cycle(optimizer: torch.optim.Optimizer, n_steps: int) -> SequentialLR:
    """A straight rise, then half a cosine down to zero. `OneCycleLR` fails on very few steps."""
    rising = math.ceil(WARM_UP_SHARE * n_steps)
    rise = LinearLR(optimizer, start_factor=0.5 / rising, total_iters=rising)
    fall = CosineAnnealingLR(optimizer, max(1, n_steps - rising))
    return SequentialLR(optimizer, [rise, fall], [rising])


def _evaluate(network: ConvNet, number: int, pixels: Pixels, codes: Ints) -> Epoch:
    with torch.no_grad():
        logits = network.logits(torch.from_numpy(network.features_of(pixels)))
    accuracy = (logits.argmax(dim=1).numpy() == codes).mean()
    return Epoch(number, float(cross_entropy(logits, torch.tensor(codes))), float(accuracy))
