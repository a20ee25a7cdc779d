"""The two scenes about a coin: Bayes' rule, and a loss that imitates it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import stats

from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves, Words
from uncertainty.figures.scene.style import KIND_COLORS, ROW_COLORS, line, titled
from uncertainty.figures.scene.types import Axis, Chart, Scene, Series, Steps, Text, ViewState
from uncertainty.figures.settings.page import PageSettings, parameter
from uncertainty.figures.views.coin.beliefs import BELIEFS, HEADS, LOSS_SIZES, PENALTY, TOSSES, Beta
from uncertainty.figures.views.settings import HIDDEN
from uncertainty.settings import Count

BIASES = np.linspace(0, 1, 401)
COUNT = Count("tosses", "Tosses", "How often the coin has been tossed.", 0, 0, TOSSES[-1])


@dataclass(frozen=True)
class CoinSettings(PageSettings):
    """How often a coin was tossed, and the share of heads."""

    stops: ClassVar[tuple[int, ...]] = TOSSES

    heads: float = parameter(HEADS)
    tosses: int = parameter(lambda self: COUNT.on_slider(self.stops))
    hidden: tuple[str, ...] = parameter(HIDDEN, scope="page")


@dataclass(frozen=True)
class LossSettings(CoinSettings):
    """The same, and the penalty in the loss."""

    stops: ClassVar[tuple[int, ...]] = LOSS_SIZES

    penalty: float = parameter(PENALTY)


def belief_payload(belief: Beta) -> Curves:
    """The density relative to its peak, and the three numbers."""
    density = stats.beta.pdf(BIASES, belief.a, belief.b)
    return {**belief.bits, "curve": Curve(x=rounded(BIASES), y=rounded(density / density.max()))}


def beliefs_payload() -> Words:
    columns = ("Belief about the coin", "Total", "Aleatoric", "Epistemic")
    rows = [[name, *(f"{value:.3f}" for value in bits.values())] for name, bits in BELIEFS.items()]
    return Words(table={"columns": columns, "rows": rows})


def _scene(settings: CoinSettings, beliefs: list[Series], title: str, bits: list[Series]) -> Scene:
    x = titled("The coin's chance of heads", range=[0, 1])
    y = titled("Plausibility", range=[0, 1.05], showticklabels=False)
    counts, amounts = titled("Tosses N", type="category"), titled("bits", rangemode="tozero")
    charts = [
        Chart("belief", "Belief about the coin", beliefs, x, y),
        Chart("bits", title, bits, counts, amounts, cursor=True),
    ]
    axis = Axis(COUNT.id, COUNT.title, "N", settings.stops)
    return Scene(axis, ViewState(settings.tosses, settings.hidden), charts=charts, shape="charts")


def _posteriors(heads: float, tosses: Sequence[int]) -> Steps[Curves]:
    return Steps(Job(belief_payload, Beta.posterior(heads, n)) for n in tosses)


def coin_scene(settings: CoinSettings) -> Scene:
    payloads = _posteriors(settings.heads, TOSSES)
    belief = Series(line("", ROW_COLORS[0]) | {"fill": "tozeroy"}, payloads, "curve")
    bits = [
        Series(
            line(kind.capitalize(), KIND_COLORS[kind], markers=True), payloads, kind, across=True
        )
        for kind in ("total", "aleatoric", "epistemic")
    ]
    scene = _scene(settings, [belief], "Uncertainty about the next toss", bits)
    return replace(scene, texts=[Text(Job(beliefs_payload), "beliefs")])


def loss_scene(settings: LossSettings) -> Scene:
    heads = settings.heads
    learned = Job(belief_payload, Beta.of_least_loss(heads, settings.penalty))
    both = (
        ("bayes_rule", "Bayes' rule", ROW_COLORS[0], _posteriors(heads, LOSS_SIZES)),
        ("least_loss", "Least loss", ROW_COLORS[1], Steps([learned] * len(LOSS_SIZES))),
    )
    beliefs = [
        Series(line(name, color), payloads, "curve", id=id_) for id_, name, color, payloads in both
    ]
    bits = [
        Series(line(name, color, markers=True), payloads, "epistemic", across=True, id=id_)
        for id_, name, color, payloads in both
    ]
    return _scene(settings, beliefs, "Epistemic uncertainty", bits)
