"""Proper scores, and the reliability of the most probable class."""

from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Floats, Ints

N_BINS = 10
BIN_EDGES = np.arange(N_BINS + 1) / N_BINS
# As in scikit-learn's log loss. Without it, one label that was ruled out makes the mean infinite.
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)


def with_ties(log_odds: Floats) -> Floats:
    """Rounded, so that equal votes of a forest stay equal after the logarithms."""
    return np.where(np.abs(log_odds) < 1e3, log_odds.clip(-1e3, 1e3).round(10), log_odds)


def brier_score(p: Floats, codes: Ints) -> float:
    """The mean of ‖p − one-hot label‖², from 0 to 2."""
    is_label = codes[:, None] == np.arange(p.shape[1])
    return float(np.square(p - is_label).sum(axis=1).mean())


def log_loss(p: Floats, codes: Ints) -> float:
    """The mean of −log2 p(label), in bits. One point costs 52 at most."""
    own = p[np.arange(len(p)), codes]
    return float(0.0 - np.log2(np.maximum(own, LEAST_PROBABILITY)).mean())


@dataclass(frozen=True)
class Reliability:
    """For each bin of confidence: its points, their summed confidence, and how many are right."""

    counts: Floats
    stated: Floats
    right: Floats

    @property
    def confidence(self) -> Floats:
        """Each bin's mean confidence, NaN if it is empty."""
        return self.stated / np.where(self.counts > 0, self.counts, np.nan)

    @property
    def accuracy(self) -> Floats:
        """Each bin's share of right answers, NaN if it is empty."""
        return self.right / np.where(self.counts > 0, self.counts, np.nan)

    @property
    def ece(self) -> float:
        """The expected calibration error: |accuracy − confidence|, weighted by the bins' counts."""
        return float(np.abs(self.right - self.stated).sum() / self.counts.sum())


def calibration_error(p: Floats, codes: Ints) -> float:
    """The expected one. A class that the model does not know, with the code −1, is never right."""
    return reliability(np.pad(p, ((0, 0), (0, 1))), codes).ece


def reliability(p: Floats, codes: Ints) -> Reliability:
    """Bins of equal width, closed above. Classes that tie for the lead share the answer."""
    confidence = p.max(axis=1)
    leads = p == confidence[:, None]
    right = leads[np.arange(len(p)), codes] / leads.sum(axis=1)
    bins = np.searchsorted(BIN_EDGES[1:-1], confidence)
    sums = (np.bincount(bins, values, N_BINS) for values in (np.ones(len(p)), confidence, right))
    return Reliability(*(np.asarray(one, np.float64) for one in sums))
