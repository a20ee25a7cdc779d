"""The two scenes about a coin: Bayes' rule, and a loss that imitates it."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from uncertainty.figures.packing import rounded
from uncertainty.figures.scene import Scene, Steps, axis, chart, nearest, series, text, titled
from uncertainty.figures.style import KIND_COLORS, ROW_COLORS, Json, line
from uncertainty.studies.coin import BELIEFS, HEADS, LOSS_SIZES, PENALTY, TOSSES, Beta
from uncertainty.studies.jobs import Job
from uncertainty.studies.settings import Count, Options

BIASES = np.linspace(0, 1, 401)
COUNT = Count("tosses", "Tosses", "How often the coin has been tossed.", 0, 0, TOSSES[-1])


def belief_part(belief: Beta) -> Json:
    """The density relative to its peak, and the three numbers."""
    density = stats.beta.pdf(BIASES, belief.a, belief.b)
    return belief.bits | {"curve": {"x": rounded(BIASES), "y": rounded(density / density.max())}}


def beliefs_part() -> Json:
    """Five beliefs with their three numbers."""
    columns = ("Belief about the coin", "Total", "Aleatoric", "Epistemic")
    rows = [[name, *(f"{value:.3f}" for value in bits.values())] for name, bits in BELIEFS.items()]
    return text(table={"columns": columns, "rows": rows})


def _scene(
    options: Options, tosses: Sequence[int], beliefs: list[Json], title: str, bits: list[Json]
) -> Json:
    x = titled("The coin's chance of heads", range=[0, 1])
    y = titled("Plausibility", range=[0, 1.05], showticklabels=False)
    counts, amounts = titled("Tosses N", type="category"), titled("bits", rangemode="tozero")
    return {
        "axis": axis(COUNT.id, COUNT.title, "N", tosses),
        "view": {COUNT.id: nearest(tosses, options.get(COUNT))},
        "shape": "charts",
        "rows": [],
        "charts": [
            chart("belief", "Belief about the coin", beliefs, x, y),
            chart("bits", title, bits, counts, amounts, cursor=True),
        ],
        "texts": [],
    }


def _posteriors(heads: float, tosses: Sequence[int]) -> Steps:
    return Steps(Job(belief_part, Beta.posterior(heads, n)) for n in tosses)


def coin_scene(options: Options) -> Scene:
    """The posterior and its three numbers, toss by toss."""
    parts = _posteriors(options.get(HEADS), TOSSES)
    belief = series(line("", ROW_COLORS[0]) | {"fill": "tozeroy"}, parts, "curve")
    bits = [
        series(line(kind.capitalize(), KIND_COLORS[kind], markers=True), parts, kind, across=True)
        for kind in ("total", "aleatoric", "epistemic")
    ]
    layout = _scene(options, TOSSES, [belief], "Uncertainty about the next toss", bits)
    return Scene(layout | {"texts": [{"id": "beliefs", "parts": Job(beliefs_part)}]})


def loss_scene(options: Options) -> Scene:
    """The belief that a loss learns, beside the posterior."""
    heads = options.get(HEADS)
    learned = Job(belief_part, Beta.of_least_loss(heads, options.get(PENALTY)))
    both = (
        ("Bayes' rule", ROW_COLORS[0], _posteriors(heads, LOSS_SIZES)),
        ("Least loss", ROW_COLORS[1], Steps([learned] * len(LOSS_SIZES))),
    )
    beliefs = [series(line(name, color), parts, "curve") for name, color, parts in both]
    bits = [
        series(line(name, color, markers=True), parts, "epistemic", across=True)
        for name, color, parts in both
    ]
    return Scene(_scene(options, LOSS_SIZES, beliefs, "Epistemic uncertainty", bits))
