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
from uncertainty.figures.views.view import Numbers, Quantity, View
from uncertainty.settings import Query


def _coin(query: Query, _: str) -> Job[Numbers]:
    return Job(getattr, Beta.posterior(HEADS.read(query), COUNT.read(query)), "bits")


def _loss(query: Query, _: str) -> Job[Numbers]:
    return Job(getattr, Beta.of_least_loss(HEADS.read(query), PENALTY.read(query)), "bits")


_BITS = ("total", "aleatoric", "epistemic")
COIN = View("coin", CoinSettings, coin_scene, quantities={"coin": Quantity(_coin, _BITS)})
LOSS = View("loss", LossSettings, loss_scene, quantities={"loss": Quantity(_loss, _BITS)})
