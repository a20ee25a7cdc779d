"""The rejection studies that a user's settings ask for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from uncertainty.data import Scenario, Source
from uncertainty.evaluation.conformal.pooled import POOLED
from uncertainty.evaluation.rejection.study import RejectionStudy, rejection_study
from uncertainty.figures.jobs import Job
from uncertainty.models.catalog import ESTIMATORS, Model
from uncertainty.settings import Choice, Choices, Entry, Number, Query, Titles

TEST_POINTS = 4000

AGAINST = Choices(
    "against",
    "Compare with",
    "Other estimators, at their default settings, for the curve of the chosen metric.",
    ("kde", "knn"),
    Titles(ESTIMATORS),
    0,
    3,
)
TRAIN = Number(
    "train",
    "Training points",
    "Half of them fit the model, and the other half calibrate it.",
    2000.0,
    (30.0, 60.0, 100.0, 200.0, 400.0, 1000.0, 2000.0, 4000.0, 8000.0),
)
CONFORMITY = Choice(
    "conformity",
    "Sets from",
    "The first three cover each class: densities notice empty space, probabilities give smaller "
    "sets, and a model without a density takes both. LAC, APS and RAPS cover only all classes "
    "together: LAC is smallest, APS is even over easy and hard points, and RAPS lies between.",
    "density",
    {"density": "Density", "probability": "Probability", "combined": "Both"}
    | {id_: id_.upper() for id_ in POOLED},
    compact=True,
)
ALEATORIC = Choice(
    "aleatoric",
    "Aleatoric rule by",
    "The measure of overlap by which the aleatoric rule rejects.",
    "entropy",
    {"entropy": "Entropy", "rescaled_error": "Rescaled error"},
    compact=True,
)


def hide_setting(source: Source) -> Choice:
    """The class to leave out of training, by its number."""
    names = {str(k + 1): str(name) for k, name in enumerate(source.classes)}
    names = names if len(names) > 2 else {}
    explanation = (
        "Leaves a class out of fitting and calibration, to see whether it is noticed; "
        "a network that made the features has still seen it."
    )
    return Choice("hide", "Hide a class", explanation, "0", {"0": "No class"} | names)


def new_class_settings(scenario: Scenario) -> list[Number]:
    """Share, x, y and spread of the class that occurs only at test time."""
    window, group = scenario.window, scenario.unseen
    share, center, spread = 0.0, np.array([window.xs[-16], window.ys[-16]]).round(1), 1.0
    if group is not None:
        share, center = group.prior, group.density.weights @ group.density.means
        spread = float(np.sqrt(np.trace(group.density.covariances[0]) / 2))

    def number(id_: str, title: str, help_: str, default: float, stops: Any) -> Number:
        return Number(f"new.{id_}", title, help_, default, tuple(sorted({default, *stops})))

    def across(low: float, high: float) -> list[float]:
        step = 10.0 ** np.floor(np.log10((high - low) / 12))
        return [float(f"{n * step:.6g}") for n in range(int(low / step), int(high / step) + 1)]

    shares, spreads = (0.0, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5), (0.25, 0.5, 1.0, 2.0, 4.0)
    (x, y), of_test = center.tolist(), "The new class's share of the test points."
    return [
        number("share", "New class's share", of_test, share, shares),
        number("x", "Its center x", "Where its center lies, across.", x, across(*window.x)),
        number("y", "Its center y", "Where its center lies, upwards.", y, across(*window.y)),
        number("spread", "Its spread", "Its standard deviation.", spread, spreads),
    ]


@dataclass(frozen=True)
class NewClass:
    """Reads a scenario's test-only class from a link, as its share, x, y and spread."""

    scenario: Scenario

    def read(self, query: Query) -> tuple[float, ...]:
        return tuple(setting.read(query) for setting in new_class_settings(self.scenario))

    def entries(self, values: tuple[float, ...]) -> Iterator[Entry]:
        return map(Entry, new_class_settings(self.scenario), values)

    def applied(self, values: tuple[float, ...]) -> Scenario:
        """The scenario with that class. With the default spread, the class keeps its shape."""
        entries = list(self.entries(values))
        if all(entry.is_default for entry in entries):
            return self.scenario
        share, x, y, spread = values
        return self.scenario.with_unseen(
            share=share, center=(x, y), spread=None if entries[-1].is_default else spread
        )


@dataclass(frozen=True)
class Plan:
    """All that fixes one study."""

    source: Source
    model: Model
    n_train: int | None
    seed: int
    conformity: str
    aleatoric: str
    hidden: object

    @property
    def arguments(self) -> dict[str, Any]:
        """For `rejection_study`. A model without a density cannot rank by that alone."""
        lacks = self.conformity == "density" and not self.model.estimator.has_density
        return {
            "n_train": self.n_train,
            "n_test": TEST_POINTS if self.source.truth else None,
            "seed": self.seed,
            "conformity": "combined" if lacks else self.conformity,
            "aleatoric": self.aleatoric,
            "hidden": self.hidden,
            "standardize": True,
        }

    def shifted(self, amount: float) -> "Plan":
        """A table's test rows stay."""
        return replace(self, source=truth.shifted(amount)) if (truth := self.source.truth) else self

    def _retested(self, study: RejectionStudy) -> RejectionStudy:
        test = self.source.split(self.n_train, TEST_POINTS, self.seed)[1]
        return study.retested(test.X)

    @property
    def job(self) -> Job[RejectionStudy]:
        """All shifts share one fit."""
        if (truth := self.source.truth) and truth.shift:
            return Job(Plan._retested, self, self.shifted(0).job)
        return Job(Plan.run, self)

    def run(self) -> RejectionStudy:
        return rejection_study(self.source, self.model.build_whole(self.source), **self.arguments)
