"""How each kind of map is colored and labeled."""

from dataclasses import asdict, replace
from functools import lru_cache
from math import ceil, floor, log10

import numpy as np
from plotly import colors

from uncertainty.arrays import Floats
from uncertainty.ensemble.catalog import MEASURES, Measure, Scale
from uncertainty.figures.style import Json
from uncertainty.measures import dirichlet_entropy

GAP_DECADES = 4
TRUTH_LAYERS = ("true_entropy", "true_class")


def position(scale: Scale, values: Floats) -> Floats:
    """Where values lie on a color bar, from 0 to 1. ``scales.js`` paints by the same rule."""
    share = np.clip((values - scale.low) / (scale.high - scale.low), 0, 1)
    if scale.warp == "gap":
        return np.asarray(-np.log10(np.maximum(1 - share, 10.0**-GAP_DECADES)) / GAP_DECADES)
    return np.sqrt(share) if scale.warp == "sqrt" else share


def ticks(scale: Scale) -> tuple[list[float], list[str]]:
    """Positions on the color bar, and their labels in true units."""
    span = scale.high - scale.low
    if scale.warp == "power":
        values = np.arange(scale.low, scale.high + 1.0)
        labels = [f"{10**value:g}" for value in values]
    elif scale.warp == "gap":
        powers = range(floor(log10(span)), ceil(log10(span)) - GAP_DECADES - 1, -1)
        labels = [f"{scale.high - 10.0**power:.{max(0, -power)}f}" for power in powers]
        values = np.array([float(label) for label in labels])
    else:
        steps = (n * 10.0**power for power in range(-2, 9) for n in (1, 2.5, 5))
        step = next(step for step in steps if span / step <= 6)
        values = step * np.arange(ceil(scale.low / step - 1e-9), scale.high / step + 1e-9)
        if scale.warp == "sqrt":
            values = np.array([v for v in (0, 0.02, 0.1, 0.25, 0.5, 1, 2, 4) if v <= scale.high])
        labels = [f"{value:g}" for value in values]
    return position(scale, values).tolist(), [label.replace("-", "−") for label in labels]


def scalar_layer(title: str, unit: str, meaning: str, scale: Scale, stops: list[str]) -> Json:
    """A map of numbers, colored by evenly spaced ``stops``."""
    positions, labels = ticks(scale)
    return {
        "type": "scalar",
        "title": title,
        "unit": unit,
        "meaning": meaning,
        "scale": asdict(scale) | {"decades": GAP_DECADES},
        "colors": stops,
        "ticks": {"positions": positions, "labels": labels},
    }


def under_prior(measure: Measure, n_classes: int, prior: float) -> Measure:
    """A faint prior puts empty space far below the Dirichlet entropy's usual scale."""
    if measure.id != "dirichlet_entropy" or prior >= 1:
        return measure
    usual, empty = measure.scale(n_classes), float(dirichlet_entropy(np.full(n_classes, prior)))
    meaning = "Under a prior below 1, empty space no longer looks the least sure."
    scale = usual if empty > usual.low else Scale(empty, usual.high)
    return replace(measure, scale=lambda _: scale, meaning=meaning)


def measure_layer(measure: Measure, n_classes: int) -> Json:
    """Bright always means uncertain, so a scale runs backwards where higher is surer."""
    stops = getattr(colors.sequential, measure.colors)
    stops = stops if measure.higher_is_uncertain else stops[::-1]
    scale = measure.scale(n_classes)
    layer = scalar_layer(measure.title, measure.unit, measure.meaning, scale, stops)
    return layer | {"group": measure.group or measure.kind.capitalize()}


@lru_cache(maxsize=64)
def layers_for(n_classes: int, *, has_truth: bool, prior: float = 1.0) -> dict[str, Json]:
    """Every layer that a map of an ensemble can show."""
    measures = (under_prior(measure, n_classes, prior) for measure in MEASURES.values())
    layers = {measure.id: measure_layer(measure, n_classes) for measure in measures}
    layers["predicted"] = {
        "type": "class",
        "title": "Predicted class",
        "meaning": "The most probable class, averaged over members.",
        "group": "Prediction",
    }
    if has_truth:
        layers["true_entropy"] = layers["expected_entropy"] | {
            "title": "True entropy",
            "meaning": "The overlap that is really there: what the aleatoric map estimates.",
            "group": "Truth",
        }
        layers["true_class"] = {
            "type": "class",
            "title": "True best class",
            "meaning": "What a classifier that knew the truth would answer.",
            "group": "Truth",
        }
    return layers
