"""Repeated rows, which let a model be tested on what it has been trained on."""

import numpy as np
import pandas as pd

from uncertainty.arrays import Ints, Rows
from uncertainty.data.frames import cell_hashes, is_documents

FEWEST_COPIES, LEAST_SHARE = 3, 0.02


def copies_notes(X: Rows, codes: Ints) -> list[str]:
    """A sentence if more rows repeat than rounding explains.

    Rounded values meet by chance, and about as often when each column is shuffled on its own.
    """
    cells = cell_hashes(X)
    copies = _count_copies(cells, codes)
    if copies < max(FEWEST_COPIES, LEAST_SHARE * len(codes)):
        return []
    rng = np.random.default_rng(0)
    for code in np.unique(codes):
        cells[codes == code] = rng.permuted(cells[codes == code], axis=0)
    by_chance = 0 if _is_too_fine_to_meet(X) else _count_copies(cells, codes)
    # The second comparison still tells where nearly all rows repeat by chance.
    if copies <= 3 * by_chance and len(codes) - copies >= 0.6 * (len(codes) - by_chance):
        return []
    return [
        f"{copies:,} of {len(codes):,} rows are copies of another row. If they repeat one "
        "measurement, drop them: a model is tested on its own training rows, so held-out "
        "accuracy is too high and sets cover less than they promise."
    ]


def _is_too_fine_to_meet(X: Rows) -> bool:
    """Shuffling cannot tell for a single column that varies, but texts and long fractions can."""
    if is_documents(X):
        return True
    floats = pd.DataFrame(X).select_dtypes(float).dropna()
    values = np.unique(floats.to_numpy()[:1000], axis=0)
    # Rounded values that often meet are one step apart, and unrounded ones have gaps of all sizes.
    gaps = (np.diff(np.unique(column)) for column in values.T[:20])
    return any(len(one) > 20 and one.min() < np.median(one) / 10 for one in gaps)


def _count_copies(cells: np.ndarray, codes: Ints) -> int:
    weights = np.random.default_rng(0).integers(2**63, size=cells.shape[1], dtype=np.uint64)
    return len(codes) - len(np.unique(cells @ (2 * weights + 1) + codes.astype(np.uint64)))
