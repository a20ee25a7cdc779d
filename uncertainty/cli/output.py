"""What a command puts out: lines and progress at a terminal, and whole files."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from uncertainty.cli.signals import unwinding_on_signals
from uncertainty.errors import InputError

Show = Callable[[str], None]
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
LISTING = "files.txt"
_SIGNATURE = "Uncertainty Maps wrote these files, and may replace them:"
_LITTER = (".DS_Store", "Thumbs.db")  # A file manager leaves these wherever it looks.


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
        raise _unwritable("Standard output", error) from error


def _unwritable(name: str, error: OSError) -> InputError:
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


@contextmanager
def whole_file(out: str, suffixes: Sequence[str], *, inputs: Sequence[str] = ()) -> Iterator[Path]:
    """An empty draft with the same suffix, which becomes ``out`` if the block succeeds.

    Enter it before the work, so that a bad path is refused at once.
    """
    suffix = Path(out).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"--out must end in {' or '.join(suffixes)}, and {out} does not.")
    target = Path(os.path.realpath(out))
    draft = target.with_name(f".draft-{uuid4().hex}{suffix}")
    with unwinding_on_signals():
        try:
            if target.exists():
                if not target.is_file():
                    raise InputError(f"{out} is not a regular file: choose another path.")
                if any(Path(one).exists() and target.samefile(one) for one in inputs):
                    raise InputError(f"{out} is also an input: choose another path.")
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
        except OSError as error:
            raise _unwritable(out, error) from error
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def whole_folder(out: str) -> Iterator[Path]:
    """Like `whole_file`. It replaces only an empty folder, or one that it has written itself."""
    target = Path(os.path.realpath(out))
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{out} holds the current folder: choose another path.")
    draft, earlier = (target.with_name(f".{one}-{uuid4().hex}") for one in ("draft", "earlier"))
    with unwinding_on_signals():
        try:
            _require_own(out, target)
            draft.mkdir()
            yield draft
            listing = "\n".join([_SIGNATURE, *sorted(_files_in(draft)), ""])
            (draft / LISTING).write_text(listing, encoding="utf-8")
            _require_own(out, target)  # Minutes may have passed.
            if target.exists():
                shutil.copymode(target, draft)
                target.rename(earlier)
            draft.rename(target)
        except OSError as error:
            raise _unwritable(out, error) from error
        finally:
            if earlier.exists() and not target.exists():
                earlier.rename(target)
            for folder in (draft, earlier):
                shutil.rmtree(folder, ignore_errors=True)


def _files_in(folder: Path) -> Iterator[str]:
    files = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return (path.relative_to(folder).as_posix() for path in files if path.name not in _LITTER)


def _require_own(out: str, target: Path) -> None:
    if not target.exists():
        return
    if not target.is_dir():
        raise InputError(f"{out} is not a folder: choose another path.")
    lines = []
    if (listing := target / LISTING).is_file():
        lines = listing.read_text(encoding="utf-8", errors="replace").splitlines()
    own = {LISTING, *lines} if lines[:1] == [_SIGNATURE] else set()
    if other := next((name for name in _files_in(target) if name not in own), None):
        raise InputError(
            f"{out} holds {other}, which this command did not write: choose a new or empty folder."
        )
