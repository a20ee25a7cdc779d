"""What the members say about some points: everything that a measure is computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from uncertainty.arrays import Floats, log_sum_exp, softmax
from uncertainty.measures.information import entropy_split


@dataclass(frozen=True)
class Evidence:
    """Each quantity is computed when first asked for, and once."""

    evaluate: Callable[[], Floats]
    n_classes: int
    has_density: bool
    true_probabilities: Callable[[], Floats] | None = None
    dirichlet_prior: float = 1.0

    @cached_property
    def log_joint(self) -> Floats:
        """(members, classes, points)."""
        return self.evaluate()

    @cached_property
    def p(self) -> Floats:
        """(members, points, classes), laid out so that sums over classes are fast."""
        p = np.empty_like(self.log_joint)
        for member, log_joint in enumerate(self.log_joint):
            p[member] = softmax(log_joint, axis=0)
        return p.swapaxes(1, 2)

    @cached_property
    def truth(self) -> Floats:
        """(points, classes)."""
        assert self.true_probabilities is not None
        return self.true_probabilities()

    @cached_property
    def entropies(self) -> tuple[Floats, Floats]:
        """Expected entropy and JSD."""
        return entropy_split(self.p)

    @cached_property
    def log_counts(self) -> Floats:
        """ln c_k, the members' mean of N_k f_k, (points, classes)."""
        per_class = [log_sum_exp(joint.copy(), axis=0) for joint in self.log_joint.swapaxes(0, 1)]
        return np.asarray(np.array(per_class).T - np.log(len(self.log_joint)))

    @cached_property
    def alpha(self) -> Floats:
        """The Dirichlet's parameters, (points, classes)."""
        return self.dirichlet_prior + np.exp(np.clip(self.log_counts, -700, 700))
