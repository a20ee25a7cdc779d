"""The largest table that is read into memory."""

from uncertainty.errors import InputError

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 5_000
MOST_CLASSES = 100
LONGEST_LINE = 2_000_000


def check_size(n_bytes: int) -> None:
    if n_bytes > MOST_BYTES:
        most = f"{MOST_BYTES // 10**6} MB (unpacked)"
        raise InputError(f"The table is over the limit of {most}: keep fewer rows or columns.")


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise InputError(f"The table is over the limit of {MOST_ROWS:,} rows: keep a sample.")


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(f"The table is over the limit of {MOST_COLUMNS:,} columns: keep fewer.")


def check_line(line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise InputError(f"A line is far too long: a row has at most {MOST_COLUMNS:,} columns.")
