"""The scores of LAC, APS and RAPS, which are ranked among the calibration points of all classes."""

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from uncertainty.arrays import Floats, Rows, log_odds, softmax
from uncertainty.data.frames import as_pandas, cell_hashes, is_documents

POOLED = ("lac", "aps", "raps")
RANDOMIZED = ("aps", "raps")
# RAPS's λ and k_reg. They are fixed, so that one calibration serves every α.
RANK_PENALTY, FREE_RANKS = 0.1, 1
MEDIAN_LOT = 0.5


def pooled_scores(conformity: str, log_joint: Floats, lots: Floats | float) -> Floats:
    """Higher for a better fit, (classes, points). They rank as 1 − the papers' scores do.

    LAC: 1 − p_k (Sadinle et al. 2019). APS: the mass of the likelier classes + lot · p_k (Romano et
    al. 2020). RAPS: that + λ for each rank beyond k_reg (Angelopoulos et al. 2021).
    """
    if conformity == "lac":
        return log_odds(log_joint)
    p = softmax(log_joint, axis=0)
    with np.errstate(divide="ignore"):  # Equal classes keep their order, whatever the last digits.
        order = np.argsort(-np.log(p).round(9), axis=0, kind="stable")
    ranked = np.take_along_axis(p, order, axis=0)
    rest = ranked[::-1].cumsum(axis=0)[::-1] - lots * ranked  # 1 − the mass would round to 0.
    if conformity == "raps":
        rest -= RANK_PENALTY * np.maximum(np.arange(1, len(p) + 1) - FREE_RANKS, 0)[:, None]
    scores = np.empty_like(p)
    # A logarithm that keeps the sign, so that tiny masses are not taken for ties.
    np.put_along_axis(scores, order, np.arcsinh(rest * 1e300), axis=0)
    return scores


def lots_of(X: Rows) -> Floats:
    """A uniform number from 0 to 1 for each row. It is a hash of the row's values.

    So a row gets the same set in any batch and any run. And its score is a fixed function of the
    row, which is all that the guarantee needs.
    """
    if not len(X):
        return np.empty(0)
    if issparse(X) or is_documents(X):
        columns = [cell_hashes(X)]
    else:
        columns = [_hashes(column) for _, column in pd.DataFrame(as_pandas(X)).items()]
    hashes = np.zeros(len(X), np.uint64)
    for column in np.hstack(columns).T:
        hashes = pd.util.hash_array(hashes + column + np.uint64(1))
    return hashes / 2.0**64


def _hashes(column: pd.Series) -> np.ndarray:
    """By value, since a column's type can depend on the batch: one gap turns 3 into 3.0."""
    if column.dtype.kind in "biuf":
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        return cell_hashes(np.where(np.isnan(numbers), np.nan, numbers + 0.0))
    cells = column.astype(object)
    is_number = cells.isna() | cells.map(pd.api.types.is_number).astype(bool)
    numeric = cells.where(is_number & cells.notna(), np.nan).astype(np.float64)
    return np.where(is_number.to_numpy()[:, None], _hashes(numeric), cell_hashes(cells))
