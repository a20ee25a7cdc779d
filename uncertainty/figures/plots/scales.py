"""Where a measure's values lie on its color bar, and how that is labeled."""

from dataclasses import replace
from html import escape
from math import ceil, floor, log10

import numpy as np
from plotly import colors

from uncertainty.arrays import Floats
from uncertainty.measures import dirichlet_entropy
from uncertainty.measures.declaration import Measure, Scale

GAP_DECADES = 4
LOG_FLOOR = 1e-4
# Most of a distributional map is empty space, at the bright end, which must therefore not glare.
_OWN_COLORS = {"Slate": ["#0a0f26", "#1c2b52", "#344e7d", "#54749f", "#7e9bbc", "#aec3d6"]}


def position(scale: Scale, values: Floats, decades: int = GAP_DECADES) -> Floats:
    """Where values lie on a color bar, from 0 to 1. ``scales.js`` paints by the same rule."""
    if scale.warp == "log":
        ratios = np.clip(values, scale.low, scale.high) / scale.low
        return np.asarray(np.log10(ratios) / log10(scale.high / scale.low))
    share = np.clip((values - scale.low) / (scale.high - scale.low), 0, 1)
    if scale.warp == "gap":
        return np.asarray(-np.log10(np.maximum(1 - share, 10.0**-decades)) / decades)
    return np.sqrt(share) if scale.warp == "sqrt" else share


def ticks(scale: Scale, decades: int = GAP_DECADES) -> tuple[list[float], list[str]]:
    """Positions on the color bar, and their labels in true units."""
    span = scale.high - scale.low
    if scale.warp == "power":
        values = np.arange(scale.low, scale.high + 1.0)
        labels = [f"{10**value:g}" for value in values]
    elif scale.warp == "log":
        values = 10.0 ** np.arange(round(log10(scale.low)), floor(log10(scale.high)) + 1)
        labels = [f"≤1e{round(log10(scale.low))}", *(f"{value:g}" for value in values[1:])]
    elif scale.warp == "gap":
        powers = range(floor(log10(span)), ceil(log10(span)) - decades - 1, -1)
        labels = [f"{scale.high - 10.0**power:.{max(0, -power)}f}" for power in powers]
        values = np.array([float(label) for label in labels])
    else:
        steps = (n * 10.0**power for power in range(-2, 9) for n in (1, 2.5, 5))
        step = next(step for step in steps if span / step <= 6)
        values = step * np.arange(ceil(scale.low / step - 1e-9), scale.high / step + 1e-9)
        if scale.warp == "sqrt":
            values = np.array([v for v in (0, 0.02, 0.1, 0.25, 0.5, 1, 2, 4) if v <= scale.high])
        labels = [f"{value:g}" for value in values]
    return position(scale, values, decades).tolist(), [label.replace("-", "−") for label in labels]


def under_prior(measure: Measure, n_classes: int, prior: float) -> Measure:
    """A faint prior puts empty space far below the Dirichlet entropy's usual scale."""
    if measure.id != "dirichlet_entropy" or prior >= 1:
        return measure
    usual, empty = measure.scale(n_classes), float(dirichlet_entropy(np.full(n_classes, prior)))
    meaning = "Under a prior below 1, empty space no longer looks the least sure."
    scale = usual if empty > usual.low else Scale(empty, usual.high)
    return replace(measure, scale=lambda _: scale, meaning=meaning)


def on_log_scale(measure: Measure) -> Measure:
    """An epistemic measure shrinks toward zero, where its usual scale is all dark."""
    if measure.kind != "epistemic":
        return measure
    return replace(measure, scale=lambda k: Scale(LOG_FLOOR, measure.scale(k).high, "log"))


def colors_of(measure: Measure) -> list[str]:
    """Bright always means uncertain, so the colors run backwards where higher is surer."""
    stops: list[str] = _OWN_COLORS.get(measure.colors) or getattr(colors.sequential, measure.colors)
    return stops if measure.higher_is_uncertain else stops[::-1]


def plot_text(text: object) -> str:
    """A user's words, which Plotly would otherwise read as markup or as a template."""
    return escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
