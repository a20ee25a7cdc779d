"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from uncertainty.errors import InputError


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
        cause = (error.strerror or str(error)).lower()
        raise InputError(f"{out} cannot be written: {cause}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
