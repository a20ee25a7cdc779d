"""Every measure, declared once. Pickers, commands and exports read these declarations."""

from collections.abc import Callable
from dataclasses import dataclass
from math import lgamma, log, log2

from uncertainty import measures
from uncertainty.arrays import Floats
from uncertainty.ensemble.evidence import Evidence

COLORS = {
    "aleatoric": "Inferno",
    "epistemic": "Viridis",
    "total": "Plasma",
    "distributional": "Cividis",
}


@dataclass(frozen=True)
class Scale:
    """How values become colors, the same for all sizes and estimators.

    ``warp`` is "linear", "sqrt", "power" (the values are already log10) or "gap" (the distance
    below ``high`` is on a log scale).
    """

    low: float
    high: float
    warp: str = "linear"


@dataclass(frozen=True)
class Need:
    """Something that not every ensemble has."""

    is_met: Callable[[Evidence], bool]
    reason: str


DENSITY = Need(
    lambda evidence: evidence.has_density,
    "needs a density, and this model only draws boundaries between classes",
)


@dataclass(frozen=True)
class Measure:
    """One way to put a number on uncertainty. ``scale`` takes the number of classes."""

    id: str
    title: str
    kind: str
    unit: str
    meaning: str
    scale: Callable[[int], Scale]
    function: Callable[[Evidence], Floats]
    needs: tuple[Need, ...] = ()
    higher_is_uncertain: bool = True

    @property
    def colors(self) -> str:
        """The name of its kind's color scale in Plotly."""
        return COLORS[self.kind]

    def why_missing(self, evidence: Evidence) -> str | None:
        """A sentence, if this measure cannot be computed from ``evidence``."""
        unmet = [need.reason for need in self.needs if not need.is_met(evidence)]
        return f"{self.title} {unmet[0]}." if unmet else None


def _bits(warp: str = "linear") -> Callable[[int], Scale]:
    return lambda n_classes: Scale(0, log2(n_classes), warp)


def _log_det_scale(k: int) -> Scale:
    flat = -k * log(k) - (k - 1) * log(k + 1)
    return Scale(flat - 15 * (k - 1), flat + 1e-12, "gap")


_DECLARED = (
    Measure(
        "expected_entropy",
        "Aleatoric entropy",
        "aleatoric",
        "bits",
        "Bright where classes overlap. It stays with more data.",
        _bits(),
        lambda e: e.entropies[0],
    ),
    Measure(
        "rescaled_error",
        "Rescaled error",
        "aleatoric",
        "",
        "The error that members expect: 0 is sure, 1 is a guess.",
        lambda _: Scale(0, 1),
        lambda e: measures.rescaled_error(e.p),
    ),
    Measure(
        "jsd",
        "Epistemic (JSD)",
        "epistemic",
        "bits",
        "Bright where members disagree. More data shrinks it.",
        _bits("sqrt"),
        lambda e: e.entropies[1],
    ),
    Measure(
        "total_entropy",
        "Total entropy",
        "total",
        "bits",
        "Bright where the label is hard to call, for either reason.",
        _bits(),
        lambda e: e.entropies[0] + e.entropies[1],
    ),
    Measure(
        "dirichlet_entropy",
        "Dirichlet entropy",
        "distributional",
        "nats",
        "Bright where too few points fix the probabilities.",
        lambda k: Scale(-lgamma(k) - 5 * (k - 1), -lgamma(k), "gap"),
        lambda e: measures.dirichlet_entropy(e.alpha),
        (DENSITY,),
    ),
    Measure(
        "dirichlet_log_det",
        "Dirichlet log-determinant",
        "distributional",
        "nats",
        "Bright where the plausible probabilities are widely spread.",
        _log_det_scale,
        lambda e: measures.dirichlet_log_det(e.alpha),
        (DENSITY,),
    ),
    Measure(
        "log_count_density",
        "Count density",
        "distributional",
        "points per unit area",
        "Bright where training points are scarce.",
        lambda _: Scale(-3, 3, "power"),
        lambda e: e.log_counts.max(axis=1) / log(10),
        (DENSITY,),
        higher_is_uncertain=False,
    ),
)

MEASURES = {measure.id: measure for measure in _DECLARED}
