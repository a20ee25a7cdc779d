"""What all networks share as scikit-learn estimators."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from scipy.special import log_softmax

from uncertainty.arrays import Floats, Ints, Labels
from uncertainty.errors import one_of, whole_number
from uncertainty.limits import FLOAT
from uncertainty.models.base import Member
from uncertainty.models.batched import BatchClassifier
from uncertainty.models.cost import PASS, PRODUCT, Cost, model_cost
from uncertainty.models.networks import stopping, training
from uncertainty.models.networks.body import Array, Body, Singles
from uncertainty.models.networks.members import FittedNetwork, pieces
from uncertainty.models.networks.scaling import Scaling

N_STEPS = 600
PRIORS = ("weak", "fan-in")
MOST_FEATURES_WITHOUT_STOPPING = 2  # With more, a network has room to learn any labels by heart.
UNITS_AT_ONCE = 1024  # In a layer of all networks that train together. More gain nothing.
STEP_OVERHEAD = 2e-6  # Seconds, for one network of many.

Outcome = TypeVar("Outcome")


class Trained(Generic[Outcome]):
    """Standardizes each set, and trains a network on it. Targets are classes' codes, or amounts."""

    width: int
    n_steps: int
    prior: str = "weak"

    @abstractmethod
    def _objective(
        self, body: Body, inputs: Singles, targets: Array, seeds: Sequence[int]
    ) -> training.Objective: ...

    @abstractmethod
    def _fitted(self, trained: FittedNetwork, X: Floats, targets: Array) -> Outcome:
        """``trained`` has all of the objective's parameters in place of weights."""

    @abstractmethod
    def _losses(self, member: Outcome, X: Floats, targets: Array) -> Floats:
        """−ln p(target) of each row."""

    def _n_outputs(self, n_classes: int) -> int:
        return n_classes

    def stops_early(self, n_rows: float, n_features: int) -> bool:
        is_usual = one_of("prior", self.prior, PRIORS) == "weak"
        return is_usual and n_features > MOST_FEATURES_WITHOUT_STOPPING

    def body_for(self, n_features: int, n_classes: int) -> Body:
        width = whole_number("width", self.width, least=1)
        return Body(n_features, width, n_classes, self._n_outputs(n_classes))

    def fit_sets(
        self, X: Floats, targets: Array, n_classes: int, seeds: Sequence[int]
    ) -> list[Outcome]:
        _, n, d = X.shape
        body = self.body_for(d, n_classes)
        at_once = max(1, UNITS_AT_ONCE // body.width)
        cost = model_cost(self, n, d, np.arange(n_classes))
        cost.fitting(len(X), at_once=at_once).require("Training the networks", cost.remedy)
        members = []
        for piece in pieces(len(X), at_once):
            sets = X[piece], targets[piece]
            ends = self._ends(body, *sets, seeds[piece]) if self.stops_early(n, d) else None
            objective, scalings = self._prepared(body, *sets, seeds[piece])
            trained = training.train(objective, self.n_steps, ends)
            members += self._members(body, scalings, trained, *sets)
        return members

    def _prepared(
        self, body: Body, X: Floats, targets: Array, seeds: Sequence[int]
    ) -> tuple[training.Objective, list[Scaling]]:
        scalings = [Scaling.of(rows) for rows in X]
        inputs = np.array(list(map(Scaling.training_inputs, scalings, X)))
        objective = self._objective(body, inputs, targets, seeds)
        if self.prior == "fan-in":
            objective.use_prior(body, X.shape[1])
        return objective, scalings

    def _members(
        self, body: Body, scalings: list[Scaling], parameters: Singles, X: Floats, targets: Array
    ) -> list[Outcome]:
        trained = map(partial(FittedNetwork, body), scalings, parameters.astype(np.float64))
        return list(map(self._fitted, trained, X, targets))

    def _ends(self, body: Body, X: Floats, targets: Array, seeds: Sequence[int]) -> Ints:
        """The step at which each network is to stop."""
        watched = list(map(stopping.watched_rows, X, targets, seeds))
        # Sets that train together need one size, so some rows come twice.
        rows = [np.resize(np.flatnonzero(~own), len(own)) for own in watched]
        sets = np.arange(len(X))[:, None], np.array(rows)
        trial = X[sets], targets[sets]
        objective, scalings = self._prepared(body, *trial, seeds)
        looks, losses = stopping.looks(self.n_steps), []
        for step in training.descend(objective, self.n_steps):
            if step in looks:
                members = self._members(body, scalings, objective.parameters, *trial)
                each = zip(members, X, targets, watched, strict=True)
                losses.append([self._losses(m, x[w], y[w]) for m, x, y, w in each])
        return np.array(
            [looks[stopping.last_good_look(np.array(own))] for own in zip(*losses, strict=True)]
        )


class BaseNetwork(Trained[Member], BatchClassifier):
    def _losses(self, member: Member, X: Floats, targets: Array) -> Floats:
        log_p = log_softmax(member.log_joint(X), axis=0)
        return np.asarray(-log_p[targets, np.arange(len(targets))])


def point_seconds(body: Body) -> float:
    """For a pass of one point through one network."""
    return body.n_weights * PRODUCT + (body.width / 4 + body.n_outputs) * PASS


@model_cost.register(Trained)
def training_cost(model: Trained[Any], n: float, d: int, classes: Labels) -> Cost:
    body, n_steps = model.body_for(d, len(classes)), whole_number("n_steps", model.n_steps, least=1)
    point, units = point_seconds(body), d + body.width + body.n_outputs
    step = STEP_OVERHEAD + training.BATCH * point + body.n_weights * PASS / 2
    return Cost(
        (1 + model.stops_early(n, d)) * n_steps * step + 4 * n * d * PASS,
        point,
        point,
        kept=FLOAT * body.n_weights,
        scratch=FLOAT * (2 * n * (d + 1) + 6 * body.n_weights + 4 * training.BATCH * units),
        remedy="use a narrower network, or fewer steps or members",
    )
