"""How close a map of epistemic uncertainty comes to that of the exact posterior."""

from math import isfinite, nan

import numpy as np
from scipy.stats import rankdata

from uncertainty.arrays import Floats
from uncertainty.ensemble import Ensemble


def rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's, or NaN if one of them is constant."""
    ranks = rankdata([first, second], axis=1)
    return float(np.corrcoef(ranks)[0, 1]) if np.ptp(ranks, axis=1).all() else nan


def jsd_map(ensemble: Ensemble) -> Floats:
    """Over the usual view, whatever is shown."""
    return ensemble.maps()["jsd"].ravel()


def agreement(exact: Floats, other: Floats) -> dict[str, float]:
    """In shape and in strength. Both are 1 for equal maps, and left out if they are undefined."""
    ratio = float(other.mean() / exact.mean()) if exact.any() else nan
    found = {"hmc_correlation": rank_correlation(exact, other), "hmc_ratio": ratio}
    return {name: value for name, value in found.items() if isfinite(value)}
