"""How a measure is offered to users, and what it is computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import Any, NamedTuple

from uncertainty.arrays import Floats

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


def in_bits(warp: str = "linear") -> Callable[[int], Scale]:
    return lambda n_classes: Scale(0, log2(n_classes), warp)


@dataclass(frozen=True, eq=False)
class Background:
    """What a measure may use beside the predictions. Only a scenario has more than the prior."""

    dirichlet_prior: float = 1.0
    ask_truth: Callable[[], Floats] | None = None
    ask_excess: Callable[[], Floats] | None = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        excess = self.ask_excess and self.predicted_excess.copy
        return Background, (self.dirichlet_prior, self.ask_truth and self.truth.copy, excess)

    @cached_property
    def truth(self) -> Floats:
        """The true probabilities, (points, classes)."""
        assert self.ask_truth
        return self.ask_truth()

    @cached_property
    def predicted_excess(self) -> Floats:
        """What the error predictor says, (points,)."""
        assert self.ask_excess
        return self.ask_excess()


class Offer(NamedTuple):
    """What an ensemble has to offer. It is known before any member is asked, or even fitted."""

    n_classes: int
    has_counts: bool
    has_dirichlet: bool
    has_truth: bool
    has_members: bool = True


class Need(NamedTuple):
    """Something that not every ensemble has."""

    is_met: Callable[[Offer], bool]
    reason: str


MEMBERS = Need(
    lambda offer: offer.has_members,
    "needs several members to disagree, and this is one classifier: pass a list of fitted ones, "
    "or let fit_ensemble refit it",
)
TRUTH = Need(
    lambda offer: offer.has_truth, "needs the true probabilities, which only a scenario has"
)
# From `Predictions`, of a type that meets the measure's needs, to a value for each point.
Formula = Callable[[Any, Background], Floats]


@dataclass(frozen=True)
class Measure:
    """One way to put a number on uncertainty. ``scale`` takes the number of classes.

    One at the top of any module in this folder is found. Pickers list it by its ``place``, under
    its ``group`` or else its kind. Its ``plain`` name, for newcomers, goes before its title.
    """

    id: str
    title: str
    kind: str
    meaning: str
    function: Formula
    scale: Callable[[int], Scale]
    unit: str = ""
    needs: tuple[Need, ...] = ()
    higher_is_uncertain: bool = True
    group: str = ""
    plain: str = ""
    place: int = 1000
    is_learned: bool = False  # Then even one value takes a fit.

    @property
    def colors(self) -> str:
        """The name of its kind's color scale."""
        return COLORS[self.kind]

    def as_doubt(self, values: Floats) -> Floats:
        """Its values with the sign under which higher is more uncertain."""
        return values if self.higher_is_uncertain else -values

    def why_missing(self, offer: Offer) -> str | None:
        """A sentence, if this measure cannot be computed from ``offer``."""
        needs = (MEMBERS,) * (self.kind == "epistemic") + self.needs
        unmet = [need.reason for need in needs if not need.is_met(offer)]
        return f"{self.title} {unmet[0]}." if unmet else None
