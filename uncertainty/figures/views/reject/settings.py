"""The settings of the Reject page."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from uncertainty.figures.settings.page import optional, parameter
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.reject import plan as rejection_plan
from uncertainty.figures.views.reject.charts import METRICS, STOPS
from uncertainty.figures.views.reject.plan import NewClass, Plan
from uncertainty.figures.views.settings import MapSettings
from uncertainty.figures.views.sweep.slider import SLIDER
from uncertainty.models.catalog import SLOT, Model
from uncertainty.settings import Choice, Entry, Number, Query

ALPHA = Number("alpha", "Level α", "The share of points whose class may be missed.", 0.1, STOPS)
METRIC = Choice("metric", "Metric", "What the first curve measures.", "kept_accuracy", METRICS)
BETA = Number("beta", "β", "A larger β forgives larger sets more.", 1.0, (0.25, 0.5, 1.0, 2.0, 4.0))
ALONG = Choice(
    "along",
    "Metric against",
    "Estimators are best compared at equal rejection rates.",
    "alpha",
    {"alpha": "α", "rate": "Rejection rate"},
    compact=True,
)


def _slider_setting(settings: "RejectSettings") -> Choice:
    movable = (ALPHA, SHIFT) if settings.whole.truth else (ALPHA,)
    return replace(SLIDER, default=ALPHA.id, options={one.id: one.title for one in movable})


@dataclass(frozen=True)
class RejectSettings(MapSettings):
    """One cautious classifier, the class that is new to it, and what its curves show."""

    default_source: ClassVar[str] = "new-class"

    alpha: float = parameter(ALPHA.on_slider(STOPS))
    model: Model = parameter(SLOT)
    against: tuple[str, ...] = parameter(rejection_plan.AGAINST)
    train: float | None = optional(lambda self: not self.whole.n_rows and rejection_plan.TRAIN)
    new: tuple[float, ...] | None = optional(
        lambda self: bool(self.whole.truth) and NewClass(self.whole), scope="source"
    )
    hide: str = parameter(lambda self: rejection_plan.hide_setting(self.whole), scope="source")
    conformity: str = parameter(rejection_plan.CONFORMITY)
    aleatoric: str = parameter(rejection_plan.ALEATORIC)
    metric: str = parameter(METRIC)
    beta: float = parameter(BETA)
    along: str = parameter(ALONG)
    shift: float | None = optional(lambda self: bool(self.whole.truth) and SHIFT)
    slider: str = parameter(_slider_setting, scope="page")

    @cached_property
    def controls(self) -> dict[str, Entry]:
        """While the slider shifts the test points, all curves run against that."""
        idle = (SHIFT.id, ALONG.id) if self.slider == SHIFT.id else ()
        return {id_: one for id_, one in self.entries.items() if id_ not in idle}

    @property
    def amounts(self) -> list[float]:
        """The slider's stops while it shifts the test points. A link may add one."""
        return sorted({*SHIFT.stops, self.shift or 0.0})

    @cached_property
    def plan(self) -> Plan:
        """The study of the chosen estimator, on all of a table's features."""
        source = self.whole
        hidden = source.classes.tolist()[int(self.hide) - 1] if int(self.hide) else None
        if self.new and source.truth:
            source = NewClass(source.truth).applied(self.new).shifted(self.shift or 0)
        n_train = round(self.train) if self.train else None
        return Plan(source, self.model, n_train, self.seed, self.conformity, self.aleatoric, hidden)

    @property
    def plans(self) -> list[Plan]:
        """`plan`, and the same for each other estimator that it is compared with."""
        rivals = (SLOT.read(Query({SLOT.name: id_})) for id_ in self.against)
        return [replace(self.plan, model=model) for model in dict.fromkeys([self.model, *rivals])]
