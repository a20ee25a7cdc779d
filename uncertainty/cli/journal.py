"""The finished runs of a benchmark, a line of JSON each, so that another start can go on."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from uncertainty.cli.output import unwritable
from uncertainty.errors import InputError
from uncertainty.evaluation.benchmark.running import RunNumbers

VERSION = 1
_HEAD = json.dumps({"format": "uncertainty-maps benchmark runs", "version": VERSION}).encode()


class Journal:
    """``outcomes`` by key. Lines are only ever added, so those of other settings stay usable."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._file, self.outcomes = file, dict[str, RunNumbers]()
        file.seek(0)
        if not (head := file.readline(len(_HEAD) + 1)):
            file.write(_HEAD)
        elif head.rstrip() != _HEAD:
            raise InputError(
                f"{path} exists, and this version of the command did not write it: move it away, "
                "or choose another --out."
            )
        for line in file:
            with suppress(ValueError, TypeError, KeyError):  # A run was killed in mid-line.
                run = json.loads(line)
                self.outcomes[run["key"]] = RunNumbers(run["values"], "", run["notes"])

    def add(self, key: str, outcome: RunNumbers) -> None:
        """One with an error is not stored, so that the next start tries again."""
        self.outcomes[key] = outcome
        if not outcome.error:
            run = {"key": key, "values": outcome.values, "notes": outcome.notes}
            self._file.write(f"\n{json.dumps(run)}".encode())
            self._file.flush()


@contextmanager
def journal_at(path: Path) -> Iterator[Journal]:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file: choose another --out.")
    try:
        with path.open("a+b") as file:
            yield Journal(path, file)
    except OSError as error:
        raise unwritable(str(path), error) from error
