"""Columns that only number the rows. As features they mislead a model and the shift alarm."""

import re
from collections.abc import Sequence

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.errors import listed

ID_NAME = re.compile(r"(?i:(.*[\W_])?(uu)?id|id[\W_].*|unnamed: \d+|(row|sample)id)|.*[a-z]I[Dd]")
_LIKELY_ID_NAME = re.compile(
    r"((.*[\W_])?(index|idx|no\.?|nr\.?|number|#)|rows?|rownames|key|obs|sample|subject|patient"
    r"|case)?",
    re.IGNORECASE,
)
# In fewer rows, a measurement may well count up by chance.
FEWEST_FOR_A_PATTERN = 10
# Where this many repeats are due, a measurement has none once in a thousand tables.
REPEATS_DUE = 7


def has_id_name(name: str, distinct_share: float, numbers: Floats) -> bool:
    """``name`` is empty if the header has none for it, and ``numbers`` if the column is text."""
    # An index starts again where pandas has joined tables.
    restarts = 2 * (np.diff(numbers) == 1).sum() > len(numbers)
    is_likely = _LIKELY_ID_NAME.fullmatch(name) and (distinct_share >= 0.9 or restarts)
    return bool(ID_NAME.fullmatch(name) or is_likely)


def numbers_rows(
    numbers: Floats, n_numeric: int, *, is_named: bool = True, is_first: bool = False
) -> bool:
    """Whether one of ``n_numeric`` columns counts up, or never repeats where measurements would.

    ``is_first`` says that it leads a table and has no name, as ids often do.
    """
    count, is_long = len(numbers), len(numbers) >= FEWEST_FOR_A_PATTERN
    if count < 3 or (numbers != numbers.round()).any() or np.abs(numbers).max() > 2**62:
        return False
    if (np.diff(numbers) == 1).all():
        # A named count that is one of only two numeric columns is a coordinate.
        return (is_long or is_first) and (n_numeric > 2 or not is_named)
    if not is_long or n_numeric < 3:
        return False
    steps = np.diff(np.sort(numbers))
    is_code = numbers.min() >= 10_000 and np.count_nonzero(steps) + 1 >= 0.9 * count
    if is_first and ((steps == 1).all() or (np.diff(numbers) > 0).all() or is_code):
        return True
    is_dense = count**2 >= 2 * REPEATS_DUE * (steps.sum() + 1)
    # Doses such as 5, 10, 15 never repeat by design.
    return bool(steps.all() and is_dense and np.gcd.reduce(steps.astype(np.int64)) == 1)


def id_notes(names: Sequence[str], X: Floats) -> list[str]:
    """A sentence if some of these features look like ids."""
    whole = np.flatnonzero((X[:20] == X[:20].round()).all(axis=0)).tolist()
    suspects = [names[place] for place in whole if _is_id(names[place], X[:, place], len(names))]
    note = (
        f"The feature {listed(suspects)} looks like an id, which says nothing about new rows and "
        "makes them look unfamiliar: leave it out."
    )
    return [note] if suspects else []


def _is_id(name: str, values: Floats, n_features: int) -> bool:
    if (values != values.round()).any():
        return False
    is_named_so = has_id_name(name, len(np.unique(values)) / len(values), values)
    return is_named_so or numbers_rows(values, n_features)
