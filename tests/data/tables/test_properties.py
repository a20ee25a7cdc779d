import contextlib
import csv

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from tests.data.tables.writing import HEADER, ROWS, as_arff, as_parquet, as_text, as_xlsx
from uncertainty import InputError, read_table
from uncertainty.data.tables import numbers

# Shrinking a failing table takes minutes.
SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=200, phases=[Phase.generate]
)
WORDS = st.from_regex(r"[kéß][a-zü;,|'\"%# ]{0,5}z", fullmatch=True)
# Fifteen digits, which is what a workbook keeps.
VALUES = (st.floats(-1e7, 1e7) | st.floats(-1e99, 1e99)).map(lambda value: float(f"{value:.15g}"))
TABLE = [HEADER, *ROWS]
SAMPLES = [as_text(TABLE).encode(), as_xlsx(data=TABLE), as_parquet(TABLE), as_arff(TABLE)]
PIECES = [*",;\t \"\n\n\r.-#?\0é{}'", "1", "2.5", "1,234", "a", "b", "NA", "1e999", "class"]


@st.composite
def tables(draw):
    width = draw(st.integers(1, 4))
    names = draw(st.lists(WORDS, min_size=width + 1, max_size=width + 1, unique=True))
    classes = draw(st.lists(WORDS, min_size=2, max_size=3, unique=True))
    row = st.lists(VALUES, min_size=width, max_size=width)
    # One row leaves no doubt about the decimal mark, and no column constant or whole.
    X = [*draw(st.lists(row, min_size=5, max_size=12)), [-0.31415] * width]
    return names, X, [classes[n % len(classes)] for n in range(len(X))]


@pytest.mark.slow
@SEEDED
@given(tables(), st.data())
def test_a_table_reads_back_the_same_in_any_dialect(table, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    names, X, y = table
    place = pick(*range(len(names)))
    rows = [[*row[:place], label, *row[place:]] for row, label in zip(X, y, strict=True)]
    write = pick(None, None, None, as_arff, as_parquet, lambda rows: as_xlsx(data=rows))
    has_header = write is not None or pick(True, False)
    rows = [names] * has_header + rows
    if write:
        content = write(rows)
    else:
        decimal, thousands = pick((".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0"))
        separator = pick(*",;\t| ")
        # Lines such as `0,5 kz` are just as well two cells with a comma between them.
        assume(len(names) > 2 or (separator, decimal) != (" ", ","))
        text = as_text(
            rows,
            separator,
            decimal=decimal,
            thousands=thousands,
            ending=pick("\n", "\r\n", "\r"),
            quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        )
        content = text.encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    dataset = read_table(content)
    assert dataset.X.tolist() == X
    assert dataset.y.tolist() == y
    if has_header:
        assert dataset.feature_names == (*names[:place], *names[place + 1 :])


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from(SAMPLES))
    start, patch = draw(st.integers(0, len(content))), draw(st.binary(max_size=4))
    return content[:start] + patch + content[start + draw(st.sampled_from([0, len(patch), 9])) :]


@pytest.mark.slow
@settings(SEEDED, max_examples=800)
@given(
    st.binary()
    | damaged_files()
    | st.lists(st.sampled_from(PIECES), min_size=8, max_size=60).map(lambda p: "".join(p).encode())
)
def test_any_bytes_give_a_dataset_or_a_refusal(content):
    with contextlib.suppress(InputError):
        dataset = read_table(content)
        assert np.isfinite(dataset.encoding.own_points).all()
        assert len(dataset.classes) > 1


@settings(SEEDED, max_examples=100)
@given(
    st.lists(
        st.from_regex(r"-?[0-9]{1,4}([.,][0-9]{1,4})?(e[0-9])?", fullmatch=True),
        min_size=1,
        max_size=3,
    )
)
def test_the_quick_way_to_numbers_agrees_with_the_general_one(cells):
    under, _ = numbers.scan(pa.array(cells))
    expected = {mark: numbers.any_spelling(pa.array(cells), mark) for mark in ".,"}
    for mark, other in (".,", ",."):
        is_settled = np.isnan(under[mark]).all() and not np.isnan(expected[other]).any()
        assert is_settled or np.array_equal(under[mark], expected[mark], equal_nan=True)
