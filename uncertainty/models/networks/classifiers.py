"""The networks that are trained and no more, as scikit-learn classifiers."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.errors import InputError, one_of, share
from uncertainty.models.base import Member
from uncertainty.models.networks import training
from uncertainty.models.networks.base import N_STEPS, BaseNetwork
from uncertainty.models.networks.body import Body, Singles
from uncertainty.models.networks.dirichlet import DirichletFit
from uncertainty.models.networks.latent_density import LatentDensity, LatentObjective, n_dimensions
from uncertainty.models.networks.logit_noise import LogitNoiseFit, LogitNoiseObjective
from uncertainty.models.networks.members import DropoutFit, FittedNetwork, VariationalFit

LOSSES = ("cross-entropy", "brier")


def _checked_dropout(dropout: float) -> float:
    if share("dropout", dropout) == 1:
        raise InputError("dropout must be below 1, or no unit is left.")
    return float(dropout)


@dataclass(eq=False, repr=False)
class Network(BaseNetwork):
    """Two hidden layers of ReLUs, trained on cross-entropy with weight decay.

    Members that are fitted to the same sample, from different starts, are a deep ensemble.

    Parameters
    ----------
    width
        The units in each hidden layer.
    prior
        ``"weak"`` is a slight weight decay. With over two features, training then also stops
        early, when a trial shows that it gets worse on held-out rows. ``"fan-in"`` is the Gaussian
        prior of `HamiltonianNetwork`, for a fair comparison with it.
    n_steps
        The most steps of Adam, each on a batch of 128 rows.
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
    prior: str = "weak"
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return training.Objective(body, inputs, codes, seeds)

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return trained


@dataclass(eq=False, repr=False)
class DropoutNetwork(BaseNetwork):
    """Monte Carlo dropout: a member is one choice of hidden units, the same at every point.

    ``predict_proba`` is the mean of 32 fixed members.

    Parameters
    ----------
    dropout
        The chance that a hidden unit is dropped, in training and in a member. Below 1.
    width, prior, n_steps, random_state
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
    prior: str = "weak"
    n_steps: int = N_STEPS
    random_state: Any = None

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        dropout = _checked_dropout(self.dropout)
        return training.DropoutObjective(body, inputs, codes, seeds, dropout)

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return DropoutFit(trained, float(self.dropout))


@dataclass(eq=False, repr=False)
class VariationalNetwork(BaseNetwork):
    """Bayes by backprop: independent Gaussian weights, fitted under a standard normal prior.

    A member is one draw of the weights, and ``predict_proba`` the mean of 32 fixed members.

    Parameters
    ----------
    prior
        ``"fan-in"`` puts the prior of `HamiltonianNetwork` in place of the standard normal one.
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
    prior: str = "weak"
    n_steps: int = N_STEPS
    random_state: Any = None

    def stops_early(self, n_rows: float, n_features: int) -> bool:
        # Its prior holds it back, and its spreads need every step.
        return super().stops_early(n_rows, 0)

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return training.VariationalObjective(body, inputs, codes, seeds)

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        means, log_deviations = trained.weights
        return VariationalFit(replace(trained, weights=means), np.exp(log_deviations))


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

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return DirichletFit(trained, trained.body.n_classes)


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

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return DirichletFit(trained, trained.body.n_classes)


@dataclass(eq=False, repr=False)
class PosteriorNetwork(BaseNetwork):
    """A Dirichlet from a learned density, α_k = 1 + N_k p(z | k) (Charpentier et al. 2020).

    The network maps a point to z. Evidence grows with the counts N_k, and fades where z is far
    from every class. A member is a draw from that Dirichlet, and ``predict_proba`` its mean.

    Parameters
    ----------
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.PosteriorNetwork(random_state=0).fit(X, y).predict_proba([[50, 0]]).round(1)
    array([[0.5, 0.5]])
    """

    is_second_order: ClassVar[bool] = True
    has_dirichlet: ClassVar[bool] = True

    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _n_outputs(self, n_classes: int) -> int:
        return n_dimensions(n_classes)

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return LatentObjective(body, inputs, codes, seeds)

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return DirichletFit(LatentDensity.of(trained, X, codes), trained.body.n_classes)


@dataclass(eq=False, repr=False)
class HeteroscedasticNetwork(BaseNetwork):
    """A `DropoutNetwork` that also learns a Gaussian noise on each logit (Kendall and Gal 2017).

    A member is one choice of hidden units, and its probabilities are averaged over that noise.

    Parameters
    ----------
    dropout
        As in `DropoutNetwork`.
    width, n_steps, random_state
        As in `Network`.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.HeteroscedasticNetwork(random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    is_second_order: ClassVar[bool] = True

    dropout: float = 0.2
    width: int = 32
    _: KW_ONLY
    n_steps: int = N_STEPS
    random_state: Any = None

    def _n_outputs(self, n_classes: int) -> int:
        return 2 * n_classes

    def _objective(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]
    ) -> training.Objective:
        return LogitNoiseObjective(body, inputs, codes, seeds, _checked_dropout(self.dropout))

    def _fitted(self, trained: FittedNetwork, X: Floats, codes: Ints) -> Member:
        return LogitNoiseFit(DropoutFit(trained, float(self.dropout)), trained.body.n_classes)
