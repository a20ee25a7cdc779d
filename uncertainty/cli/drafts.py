"""Hidden drafts beside an output, and the removal of those that a killed run has left.

A run locks a file beside its draft. The system frees that lock however the run ends.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from uncertainty.cli.signals import unwinding_on_signals

_DRAFT, _EARLIER, _LOCK = ".draft-", ".earlier-", ".lock"
_LOCKS = f"{_DRAFT}{'[0-9a-f]' * 32}*{_LOCK}"


@contextmanager
def new_draft(folder: Path, suffix: str = "") -> Iterator[Path]:
    """A free path in ``folder``. What is still there after the block is removed."""
    for abandoned in list(folder.glob(_LOCKS)):
        with suppress(OSError):  # Its run is alive, or is another user's.
            _remove_abandoned(abandoned)
    draft = folder / f"{_DRAFT}{uuid4().hex}{suffix}"
    lock_file = folder / f"{draft.name}{_LOCK}"
    lock = FileLock(lock_file)
    with unwinding_on_signals():
        try:
            lock_file.touch(exist_ok=False)  # The lock itself would create a mistyped folder.
            try:
                lock.acquire(blocking=False)
            except OSError:  # Some network drives have no locks. Such a draft is never swept.
                lock_file.unlink(missing_ok=True)
            yield draft
        finally:
            with suppress(OSError):
                try:
                    _remove(draft)
                finally:
                    lock.release()
                lock_file.unlink()


def replace_folder(draft: Path, target: Path) -> None:
    """No rename replaces a folder, so the earlier one steps aside first, and keeps its name."""
    if target.exists():
        shutil.copymode(target, draft)
        _aside(draft).mkdir()
        target.rename(_aside(draft) / target.name)
    draft.rename(target)


def _aside(draft: Path) -> Path:
    return draft.with_name(draft.name.replace(_DRAFT, _EARLIER))


def _remove_abandoned(lock_file: Path) -> None:
    draft = lock_file.with_suffix("")
    # A run that has no draft yet may be about to take its lock.
    if draft.exists() or _aside(draft).exists():
        with FileLock(lock_file, blocking=False):
            _remove(draft)
        lock_file.unlink()


def _remove(draft: Path) -> None:
    aside = _aside(draft)
    if draft.exists():  # It has replaced nothing, so what stepped aside is the only copy.
        for earlier in list(aside.iterdir()) if aside.exists() else ():
            place = aside.with_name(earlier.name)
            earlier.rename(place.with_name(place.name + aside.name) if place.exists() else place)
    for path in (draft, aside):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
