"""The five networks, as scikit-learn classifiers."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np

from uncertainty.arrays import Floats, Ints, Labels
from uncertainty.errors import InputError, one_of, share, whole_number
from uncertainty.limits import FLOAT
from uncertainty.models.base import Member
from uncertainty.models.batched import BatchClassifier
from uncertainty.models.cost import PASS, PRODUCT, Cost, model_cost
from uncertainty.models.networks import training
from uncertainty.models.networks.body import Body, Singles
from uncertainty.models.networks.dirichlet import DirichletFit
from uncertainty.models.networks.members import DropoutFit, FittedNetwork, VariationalFit, pieces
from uncertainty.models.networks.scaling import Scaling

N_STEPS = 600
LOSSES = ("cross-entropy", "brier")
UNITS_AT_ONCE = 1024  # In a layer of all networks that train together. More gain nothing.
STEP_OVERHEAD = 2e-6  # Seconds, for one network of many.


class BaseNetwork(BatchClassifier):
    """Standardizes each set, and trains a network on it."""

    width: int
    n_steps: int

    @abstractmethod
    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective: ...

    @abstractmethod
    def _fitted(self, body: Body, scaling: Scaling, parameters: Floats) -> Member: ...

    def fit_sets(
        self, X: Floats, codes: Ints, n_classes: int, seeds: Sequence[int]
    ) -> list[Member]:
        _, n, d = X.shape
        body, n_steps = _sizes(self, d, n_classes)
        at_once = max(1, UNITS_AT_ONCE // body.width)
        cost = model_cost(self, n, d, np.arange(n_classes))
        cost.fitting(len(X), at_once=at_once).require("Training the networks", cost.remedy)
        members = []
        for piece in pieces(len(X), at_once):
            scalings = [Scaling.of(rows) for rows in X[piece]]
            inputs = np.array(list(map(Scaling.training_inputs, scalings, X[piece])))
            objective = self._objective(body, inputs, codes[piece], seeds[piece])
            trained = training.train(objective, n_steps)
            for scaling, parameters in zip(scalings, trained, strict=True):
                members.append(self._fitted(body, scaling, parameters.astype(np.float64)))
        return members


@dataclass(eq=False, repr=False)
class Network(BaseNetwork):
    """Two hidden layers of ReLUs, trained on cross-entropy with weight decay.

    Members that are fitted to the same sample, from different starts, are a deep ensemble.

    Parameters
    ----------
    width
        The units in each hidden layer.
    n_steps
        Steps of Adam, each on a batch of 128 rows.
    random_state
        Chooses the initial weights and the batches.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.Network(random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return training.Objective(body, inputs, codes, seeds)

    def _fitted(self, body: Body, scaling: Scaling, parameters: Floats) -> Member:
        return FittedNetwork(body, scaling, parameters)


@dataclass(eq=False, repr=False)
class DropoutNetwork(BaseNetwork):
    """Monte Carlo dropout: a member is one choice of hidden units, the same at every point.

    ``predict_proba`` is the mean of 32 fixed members.

    Parameters
    ----------
    dropout
        The chance that a hidden unit is dropped, in training and in a member. Below 1.
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.DropoutNetwork(dropout=0.5, random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    is_second_order: ClassVar[bool] = True

    dropout: float = 0.2
    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        if (dropout := share("dropout", self.dropout)) == 1:
            raise InputError("dropout must be below 1, or no unit is left.")
        return training.DropoutObjective(body, inputs, codes, seeds, dropout)

    def _fitted(self, body: Body, scaling: Scaling, parameters: Floats) -> Member:
        return DropoutFit(FittedNetwork(body, scaling, parameters), float(self.dropout))


@dataclass(eq=False, repr=False)
class VariationalNetwork(BaseNetwork):
    """Bayes by backprop: independent Gaussian weights, fitted under a standard normal prior.

    A member is one draw of the weights, and ``predict_proba`` the mean of 32 fixed members.

    Parameters
    ----------
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.VariationalNetwork(random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    is_second_order: ClassVar[bool] = True

    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return training.VariationalObjective(body, inputs, codes, seeds)

    def _fitted(self, body: Body, scaling: Scaling, parameters: Floats) -> Member:
        means, log_deviations = parameters
        return VariationalFit(FittedNetwork(body, scaling, means), np.exp(log_deviations))


@dataclass(eq=False, repr=False)
class EvidentialNetwork(BaseNetwork):
    """A network whose outputs z give a Dirichlet over the class probabilities, α = 1 + exp(z).

    A member is a draw from that Dirichlet, and ``predict_proba`` its mean.

    Parameters
    ----------
    penalty
        λ, from 0 to 1: the weight of KL(Dir(α) ‖ flat) in the loss. It, and not the number of
        rows, decides how much evidence the network claims.
    loss
        ``"cross-entropy"`` or ``"brier"``, whose expectation under the Dirichlet is minimized.
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.EvidentialNetwork(loss="brier", random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    is_second_order: ClassVar[bool] = True
    has_dirichlet: ClassVar[bool] = True

    penalty: float = 0.05
    width: int = 32
    _: KW_ONLY
    loss: str = "cross-entropy"
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        loss, penalty = one_of("loss", self.loss, LOSSES), share("penalty", self.penalty)
        return training.EvidentialObjective(body, inputs, codes, seeds, loss, penalty)

    def _fitted(self, body: Body, scaling: Scaling, parameters: Floats) -> Member:
        return DirichletFit(FittedNetwork(body, scaling, parameters))


@dataclass(eq=False, repr=False)
class PriorNetwork(BaseNetwork):
    """An `EvidentialNetwork` that is also taught the flat Dirichlet on points around the data.

    Parameters
    ----------
    penalty
        λ, from 0 to 1: the weight of KL(Dir(α) ‖ flat), on the data and on the made-up points.
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.PriorNetwork(random_state=0).fit(X, y).predict_proba([[0, 50]]).round(1)
    array([[0.5, 0.5]])
    """

    is_second_order: ClassVar[bool] = True
    has_dirichlet: ClassVar[bool] = True

    penalty: float = 0.05
    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return training.PriorObjective(body, inputs, codes, seeds, share("penalty", self.penalty))

    def _fitted(self, body: Body, scaling: Scaling, parameters: Floats) -> Member:
        return DirichletFit(FittedNetwork(body, scaling, parameters))


def _sizes(model: BaseNetwork, n_features: int, n_classes: int) -> tuple[Body, int]:
    body = Body(n_features, whole_number("width", model.width, least=1), n_classes)
    return body, whole_number("n_steps", model.n_steps, least=1)


@model_cost.register
def _network(model: BaseNetwork, n: float, d: int, classes: Labels) -> Cost:
    body, n_steps = _sizes(model, d, len(classes))
    point = body.n_weights * PRODUCT + (body.width / 4 + len(classes)) * PASS
    units = d + body.width + len(classes)
    step = STEP_OVERHEAD + training.BATCH * point + body.n_weights * PASS / 2
    return Cost(
        n_steps * step + 4 * n * d * PASS,
        point,
        point,
        kept=FLOAT * body.n_weights,
        scratch=FLOAT * (2 * n * (d + 1) + 6 * body.n_weights + 4 * training.BATCH * units),
        remedy="use a narrower network, or fewer steps or members",
    )
