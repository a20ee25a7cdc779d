"""Keep users' text from running as a formula when a spreadsheet opens a CSV file."""

import re

_PLAIN_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")


def csv_text(value: object) -> str:
    """``value`` as text, behind an apostrophe if it starts like a formula. −1 stays a number."""
    text = str(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula and not _PLAIN_NUMBER.fullmatch(text) else text
