"""How each kind of map is colored and labeled."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil, log10

from uncertainty.figures.plots.scales import (
    GAP_DECADES,
    colors_of,
    on_log_scale,
    ticks,
    under_prior,
)
from uncertainty.figures.scene.types import ColorBar, Layer
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.declaration import Measure, Scale

TRUTH_LAYERS = ("true_entropy", "true_class")


def color_bar(scale: Scale, colors: Sequence[str], decades: int = GAP_DECADES) -> ColorBar:
    return ColorBar(scale.low, scale.high, scale.warp, decades, colors, *ticks(scale, decades))


def across_priors(layers: dict[str, Layer], n_classes: int, faintest: float) -> dict[str, Layer]:
    """``layers`` with one scale for every prior: the usual one, with more decades at its foot."""
    measure = MEASURES["dirichlet_entropy"]
    faint = under_prior(measure, n_classes, faintest)
    usual, low = measure.scale(n_classes), faint.scale(n_classes).low
    decades = GAP_DECADES + ceil(log10((usual.high - low) / (usual.high - usual.low)))
    bar = color_bar(replace(usual, low=low), colors_of(measure), decades)
    return layers | {measure.id: replace(layers[measure.id], meaning=faint.meaning, bar=bar)}


def set_layer(title: str, meaning: str) -> Layer:
    """A class's color for one label, stripes for several, blank for none."""
    return Layer("set", title, meaning, "Prediction sets")


def layers_for(
    n_classes: int, *, has_truth: bool, prior: float = 1.0, log: bool = False
) -> dict[str, Layer]:
    return _layers(tuple(MEASURES.values()), n_classes, has_truth, prior, log)


@lru_cache(maxsize=64)
def _layers(
    declared: tuple[Measure, ...], n_classes: int, has_truth: bool, prior: float, log: bool
) -> dict[str, Layer]:
    layers = {}
    measures = (under_prior(measure, n_classes, prior) for measure in declared)
    for one in map(on_log_scale, measures) if log else measures:
        bar, group = color_bar(one.scale(n_classes), colors_of(one)), one.group or one.kind
        words = one.title, one.meaning, group.capitalize(), one.unit
        layers[one.id] = Layer("scalar", *words, bar, one.plain)
    meaning = "The most probable class, averaged over the models."
    layers["predicted"] = Layer("class", "Predicted class", meaning, "Prediction")
    if has_truth:
        meaning = "The overlap that is really there: what the aleatoric map estimates."
        estimate = layers["expected_entropy"]
        layers["true_entropy"] = replace(
            estimate, title="True entropy", meaning=meaning, group="Truth", plain="True overlap"
        )
        meaning = "What a classifier that knew the truth would answer."
        layers["true_class"] = Layer("class", "True best class", meaning, "Truth")
    return layers
