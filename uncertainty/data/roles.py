"""What each column of a table is for: a feature, or what names, groups or orders the rows."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from uncertainty.arrays import Floats
from uncertainty.data.dates import dates_of

Role = Literal["number", "category", "text", "date", "empty", "id", "group", "time", "clock"]
# A column, or None for a guess, or False for none at all.
Named = int | Literal[False] | None
IN_WORDS = {
    "text": "free text",
    "date": "a date",
    "empty": "empty",
    "id": "an index or id",
    "clock": "a second time",
}

_ID = re.compile(r"(?i:(.*[\W_])?(uu)?id|id[\W_].*|unnamed: \d+|(row|sample)id)|.*[a-z]I[Dd]")
_LIKELY_ID = re.compile(
    r"(?i)((.*[\W_])?(index|idx|no\.?|nr\.?|number|#)|rows?|rownames|key|obs|sample|subject"
    r"|patient|case|record|entry|serial)?"
)
_INDIVIDUAL = re.compile(
    r"(?i)(patient|subject|participant|person|speaker|user|customer|client|student|household"
    r"|animal|mouse|donor|device|pat|subj)[\W_]?(id|no\.?|nr\.?|nbr|num|number|code|name|#)?"
)
_TIME = re.compile(r"(?i)(.*[\W_])?(date|datetime|timestamp|datum|fecha)([\W_].*)?")
_YEAR = re.compile(r"(?i)((fiscal|calendar|survey|school)[\W_]?)?(year|yr|jahr|année|año)")
_CLOCK = re.compile(r"(?i)time|day|week|period|.*year.*")
# Such a date describes a row's subject, and does not say when the row was recorded.
_ORIGIN = re.compile(r"(?i).*(birth|born|dob|buil[td]|founded|manufactur)")
# In fewer rows, a measurement may well count up by chance.
FEWEST_FOR_A_PATTERN = 10
# Where this many repeats are due, a measurement has none once in a thousand tables.
REPEATS_DUE = 7
# An id with fewer values, such as that of a site, is a category: new rows will have the same.
FEWEST_GROUPS, FEWEST_INDIVIDUALS, FEW_CATEGORIES = 20, 5, 10


def kind_of(column: pd.Series) -> Role:
    """What a column holds, whatever it is for."""
    if not (count := int(column.count())):
        return "empty"
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    if column.dtype.kind in "biufm" or numbers_of(column) is not None:
        return "number"
    if dates_of(column) is not None:
        return "date"
    distinct = column.dropna().astype(str).nunique()
    return "category" if distinct <= max(min(FEW_CATEGORIES, count - 1), count / 2) else "text"


def numbers_of(column: pd.Series) -> Floats | None:
    """The cells as floats with NaN in the gaps, if all are real numbers or durations."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    try:
        return None if column.dtype.kind in "Mc" else column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        return None


def amounts_of(column: pd.Series) -> Floats | None:
    """`numbers_of`, or days since 1970."""
    if (numbers := numbers_of(column)) is None and (dates := dates_of(column)) is not None:
        return numbers_of((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1))
    return numbers


class Guess(NamedTuple):
    """A column's ``kind``, and the ``role`` that it seems to have, with a ``claim`` to that."""

    kind: Role
    role: Role
    claim: tuple[float, ...] = ()


def guess_roles(
    headings: Sequence[str], columns: Sequence[pd.Series], kinds: Sequence[Role]
) -> list[Guess]:
    """A heading is empty for a column without a name."""
    first = next((place for place, kind in enumerate(kinds) if kind != "empty"), 0)
    n_numeric, has_header, guesses = kinds.count("number"), any(headings), []
    for place, (heading, column, kind) in enumerate(zip(headings, columns, kinds, strict=True)):
        name, is_first = heading.strip(), place == first and not heading.strip()
        guess = _as_time(name, column, kind)
        if guess is None and kind != "empty":
            guess = _as_id(name if has_header else None, column, kind, n_numeric, is_first)
        guesses.append(guess or Guess(kind, kind))
    return guesses


def _as_time(name: str, column: pd.Series, kind: Role) -> Guess | None:
    is_called_so = bool(_TIME.fullmatch(name) or _YEAR.fullmatch(name))
    if kind != "date" and not (kind != "empty" and (is_called_so or _CLOCK.fullmatch(name))):
        return None
    if _ORIGIN.match(name):
        return Guess(kind, "number") if kind == "date" else None
    if (values := amounts_of(column)) is None or not np.ptp(values := values[~np.isnan(values)]):
        return None
    steps = np.diff(values)
    is_in_order = len(values) >= FEWEST_FOR_A_PATTERN and not (steps.min() < 0 < steps.max())
    # Years, and dates as spreadsheets and computers count them, are all above this.
    if kind == "date" or is_in_order or (is_called_so and values.min() >= 1900):
        return Guess(kind, "time", (is_in_order, is_called_so, len(np.unique(values))))
    return None


def _as_id(
    name: str | None, column: pd.Series, kind: Role, n_numeric: int, is_first: bool
) -> Guess | None:
    """``name`` is None in a table without a header."""
    numbers = numbers_of(column) if kind == "number" else np.empty(0)
    assert numbers is not None
    if (
        numbers[:20] > np.floor(numbers[:20])
    ).any() and not is_first:  # The quick way out, for measurements.
        return None
    numbers = numbers[np.isfinite(numbers)]
    if (numbers % 1).any() and not is_first:
        return None
    if numbers_rows(numbers, n_numeric, is_named=bool(name), is_first=is_first):
        return Guess(kind, "id")
    is_individual = name and _INDIVIDUAL.fullmatch(name)
    if name is None or not (is_individual or _ID.fullmatch(name) or _LIKELY_ID.fullmatch(name)):
        return None
    cells = column.dropna().astype(str)
    count = cells.nunique()
    # An index starts again where pandas has joined tables.
    restarts = 2 * (np.diff(numbers) == 1).sum() > len(numbers) and not is_individual
    if count == len(cells) or restarts or name.lower().startswith("unnamed"):
        return Guess(kind, "id")
    # A subject may also be one that is taught at school.
    is_coded = cells.iloc[:100].str.contains(r"\d").all()
    if is_individual and count >= (FEWEST_INDIVIDUALS if is_coded else FEW_CATEGORIES):
        return Guess(kind, "group", (True, -count))
    if _ID.fullmatch(name) and (count >= FEWEST_GROUPS or 2 * count > len(cells)):
        return Guess(kind, "group", (False, -count))
    if _ID.fullmatch(name):
        return Guess(kind, "category")
    return Guess(kind, "id") if count >= 0.9 * len(cells) else None


def numbers_rows(numbers: Floats, n_numeric: int, *, is_named: bool, is_first: bool) -> bool:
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
    steps = np.diff(ordered := np.sort(numbers))
    is_code = numbers.min() >= 10_000 and np.count_nonzero(steps) + 1 >= 0.9 * count
    # A sample of numbered rows is spread evenly from about zero up, by Kolmogorov's test.
    unevenness = np.abs(ordered - np.linspace(0, ordered[-1], count)).max()
    is_sample = steps.all() and count >= 50 and unevenness < 1.6 * ordered[-1] / count**0.5
    is_run = (steps == 1).all() or (np.diff(numbers) > 0).all()
    if is_first and (is_run or is_code or is_sample):
        return True
    is_dense = count**2 >= 2 * REPEATS_DUE * (steps.sum() + 1)
    # Doses such as 5, 10, 15 never repeat by design.
    return bool(steps.all() and is_dense and np.gcd.reduce(steps.astype(np.int64)) == 1)


class Roles(NamedTuple):
    """Each column's role, and the places of the groups and of the time, which may be features."""

    of: list[Role]
    groups: int | None
    time: int | None


def settle_roles(
    guesses: Sequence[Guess], features: Sequence[int] | None, groups: Named, time: Named
) -> Roles:
    """What the user has named goes before any guess. A feature is a number, a category or text."""
    roles = [guess.role for guess in guesses]

    def settle(role: Role, named: Named) -> int | None:
        claimants = [p for p, one in enumerate(roles) if one == role and p not in (features or ())]
        best = max(claimants, key=lambda place: guesses[place].claim, default=None)
        for place in claimants:
            # A second measure of time would still make later rows look unfamiliar.
            kind = guesses[place].kind
            as_time = kind if named is False or kind == "date" else "clock"
            roles[place] = "id" if role == "group" else as_time
        if (chosen := best if named is None else None if named is False else named) is not None:
            roles[chosen] = role
        return chosen

    places = settle("group", groups), settle("time", time)
    for place in features or ():
        kind, is_usable = guesses[place].kind, roles[place] in ("number", "category")
        roles[place] = roles[place] if is_usable else "number" if kind == "date" else kind
    return Roles(roles, *places)
