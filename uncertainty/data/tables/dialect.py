"""How a table is written down."""

from dataclasses import dataclass
from typing import Literal

from uncertainty.errors import InputError, whole_number

FORMATS = "CSV, TSV, plain text, xlsx, Parquet or ARFF"
WHITE_SPACE = " "
SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Bar", WHITE_SPACE: "White space"}
_CAN_SEPARATE = [chr(code) for code in range(1, 128) if chr(code) not in '"\r\n']


@dataclass(frozen=True)
class Dialect:
    """What is None is guessed, and what does not apply to a format is ignored.

    ``separator=" "`` stands for any run of white space. ``skip`` counts the lines above the header,
    or above the first row if there is no header. ``missing`` lists more cells that stand for a gap,
    and False says that none is to be guessed.
    """

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    sheet: str | None = None
    missing: tuple[str, ...] | Literal[False] | None = None

    def __post_init__(self) -> None:
        try:
            "a".encode("utf-8" if self.encoding is None else self.encoding)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"There is no encoding {self.encoding!r}: try utf-8.") from error
        if self.separator is not None and self.separator not in _CAN_SEPARATE:
            raise InputError(f"separator must be one character, not {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.header is not None and not isinstance(self.header, bool):
            raise InputError(f"header must be True or False, not {self.header!r}.")
        if self.skip is not None:
            whole_number("skip", self.skip, least=0)
