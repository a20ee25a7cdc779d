"""How a kind of model is offered to users."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from sys import maxsize
from typing import Any

from sklearn.base import BaseEstimator

from uncertainty.data import Source, load_scenario
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.declaration import Offer
from uncertainty.models.scoring import has_density, is_second_order
from uncertainty.models.seeding import depends_on_seed
from uncertainty.settings import Setting

Values = Mapping[str, Any]
OWN_GROUP = "Yours"  # Of the estimators and measures that a user has registered.


@dataclass(frozen=True)
class Estimator:
    """A kind of classifier. Its first ``prominent`` settings get a place in the row of controls.

    One at the top of any module in this folder is found. Pickers list it by its ``place``, under
    its ``group`` and with its ``description``. Members that differ ``by_seeds`` share one sample.
    The slider of a slow one ends at ``most_points``.
    """

    id: str
    title: str
    settings: tuple[Setting[Any], ...]
    build: Callable[[Values, Source], BaseEstimator]
    prominent: int = 1
    _: KW_ONLY
    group: str = "Others"
    description: str = ""
    place: int = 1000
    by_seeds: bool = False
    most_points: int = maxsize

    @cached_property
    def _example(self) -> BaseEstimator:
        defaults = {setting.id: setting.default for setting in self.settings}
        try:
            return self.build(defaults, load_scenario("two-blobs"))
        except Exception:  # A plug-in's fault shows where it is fitted, and not on the whole page.
            return BaseEstimator()

    @property
    def resampling(self) -> str | None:
        """Its way to get members, if not the usual one."""
        return "same" if self.by_seeds else "posterior" if is_second_order(self._example) else None

    @property
    def has_dirichlet(self) -> bool:
        """Whether its members are a Dirichlet's draws."""
        return bool(getattr(self._example, "has_dirichlet", False))

    @cached_property
    def has_density(self) -> bool:
        return has_density(self._example)

    @cached_property
    def depends_on_seed(self) -> bool:
        return depends_on_seed(self._example)

    def measures(self, source: Source) -> list[str]:
        """The ids of those that its ensembles will have, as a rule, before any is fitted."""
        has_dirichlet = self.has_density or self.has_dirichlet
        offer = Offer(len(source.classes), self.has_density, has_dirichlet, bool(source.truth))
        return [id_ for id_, measure in MEASURES.items() if not measure.why_missing(offer)]
