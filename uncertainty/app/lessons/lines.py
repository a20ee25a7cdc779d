"""Where in a lesson's file something stands, so that a mistake can be named with its line."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from uncertainty.errors import InputError

Keys = tuple[str | int, ...]  # The way to a value of the head, such as ("steps", 0, "say").


class Mistake(NamedTuple):
    line: int
    sentence: str

    def refusal(self) -> InputError:
        return InputError(f"Line {self.line}: {self.sentence}")


def values_in(value: object, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """``value`` and all that it holds."""
    yield keys, value
    if isinstance(value, dict | list):
        for key, one in value.items() if isinstance(value, dict) else enumerate(value):
            yield from values_in(one, (*keys, key))


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


class KeyLines:
    """The lines of a valid TOML head that starts on line ``first``.

    tomllib keeps no places, so it is given one statement at a time.
    """

    def __init__(self, head: str, first: int) -> None:
        self._lines: dict[Keys, int] = {(): first}
        table: Keys = ()
        statement, start, counts = "", first, Counter[Keys]()
        for line, text in enumerate(head.split("\n"), start=first):
            statement += text + "\n"
            whole = _parsed(statement)
            # Closing an open list shows which of its items have come so far.
            found = [keys for keys, _ in values_in(whole or _parsed(statement + "]") or {})]
            if statement.lstrip().startswith("["):
                table = tuple(key for key in found[-1] if isinstance(key, str))
                if statement.lstrip().startswith("[["):
                    counts[table] += 1
                    table = (*table, counts[table] - 1)
                found = [table[:length] for length in range(len(table) + 1)]
            else:
                found = [(*table, *keys) for keys in found]
            for keys in found:
                self._lines.setdefault(
                    keys, line if int in map(type, keys[len(table) :]) else start
                )
            if whole is not None:
                statement, start = "", line + 1

    def of(self, *keys: str | int) -> int:
        """That of a value, or else of the nearest table that would hold it."""
        return self._lines[keys] if keys in self._lines else self.of(*keys[:-1])
