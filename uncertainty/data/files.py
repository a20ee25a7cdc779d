"""Open a user's file, and read it as lines of text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from uncertainty.errors import InputError

MOST_PIPED_BYTES = 200_000_000
LONGEST_LINE = 2_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# What other scripts turn into under a Western encoding: whole words of accents, or control codes.
_GARBLED = re.compile(r"[À-ÿ]{4}|\b[À-ÿ][¡-ÿ]+(?!\w)|[\x80-\x9f]|(?:[‚ƒ].){2}|[^\0-\x7f]{5}")


@contextmanager
def open_file(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """A file that can be read more than once, even if ``path`` is a pipe."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or "it is not a path").lower()
        raise InputError(f"The file {str(path)[:200]!r} cannot be read: {cause}.") from error
    with file:
        if file.seekable():
            yield file
        elif len(content := file.read(MOST_PIPED_BYTES + 1)) <= MOST_PIPED_BYTES:
            yield BytesIO(content)
        else:
            raise InputError(
                f"A pipe is over the limit of {MOST_PIPED_BYTES // 10**6} MB: use a file."
            )


def find_encoding(file: BinaryIO, most_bytes: int) -> str:
    size = file.seek(0, 2)
    file.seek(0)
    # It judges text as prose. A table looks noisier, has lines, and is UTF-8 if it can be.
    matches = from_bytes(file.read(min(size, most_bytes)), threshold=100, cp_isolation=ENCODINGS)
    if not matches:
        raise InputError("The file is not a table in a known format, nor any text.")
    best = max(matches, key=_merit)
    if not best.encoding.startswith("utf") and _GARBLED.search(str(best)):
        raise InputError(
            "The file is neither UTF-8 nor Western European: name its encoding, such as cp1251, "
            "shift_jis or gbk, or save it as UTF-8."
        )
    return best.encoding.replace("_", "-")


def _merit(match: CharsetMatch) -> tuple[bool, ...]:
    text = str(match).strip("\0")
    return bool(re.search("[\r\n]", text)), "\0" not in text, match.encoding == "utf_8"


def text_lines(file: BinaryIO, encoding: str) -> Iterator[str]:
    """From the file's start, without a byte-order mark."""
    file.seek(0)
    stream = TextIOWrapper(file, encoding)
    try:
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        while lines := stream.readlines(2**16):
            if len(lines[-1]) > LONGEST_LINE:
                raise InputError("A line is far too long for a table of up to 5,000 columns.")
            yield from lines
    except UnicodeError as error:
        raise InputError(f"The file is not valid {encoding}: choose another encoding.") from error
    finally:
        if not file.closed:
            stream.detach()
