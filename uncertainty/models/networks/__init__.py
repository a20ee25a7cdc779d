"""Small neural networks, and the ways of making them say what they do not know."""

from uncertainty.models.networks.classifiers import (
    DropoutNetwork,
    EvidentialNetwork,
    Network,
    PriorNetwork,
    VariationalNetwork,
)

__all__ = ["DropoutNetwork", "EvidentialNetwork", "Network", "PriorNetwork", "VariationalNetwork"]
