"""What ties a table's rows together: copies, a column of groups, and a time."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.data.frames import cell_hashes, is_documents
from uncertainty.data.roles import amounts_of
from uncertainty.errors import InputError

FEWEST_COPIES, LEAST_SHARE = 3, 0.02


class Ties(NamedTuple):
    """What a `Splitter` needs to know, and the same in words."""

    groups: Ints | None
    time: Floats | None
    notes: list[str]


def find_ties(
    X: Rows, codes: Ints, groups: pd.Series | None, time: pd.Series | None, *, of_copies: bool
) -> Ties:
    """``X`` holds the features."""
    numbers, times, notes = None, None, []
    if groups is not None and (count := (numbers := _numbered(groups)).max() + 1) < len(codes):
        notes.append(
            f"The rows form {count:,} groups{_by(groups)}. A group is never split between "
            "training and testing, and counts once in a promise."
        )
    else:
        numbers = None
    if of_copies and (copies := _copies(X, codes)) is not None:
        notes.append(
            f"{len(codes) - copies.max() - 1:,} of {len(codes):,} rows are copies of another row. "
            "Copies are never split between training and testing, and count once in a promise."
        )
        numbers = copies if numbers is None else _joined(numbers, copies)
    if time is not None:
        if (times := amounts_of(time)) is None:
            raise InputError(f"The time{_by(time)} must hold dates or numbers: choose another.")
        times = np.nan_to_num(times, nan=-np.inf)
        notes.append(f"The rows are ordered in time{_by(time)}, so the latest are held out.")
    return Ties(numbers, times, notes)


def _by(column: pd.Series) -> str:
    return "" if column.name is None else f" by {column.name}"


def _numbered(groups: pd.Series) -> Ints:
    """A row without a value is a group of its own."""
    numbers = pd.factorize(groups)[0].astype(np.intp)
    numbers[numbers < 0] = numbers.max() + 1 + np.arange((numbers < 0).sum())
    return numbers


def _joined(first: Ints, second: Ints) -> Ints:
    """Groups of rows that are linked through either."""
    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), (size, size))
    return np.asarray(connected_components(links, directed=False)[1][first], np.intp)


def _copies(X: Rows, codes: Ints) -> Ints | None:
    """A number that a row shares with its copies, if more rows repeat than rounding explains.

    Rounded values meet by chance, and about as often when each column is shuffled on its own.
    """
    cells = cell_hashes(X)
    distinct = (numbers := _distinct(cells, codes)).max() + 1
    if (copies := len(codes) - distinct) < max(FEWEST_COPIES, LEAST_SHARE * len(codes)):
        return None
    if _is_too_fine_to_meet(X):
        return numbers
    rng = np.random.default_rng(0)
    for code in np.unique(codes):
        cells[codes == code] = rng.permuted(cells[codes == code], axis=0)
    by_chance = _distinct(cells, codes).max() + 1
    # The second comparison still tells where nearly all rows repeat by chance.
    is_honest = copies <= 3 * (len(codes) - by_chance) and distinct >= 0.6 * by_chance
    return None if is_honest else numbers


def _is_too_fine_to_meet(X: Rows) -> bool:
    """Shuffling cannot tell for a single column that varies, but texts and long fractions can."""
    if is_documents(X) or hasattr(X, "nnz"):
        return True
    floats = pd.DataFrame(X).select_dtypes(float).dropna()
    values = np.unique(floats.to_numpy()[:1000], axis=0)
    # Rounded values that often meet are one step apart, and unrounded ones have gaps of all sizes.
    gaps = (np.diff(np.unique(column)) for column in values.T[:20])
    return any(
        len(one) > 20 and 2 * len(np.unique((one / one.max()).round(6))) > len(one) for one in gaps
    )


def _distinct(cells: np.ndarray, codes: Ints) -> Ints:
    weights = np.random.default_rng(0).integers(2**63, size=cells.shape[1], dtype=np.uint64)
    return np.unique(cells @ (2 * weights + 1) + codes.astype(np.uint64), return_inverse=True)[1]
