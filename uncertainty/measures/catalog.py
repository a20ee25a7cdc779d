"""Every measure, declared once. Pickers, commands and exports read these declarations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import lgamma, log, log2

from uncertainty import measures
from uncertainty.arrays import Floats
from uncertainty.measures.credal import MOST_HARTLEY_CLASSES
from uncertainty.measures.predictions import Predictions
from uncertainty.measures.variance import label_variance, squared_distance

FOUR_MAPS = ("expected_entropy", "jsd", "dirichlet_entropy", "log_count_density")
WITH_DIRICHLET = ("expected_entropy", "jsd", "dirichlet_entropy", "predicted")
WITHOUT_COUNTS = ("expected_entropy", "jsd", "total_entropy", "predicted")
ONE_OF_EACH_KIND = ("expected_entropy", "jsd", "total_entropy", "log_count_density")
COLORS = {
    "aleatoric": "Inferno",
    "epistemic": "Viridis",
    "total": "Plasma",
    "distributional": "Slate",
}


@dataclass(frozen=True)
class Scale:
    """How values become colors, the same for all sizes and estimators.

    ``warp`` is "linear", "sqrt", "log", "power" (the values are already log10) or "gap" (the
    distance below ``high`` is on a log scale).
    """

    low: float
    high: float
    warp: str = "linear"


@dataclass(frozen=True)
class Need:
    """Something that not every ensemble has."""

    is_met: Callable[[Predictions], bool]
    reason: str


COUNTS = Need(
    lambda predictions: predictions.has_counts,
    "needs a density, and this model only draws boundaries between classes",
)
DIRICHLET = Need(
    lambda predictions: predictions.has_counts or predictions.concentrations is not None,
    "needs a density or a Dirichlet, and this model only draws boundaries between classes",
)
MEMBERS = Need(
    lambda predictions: predictions.has_members,
    "needs several members to disagree, and this is one classifier: pass a list of fitted ones, "
    "or let fit_ensemble refit it",
)
TRUTH = Need(
    lambda predictions: predictions.true_probabilities is not None,
    "needs the true probabilities, which only a scenario has",
)
SPARE_LABELS = Need(
    lambda predictions: predictions.learned_excess is not None,
    "needs labeled points that neither train nor test the members, which only a scenario can draw",
)
TWO_CLASSES = Need(lambda predictions: predictions.n_classes == 2, "needs exactly two classes")
FEW_CLASSES = Need(
    lambda predictions: predictions.n_classes <= MOST_HARTLEY_CLASSES,
    f"needs {MOST_HARTLEY_CLASSES} classes or fewer, since it visits every set of them",
)


@dataclass(frozen=True)
class Measure:
    """One way to put a number on uncertainty. ``scale`` takes the number of classes.

    A picker lists it under its ``group``, or without one under its kind. The dashboard puts
    its ``plain`` name, which a newcomer can read, before its title.
    """

    id: str
    title: str
    kind: str
    meaning: str
    function: Callable[[Predictions], Floats]
    scale: Callable[[int], Scale]
    unit: str = ""
    needs: tuple[Need, ...] = ()
    higher_is_uncertain: bool = True
    group: str = ""
    plain: str = ""
    is_learned: bool = False  # Then even one value takes a fit.

    @property
    def colors(self) -> str:
        """The name of its kind's color scale."""
        return COLORS[self.kind]

    def as_doubt(self, values: Floats) -> Floats:
        """Its values with the sign under which higher is more uncertain."""
        return values if self.higher_is_uncertain else -values

    def why_missing(self, predictions: Predictions) -> str | None:
        """A sentence, if this measure cannot be computed from ``predictions``."""
        needs = (MEMBERS,) * (self.kind == "epistemic") + self.needs
        unmet = [need.reason for need in needs if not need.is_met(predictions)]
        return f"{self.title} {unmet[0]}." if unmet else None


def _bits(warp: str = "linear") -> Callable[[int], Scale]:
    return lambda n_classes: Scale(0, log2(n_classes), warp)


def _log_det_scale(k: int) -> Scale:
    flat = -k * log(k) - (k - 1) * log(k + 1)
    return Scale(flat - 15 * (k - 1), flat + 1e-12, "gap")


def _variances(warp: str = "linear") -> Callable[[int], Scale]:
    return lambda n_classes: Scale(0, 1 - 1 / n_classes, warp)


# What the measures of a family have in common.
_entropy = partial(Measure, scale=_bits(), unit="bits")
_distributional = partial(Measure, unit="nats", needs=(DIRICHLET,))
_variance = partial(Measure, scale=_variances(), group="Variance")
_credal = partial(_entropy, group="Credal")
_interval = partial(Measure, needs=(TWO_CLASSES,), group="Credal")

_DECLARED = (
    _entropy(
        "expected_entropy",
        "Aleatoric entropy",
        "aleatoric",
        "Bright where classes overlap. It stays with more data.",
        lambda e: e.entropies[0],
        plain="Class overlap",
    ),
    Measure(
        "rescaled_error",
        "Rescaled error",
        "aleatoric",
        "The error that members expect: 0 is sure, 1 is a guess.",
        lambda e: measures.rescaled_error(e.p),
        lambda _: Scale(0, 1),
    ),
    _entropy(
        "jsd",
        "Epistemic (JSD)",
        "epistemic",
        "Bright where models disagree. Data can shrink it.",
        lambda e: e.entropies[1],
        scale=_bits("sqrt"),
        plain="Disagreement",
    ),
    _entropy(
        "total_entropy",
        "Total entropy",
        "total",
        "Bright where the label is hard to call, for either reason.",
        lambda e: e.entropies[0] + e.entropies[1],
        plain="Total doubt",
    ),
    _distributional(
        "dirichlet_entropy",
        "Dirichlet entropy",
        "distributional",
        "Bright where too few points fix the probabilities.",
        lambda e: measures.dirichlet_entropy(e.alpha),
        lambda k: Scale(-lgamma(k) - 5 * (k - 1), -lgamma(k), "gap"),
        plain="Little evidence",
    ),
    _distributional(
        "dirichlet_log_det",
        "Dirichlet log-determinant",
        "distributional",
        "Bright where the plausible probabilities are widely spread.",
        lambda e: measures.dirichlet_log_det(e.alpha),
        _log_det_scale,
    ),
    _distributional(
        "log_count_density",
        "Count density",
        "distributional",
        "Bright where training points are scarce.",
        lambda e: e.log_counts.max(axis=1) / log(10),
        lambda _: Scale(-3, 3, "power"),
        unit="points per unit area",
        needs=(COUNTS,),
        higher_is_uncertain=False,
        plain="Scarce data",
    ),
    _variance(
        "variance_aleatoric",
        "Aleatoric variance",
        "aleatoric",
        "The label's variance, as the members expect it.",
        lambda e: e.variances[0],
    ),
    _variance(
        "variance_epistemic",
        "Epistemic variance",
        "epistemic",
        "How far the members scatter around their mean.",
        lambda e: e.variances[1],
        scale=_variances("sqrt"),
    ),
    _variance(
        "variance_total",
        "Total variance",
        "total",
        "Aleatoric plus epistemic variance.",
        lambda e: label_variance(e.mean_p),
    ),
    _variance(
        "noise",
        "Noise",
        "aleatoric",
        "The Brier score that even the truth would get.",
        lambda e: label_variance(e.truth),
        needs=(TRUTH,),
    ),
    _variance(
        "squared_bias",
        "Squared bias",
        "epistemic",
        "Bright where the members' mean misses the truth.",
        lambda e: squared_distance(e.mean_p, e.truth),
        scale=_variances("sqrt"),  # It can reach 2, but is read beside the epistemic variance.
        needs=(TRUTH,),
    ),
    _credal(
        "lower_entropy",
        "Lower entropy",
        "aleatoric",
        "The doubt that even the surest member has.",
        lambda e: e.kept(measures.lower_entropy),
        scale=_bits("sqrt"),
    ),
    _credal(
        "upper_entropy",
        "Upper entropy",
        "total",
        "The most doubt that any mix of members has.",
        lambda e: e.kept(measures.upper_entropy),
    ),
    _credal(
        "generalized_hartley",
        "Generalized Hartley",
        "epistemic",
        "Bright where the members span a large set.",
        lambda e: e.kept(measures.generalized_hartley),
        scale=_bits("sqrt"),
        needs=(FEW_CLASSES,),
    ),
    _credal(
        "entropy_gap",
        "Entropy gap",
        "epistemic",
        "Upper minus lower entropy.",
        lambda e: e.kept(measures.upper_entropy) - e.kept(measures.lower_entropy),
        scale=_bits("sqrt"),
    ),
    _credal(
        "generalized_shannon",
        "Generalized Shannon",
        "aleatoric",
        "Upper entropy minus generalized Hartley.",
        lambda e: e.kept(measures.upper_entropy) - e.kept(measures.generalized_hartley),
        needs=(FEW_CLASSES,),
    ),
    _interval(
        "tp_aleatoric",
        "Interval: aleatoric",
        "aleatoric",
        "The probability that all members grant each class.",
        lambda e: measures.tp_aleatoric(e.p),
        lambda _: Scale(0, 0.5, "sqrt"),
    ),
    _interval(
        "tp_epistemic",
        "Interval: epistemic",
        "epistemic",
        "The width of the members' range of probabilities.",
        lambda e: measures.tp_epistemic(e.p),
        lambda _: Scale(0, 1, "sqrt"),
    ),
    _interval(
        "tp_total",
        "Interval: total",
        "total",
        "How plausible the less plausible class is.",
        lambda e: measures.tp_total(e.p),
        lambda _: Scale(0, 1),
    ),
    _variance(
        "excess_loss",
        "True excess loss",
        "epistemic",
        "How far a member is from the truth: bias and variance.",
        lambda e: squared_distance(e.mean_p, e.truth) + e.variances[1],
        scale=_variances("sqrt"),
        needs=(TRUTH,),
    ),
    _variance(
        "predicted_excess_loss",
        "Predicted excess loss",
        "epistemic",
        "Learned from extra labeled points, and blind far from them.",
        lambda e: e.predicted_excess,
        scale=_variances("sqrt"),
        needs=(SPARE_LABELS,),
        is_learned=True,
    ),
)

MEASURES = {measure.id: measure for measure in _DECLARED}
