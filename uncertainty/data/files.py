"""Open a user's file, which may be a table or a scenario."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from uncertainty.errors import InputError

MOST_PIPED_BYTES = 200_000_000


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
