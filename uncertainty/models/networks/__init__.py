"""Small neural networks, and the ways of making them say what they do not know."""

from uncertainty.models.networks.bayesian import HamiltonianNetwork, LaplaceNetwork
from uncertainty.models.networks.classifiers import (
    DropoutNetwork,
    EvidentialNetwork,
    HeteroscedasticNetwork,
    Network,
    PosteriorNetwork,
    PriorNetwork,
    VariationalNetwork,
)

__all__ = [
    "DropoutNetwork",
    "EvidentialNetwork",
    "HamiltonianNetwork",
    "HeteroscedasticNetwork",
    "LaplaceNetwork",
    "Network",
    "PosteriorNetwork",
    "PriorNetwork",
    "VariationalNetwork",
]
