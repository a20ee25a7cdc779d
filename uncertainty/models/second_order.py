"""Networks and a Gaussian process: models that say how much they do not know."""

from functools import partial

from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.models import networks
from uncertainty.models.declaration import Estimator, Values
from uncertainty.models.gaussian_process.estimator import GaussianProcess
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
LENGTH_AS = Choice(
    "length-as",
    "Length scale as",
    "The length scale can be taken from the data, or be a number that is the same at every size.",
    "data",
    {"data": "From data", "number": "Number"},
    compact=True,
)
LENGTH = Number(
    "length",
    "Length scale",
    "How far a point's label has a say, in the axes' units or, for a table, in spreads.",
    1.5,
    (0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0),
    only_if=(LENGTH_AS.id, "number"),
)
_ARGUMENTS = {UNITS.id: "width", DROPOUT.id: "dropout", PENALTY.id: "penalty"}


def _network(kind: type[BaseEstimator], values: Values, _: Source) -> BaseEstimator:
    return kind(**{_ARGUMENTS[id_]: value for id_, value in values.items()})


def _gaussian_process(values: Values, _: Source) -> BaseEstimator:
    return GaussianProcess(values.get(LENGTH.id, "auto"))


_drawn = partial(Estimator, group="Networks", resampling="posterior")

DECLARED = (
    _drawn(
        "gaussian-process",
        "Gaussian process",
        (LENGTH_AS, LENGTH),
        _gaussian_process,
        prominent=2,
        group="Boundaries",
        description="A member is a smooth function that fits the sample.",
    ),
    Estimator(
        "network",
        "Neural network",
        (UNITS,),
        partial(_network, networks.Network),
        group="Networks",
        description="A member is a network on a bootstrap sample of its own.",
    ),
    Estimator(
        "deep-ensemble",
        "Deep ensemble",
        (UNITS,),
        partial(_network, networks.Network),
        group="Networks",
        description="A member is a network on the same sample, from another start.",
        resampling="same",
    ),
    _drawn(
        "dropout",
        "MC dropout",
        (DROPOUT, UNITS),
        partial(_network, networks.DropoutNetwork),
        description="A member is the one network with some units switched off.",
    ),
    _drawn(
        "variational",
        "Variational network",
        (UNITS,),
        partial(_network, networks.VariationalNetwork),
        description="A member is a draw from the learned distribution of weights.",
    ),
    _drawn(
        "evidential",
        "Evidential network",
        (PENALTY, UNITS),
        partial(_network, networks.EvidentialNetwork),
        description="A member is a draw from the Dirichlet that the network puts out.",
        has_dirichlet=True,
    ),
    _drawn(
        "prior-network",
        "Prior network",
        (PENALTY, UNITS),
        partial(_network, networks.PriorNetwork),
        description="A member is a draw from a Dirichlet that is taught to be flat far away.",
        has_dirichlet=True,
    ),
)
