"""A fitted forest's trees as members that tell overlap from disagreement.

A leaf of a few rows is certain even of a coin flip, so as they stand, trees put all doubt down to
disagreement. A tree's last node with √n of its n rows knows better. Each leaf's answer is therefore
moved toward the forest's, until the trees scatter only as much as those nodes do. Their mean stays.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from uncertainty.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Tree:
    """It may have seen only some ``columns``, and the classes at some ``places``."""

    model: DecisionTreeClassifier
    columns: Ints | None
    places: Ints
    n_classes: int

    @cached_property
    def _last_full_nodes(self) -> Ints:
        """For each node, itself or the nearest one above it that has enough rows."""
        tree = self.model.tree_
        is_full = tree.n_node_samples >= tree.n_node_samples[0] ** 0.5
        nodes, splits = np.arange(tree.node_count), np.flatnonzero(tree.children_left >= 0)
        parents = nodes.copy()
        parents[tree.children_left[splits]] = parents[tree.children_right[splits]] = splits
        while not is_full[nodes].all():
            nodes = np.where(is_full[nodes], nodes, parents[nodes])
        return nodes

    def read(self, X: Any) -> Floats:
        """The class shares in each row's leaf and in its last full node, (2, rows, classes)."""
        leaves = self.model.apply(X if self.columns is None else X[:, self.columns])
        shares = np.zeros((2, len(leaves), self.n_classes))
        shares[..., self.places] = self.model.tree_.value[
            [leaves, self._last_full_nodes[leaves]], 0
        ]
        return shares


class Consensus(NamedTuple):
    """The forest's answer, and how much of each tree's distance from it is to stay."""

    mean: Floats
    kept: Floats

    def tempered(self, leaves: Floats) -> Floats:
        return self.kept * leaves + (1 - self.kept) * self.mean


def consensus_of(trees: Sequence[Tree], X: Any) -> Consensus:
    sums, squares = np.zeros((2, 2, X.shape[0], trees[0].n_classes))
    for tree in trees:
        shares = tree.read(X)
        sums += shares
        squares += shares**2
    means = sums / len(trees)
    of_leaves, of_nodes = np.maximum(squares / len(trees) - means**2, 0).sum(axis=2)
    ratios = np.divide(of_nodes, of_leaves, out=np.ones(X.shape[0]), where=of_nodes < of_leaves)
    return Consensus(means[0], np.sqrt(ratios)[:, None])
