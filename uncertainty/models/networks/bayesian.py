"""The posterior of one network under one prior: sampled exactly, and as a Gaussian."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from uncertainty.arrays import Floats, Ints, Labels
from uncertainty.errors import whole_number
from uncertainty.limits import FLOAT
from uncertainty.models.base import Member
from uncertainty.models.batched import BatchClassifier
from uncertainty.models.cost import PRODUCT, Cost, model_cost
from uncertainty.models.networks import training
from uncertainty.models.networks.base import N_STEPS, BaseNetwork, point_seconds, training_cost
from uncertainty.models.networks.body import Body, Singles
from uncertainty.models.networks.exact import MOST_KEPT, N_CHAINS, SampledPosterior
from uncertainty.models.networks.hamiltonian import MOST_LEAPFROGS
from uncertainty.models.networks.laplace import LaplaceFit
from uncertainty.models.networks.members import POINTS_AT_ONCE, FittedNetwork

WIDTH = 16


@dataclass(eq=False, repr=False)
class HamiltonianNetwork(BatchClassifier):
    """The exact posterior of a network's weights, by Hamiltonian Monte Carlo (Neal 1996).

    A member is a draw. ``predict_proba`` and the mean entropies are over 480 draws of six chains.
    If the chains disagree, they run longer. If they still do, `fit` raises an `InputError`.

    Parameters
    ----------
    width
        The units in each of two hidden layers.
    n_draws
        From each chain, at first. At least 20.
    random_state
        Chooses the chains' starts and moves.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(30)
    >>> um.HamiltonianNetwork(random_state=0).fit(X, y).predict_proba(X).shape
    (30, 2)
    """

    is_second_order: ClassVar[bool] = True

    width: int = WIDTH
    _: KW_ONLY
    n_draws: int = 120
    random_state: Any = None

    def body_for(self, n_features: int, n_classes: int) -> Body:
        return Body(n_features, whole_number("width", self.width, least=1), n_classes)

    def fit_sets(
        self, X: Floats, codes: Ints, n_classes: int, seeds: Sequence[int]
    ) -> list[Member]:
        _, n, d = X.shape
        cost, body = model_cost(self, n, d, np.arange(n_classes)), self.body_for(d, n_classes)
        cost.fitting(len(X)).require("Sampling the posterior", cost.remedy)
        sets = zip(X, codes, seeds, strict=True)
        return [SampledPosterior.of(body, x, y, self.n_draws, seed) for x, y, seed in sets]


@dataclass(eq=False, repr=False)
class LaplaceNetwork(BaseNetwork):
    """A Gaussian at the mode of `HamiltonianNetwork`'s posterior (MacKay 1992).

    A member is a draw, in the network made linear in its weights (Immer et al. 2021).
    ``predict_proba`` is the mean of 32 fixed members.

    Parameters
    ----------
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.LaplaceNetwork(random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    is_second_order: ClassVar[bool] = True
    prior = "fan-in"

    width: int = WIDTH
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return training.Objective(body, inputs, codes, seeds)

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return LaplaceFit.of(trained, trained.scaling.training_inputs(X).astype(float))


@model_cost.register
def _hamiltonian(model: HamiltonianNetwork, n: float, d: int, classes: Labels) -> Cost:
    body = model.body_for(d, len(classes))
    n_draws = whole_number("n_draws", model.n_draws, least=20)
    point = point_seconds(body)
    return Cost(
        n_draws * MOST_LEAPFROGS * N_CHAINS * n * point / 2,
        point,
        point,
        kept=FLOAT * N_CHAINS * MOST_KEPT * body.n_weights,
        scratch=FLOAT * N_CHAINS * (n * (d + 2 * body.width) + 16 * n_draws * body.n_weights),
        remedy="use fewer rows, or an approximation such as the Laplace network",
    )


@model_cost.register
def _laplace(model: LaplaceNetwork, n: float, d: int, classes: Labels) -> Cost:
    cost, size = training_cost(model, n, d, classes), model.body_for(d, len(classes)).n_weights
    return replace(
        cost,
        fit=cost.fit + size**2 * (n * len(classes) + size / 3) * PRODUCT / 2,
        kept=FLOAT * size**2,
        scratch=cost.scratch + FLOAT * size * (size + 3 * POINTS_AT_ONCE * len(classes)),
        remedy="use a narrower network, or fewer features",
    )
