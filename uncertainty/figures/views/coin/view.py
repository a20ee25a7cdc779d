"""Registers the two figures about a coin, and their numbers for lessons."""

from uncertainty.figures.jobs import Job
from uncertainty.figures.views.coin.beliefs import HEADS, PENALTY, Beta
from uncertainty.figures.views.coin.scene import (
    COUNT,
    CoinSettings,
    LossSettings,
    coin_scene,
    loss_scene,
)
from uncertainty.figures.views.view import Numbers, View
from uncertainty.settings import Query


def _bits(belief: Beta) -> Numbers:
    return belief.bits


def _coin(query: Query, _: str) -> Job[Numbers]:
    return Job(_bits, Beta.posterior(HEADS.read(query), COUNT.read(query)))


def _loss(query: Query, _: str) -> Job[Numbers]:
    return Job(_bits, Beta.of_least_loss(HEADS.read(query), PENALTY.read(query)))


_BITS = ("total", "aleatoric", "epistemic")
COIN = View(
    "coin",
    CoinSettings,
    coin_scene,
    place=90,
    quantities={"coin": _coin},
    quantity_names={"coin": _BITS},
)
LOSS = View(
    "loss",
    LossSettings,
    loss_scene,
    place=90,
    quantities={"loss": _loss},
    quantity_names={"loss": _BITS},
)
