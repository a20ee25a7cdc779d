"""A lecturer's own scenario files, which a lesson names and a link's parameters then carry."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from uncertainty.app.lessons.lines import KeyLines, Keys, Mistake, values_in
from uncertainty.data.scenarios.file import parse_scenario
from uncertainty.data.scenarios.limits import MOST_BYTES
from uncertainty.errors import InputError
from uncertainty.figures.settings.own import drawn_text, linked_scenario

Files = tuple[tuple[str, bytes | None], ...]  # By name. None cannot be read.


def _tables(head: Mapping[str, Any]) -> dict[Keys, dict[str, Any]]:
    """Those that name a scenario file."""
    tables = ((keys, one) for keys, one in values_in(head) if isinstance(one, dict))
    return {
        keys: one
        for keys, one in tables
        if keys[:1] != ("names",) and str(one.get("scenario")).lower().endswith(".toml")
    }


def _content(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except (OSError, ValueError):
        return None


def scenario_files(head: Mapping[str, Any], folder: Path) -> Files:
    names = dict.fromkeys(str(one["scenario"]) for one in _tables(head).values())
    return tuple((name, _content(folder / name)) for name in names)


@lru_cache(maxsize=64)
def _parameters(content: bytes | None) -> dict[str, str]:
    if content is None:
        raise InputError("It is missing or unreadable: give its path from the lesson's folder.")
    return linked_scenario(drawn_text(parse_scenario(content))).choice


def put_scenarios(head: Mapping[str, Any], files: Files, lines: KeyLines) -> list[Mistake]:
    """Replace each file's name in ``head`` by its scenario. Return a mistake for each bad file."""
    contents, mistakes = dict(files), dict[str, Mistake]()
    for keys, table in _tables(head).items():
        name = str(table.pop("scenario"))
        try:
            table.update(_parameters(contents[name]))
        except InputError as error:
            sentence = f"The scenario file {name} is not used. {error}"
            mistakes.setdefault(name, Mistake(lines.of(*keys, "scenario"), sentence))
    return list(mistakes.values())
