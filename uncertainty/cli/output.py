"""What a command puts out: lines and progress at a terminal."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from uncertainty.errors import InputError

Show = Callable[[str], None]
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def put(text: str, stream: TextIO | None = None) -> None:
    """Write at once. Results that cannot be written end the command, and notes are just lost."""
    stream = stream or sys.stdout
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        # Python flushes once more on exit, which would fail again.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if stream is sys.stderr:
            return
        if isinstance(error, BrokenPipeError):
            raise
        raise unwritable("Standard output", error) from error


def unwritable(name: str, error: OSError) -> InputError:
    return InputError(f"{name} cannot be written: {(error.strerror or str(error)).lower()}.")


def say(text: str, stream: TextIO | None = None) -> None:
    """Print one line. Names from a file cannot steer the terminal."""
    put(_CONTROLS.sub(lambda match: repr(match[0])[1:-1], text) + "\n", stream)


def say_notes(notes: Iterable[str], about: str = "") -> None:
    """Print what was adjusted, apart from the results."""
    for note in notes:
        say(f"Note on {about}: {note}" if about else f"Note: {note}", sys.stderr)


@contextmanager
def progress() -> Iterator[Show]:
    """A function that shows the current step on one line, if standard error is a terminal."""
    shown = 0

    def show(text: str) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            put(f"\r{text:<{shown}}\r", sys.stderr)
            shown = len(text)

    try:
        yield show
    finally:
        show("")
