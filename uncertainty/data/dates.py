"""Dates, as a column of text may spell them."""

import re

import numpy as np
import pandas as pd

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = re.compile(r"[12]\d{3}([-/.]\d\d?[-/.]\d\d?\b|-[01]\d$|-\d\d-\d\dT)")
_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1[12]\d{3}\b|\d\d?/\d\d?/\d\d\b|\d\d([-.])\d\d\2\d\d\b")
_IN_WORDS = re.compile(rf"(\d\d?[ -])?{_MONTH}[ -](\d\d?,? )?(\d\d){{1,2}}\b")
LEAST_SHARE = 0.9


def dates_of(column: pd.Series) -> pd.Series | None:
    """The cells in UTC, or None unless nearly all that are filled are dates."""
    if column.dtype.kind == "M":
        return pd.to_datetime(column, utc=True)
    first = [str(cell).strip() for cell in column.dropna().iloc[:20]]
    for spelling in (_YEAR_FIRST, _IN_WORDS, _YEAR_LAST):
        if sum(bool(spelling.match(cell)) for cell in first) >= LEAST_SHARE * len(first) > 0:
            codes, cells = pd.factorize(column.astype("string").str.strip())
            ways = _day_first_ways(cells) if spelling is _YEAR_LAST else [False]
            dates = min((_read(cells, day_first=way) for way in ways), key=_misfit)
            return pd.Series(dates.take(codes), column.index).where(codes >= 0)
    return None


def _read(cells: pd.Index, *, day_first: bool) -> pd.DatetimeIndex:
    return pd.to_datetime(cells, format="mixed", dayfirst=day_first, errors="coerce", utc=True)


def _misfit(dates: pd.DatetimeIndex) -> float:
    """With day and month swapped, the dates jump about more."""
    days = dates.dropna().to_numpy("datetime64[D]").astype(np.float64)
    return float(np.abs(np.diff(days)).sum())


def _day_first_ways(cells: pd.Index) -> list[bool]:
    """A number above 12 is no month, and settles it for the whole column."""
    first, second = cells.str.extract(r"^(\d+)\D(\d+)").astype(float).max()
    return [first > 12] if (first > 12) != (second > 12) else [True, False]
