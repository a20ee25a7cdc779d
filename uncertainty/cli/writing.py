"""Files and folders that are written whole or not at all, and never over somebody else's."""

import argparse
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from uncertainty.cli.drafts import new_draft, replace_folder
from uncertainty.cli.listing import complete, written_in
from uncertainty.cli.output import unwritable
from uncertainty.cli.own_files import NETWORKS, Kinds
from uncertainty.errors import InputError


def add_force_flag(parser: argparse.ArgumentParser) -> None:
    text = "also replace a file that this command did not write"
    parser.add_argument("--force", action="store_true", help=text)


@contextmanager
def whole_file(
    out: str, kinds: Kinds, *, force: bool = False, inputs: Sequence[str] = (), flag: str = "--out"
) -> Iterator[Path]:
    """An empty draft with the same suffix, which becomes ``out`` if the block succeeds.

    Enter it before the work, so that a bad path is refused at once.
    """
    suffix = Path(out).suffix.lower()
    if suffix not in kinds:
        raise InputError(f"{flag} must end in {' or '.join(kinds)}, and {out} does not.")

    def require_replaceable() -> None:
        if not target.exists():
            return
        if not target.is_file():
            raise InputError(f"{out} is not a regular file: choose another path.")
        if any(Path(one).exists() and target.samefile(one) for one in inputs):
            raise InputError(f"{out} is also an input: choose another path.")
        if not force and target.stat().st_size and not kinds[suffix](target):
            raise InputError(
                f"{out} exists, and this command did not write it: choose another path, or add "
                "--force to replace it."
            )

    try:
        target = _followed(out)
        with new_draft(target.parent, suffix) as draft:
            require_replaceable()
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            require_replaceable()  # Minutes may have passed.
            draft.replace(target)
    except OSError as error:
        raise unwritable(out, error) from error


def network_file(given: argparse.Namespace) -> AbstractContextManager[Path | None]:
    """The draft for ``--save-network``, if that is given."""
    out = given.save_network
    return whole_file(out, NETWORKS, force=given.force) if out else nullcontext()


@contextmanager
def whole_folder(out: str, on_kept: Callable[[str], object] = lambda _: None) -> Iterator[Path]:
    """Like `whole_file`. It replaces only the files that it has written and nobody has changed.

    ``on_kept`` gets the name of each that stays for that reason.
    """
    try:
        target, here = _followed(out), Path.cwd()
        # Not by name: a folder on a network drive has two.
        if target.exists() and any(map(target.samefile, (here, *here.parents))):
            raise InputError(f"{out} holds the current folder: choose another path.")
        with new_draft(target.parent) as draft:
            written_in(out, target)
            draft.mkdir()
            yield draft
            kept = complete(draft, out, target)
            replace_folder(draft, target)
            for name in kept:
                on_kept(name)
    except OSError as error:
        raise unwritable(out, error) from error


def _followed(out: str) -> Path:
    """A link's target is replaced, not the link. Some drives cannot resolve any path."""
    path = Path(out).absolute()
    return Path(os.path.realpath(path)) if path.is_symlink() else path
