"""The networks, as pages, links and commands offer them."""

from dataclasses import replace
from functools import partial

from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.models import networks
from uncertainty.models.declaration import Estimator, Values
from uncertainty.settings import Choice, Count, Number

UNITS = Count(
    "units",
    "Width",
    "The units in each of two hidden layers; more of them can bend the boundary further.",
    32,
    2,
    64,
    (2, 4, 8, 16, 32, 64),
)
DROPOUT = Number(
    "dropout",
    "Dropout rate",
    "The share of hidden units that each member lacks; it sets the disagreement, whatever N is.",
    0.2,
    (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
)
PENALTY = Number(
    "lambda",
    "Penalty λ",
    "How hard the Dirichlet is pulled toward flat; it sets the doubt, whatever N is.",
    0.05,
    (0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0),
)
WEIGHTS = Choice(
    "weights",
    "Prior",
    "What holds the weights back; a fair comparison with the exact posterior needs its prior.",
    "weak",
    {"weak": "weak", "fan-in": "as HMC"},
)
FEW_UNITS = replace(UNITS, default=networks.HamiltonianNetwork.width)
_ARGUMENTS = {UNITS.id: "width", DROPOUT.id: "dropout", PENALTY.id: "penalty", WEIGHTS.id: "prior"}


def _network(kind: type[BaseEstimator], values: Values, _: Source) -> BaseEstimator:
    return kind(**{_ARGUMENTS[id_]: value for id_, value in values.items()})


_offered = partial(Estimator, group="Networks", place=90)

NETWORKS = (
    _offered(
        "network",
        "Neural network",
        (UNITS, WEIGHTS),
        partial(_network, networks.Network),
        description="A member is a network on a bootstrap sample of its own.",
    ),
    _offered(
        "deep-ensemble",
        "Deep ensemble",
        (UNITS, WEIGHTS),
        partial(_network, networks.Network),
        description="A member is a network on the same sample, from another start.",
        by_seeds=True,
    ),
    _offered(
        "dropout",
        "MC dropout",
        (DROPOUT, UNITS, WEIGHTS),
        partial(_network, networks.DropoutNetwork),
        description="A member is the one network with some units switched off.",
    ),
    _offered(
        "variational",
        "Variational network",
        (UNITS, WEIGHTS),
        partial(_network, networks.VariationalNetwork),
        description="A member is a draw from the learned distribution of weights.",
    ),
    _offered(
        "heteroscedastic",
        "Learned logit noise",
        (DROPOUT, UNITS),
        partial(_network, networks.HeteroscedasticNetwork),
        description="MC dropout, in a network that also learns how noisy its logits are.",
    ),
    _offered(
        "laplace",
        "Laplace approximation",
        (FEW_UNITS,),
        partial(_network, networks.LaplaceNetwork),
        description="A member is a draw from a Gaussian around the likeliest weights.",
    ),
    _offered(
        "hmc",
        "Exact posterior (HMC)",
        (FEW_UNITS,),
        partial(_network, networks.HamiltonianNetwork),
        description="A member is a draw from the true posterior of the weights. N ends at 1,000.",
        most_points=1000,
    ),
    _offered(
        "evidential",
        "Evidential network",
        (PENALTY, UNITS),
        partial(_network, networks.EvidentialNetwork),
        description="A member is a draw from the Dirichlet that the network puts out.",
    ),
    _offered(
        "prior-network",
        "Prior network",
        (PENALTY, UNITS),
        partial(_network, networks.PriorNetwork),
        description="A member is a draw from a Dirichlet that is taught to be flat far away.",
    ),
    _offered(
        "posterior-network",
        "Posterior network",
        (UNITS,),
        partial(_network, networks.PosteriorNetwork),
        description="A member is a draw from a Dirichlet whose counts come from a learned density.",
    ),
)
EXACT = next(one for one in NETWORKS if one.id == "hmc")
