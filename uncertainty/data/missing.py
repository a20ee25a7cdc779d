"""Numbers such as −999, which stand for a gap."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.data.names import bare
from uncertainty.errors import listed

Named = Sequence[float] | Literal[False] | None  # More codes, or False for none at all.
_NINES = np.array([9, 99, 999, 9999, 99999, 999999, 9999999, 99.9, 999.9, 9999.9, 99.99, 999.99])
CODES = np.concatenate([_NINES[1:], -_NINES])
FAR = 3  # In lengths of the other values' range.


def missing_codes(values: Floats, known: Floats | None = None) -> list[float]:
    """Those that repeat in ``values``, and lie far from the others, or alone below zero.

    In new rows, once is enough, and they are compared with the ``known`` values of that column.
    """
    if not (is_code := np.isin(values, CODES)).any():
        return []
    others = values[~is_code] if known is None else known
    if not len(others := others[np.isfinite(others)]):
        return []
    low, high = others.min(), others.max()
    reach, (codes, counts) = (
        FAR * max(high - low, 1),
        np.unique(values[is_code], return_counts=True),
    )
    is_far = (codes > high + reach) | (codes < low - reach) | ((codes < -9) & (low >= 0))
    return list(map(float, codes[is_far & (counts >= (2 if known is None else 1))]))


def gap_codes(values: Floats, named: Named) -> list[float]:
    """`missing_codes`, and those of the ``named`` that occur."""
    if named is False:
        return []
    return missing_codes(values) + [one for one in np.ravel(named or []).tolist() if one in values]


def codes_note(name: str, codes: Sequence[float]) -> str:
    spelled = listed([f"{code:.10g}" for code in codes])
    return f"In column {bare(name)}, {spelled} is taken as a missing value."
