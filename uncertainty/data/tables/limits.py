"""The largest table that is read into memory."""

from uncertainty.errors import InputError

MOST_BYTES, MOST_ROWS, MOST_COLUMNS, MOST_CLASSES = 200_000_000, 1_000_000, 5_000, 100


def check_size(n_bytes: int = 0, *, rows: int = 0, columns: int = 0) -> None:
    for is_over, limit in (
        (n_bytes > MOST_BYTES, f"{MOST_BYTES // 10**6} MB (unpacked)"),
        (rows > MOST_ROWS, f"{MOST_ROWS:,} rows"),
        (columns > MOST_COLUMNS, f"{MOST_COLUMNS:,} columns"),
    ):
        if is_over:
            raise InputError(f"The table is over the limit of {limit}: keep a part of it.")
