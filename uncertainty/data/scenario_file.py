"""Scenarios as TOML files. `docs/scenarios.md` describes the format."""

import tomllib
from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from uncertainty.data.scenario import Component, Group, Scenario
from uncertainty.errors import InputError
from uncertainty.grid import Grid

FORMAT_VERSION = 1
SCENARIOS = (
    "six-three-one",
    "three-in-a-row",
    "two-blobs",
    "cross",
    "new-class",
    "new-class-paired",
)
_FOLDER = Path(__file__).with_name("scenarios")


def load_scenario(id_or_path: str | PathLike[str]) -> Scenario:
    """A built-in scenario by its id, such as ``"six-three-one"``, or one from a TOML file."""
    if isinstance(id_or_path, str) and id_or_path in SCENARIOS:
        return _built_in(id_or_path)
    try:
        content = Path(id_or_path).read_bytes()
    except OSError as error:
        raise InputError(
            f"{id_or_path} is neither a readable file nor a scenario ({', '.join(SCENARIOS)})."
        ) from error
    return parse_scenario(content)


@cache
def _built_in(scenario_id: str) -> Scenario:
    return parse_scenario((_FOLDER / f"{scenario_id}.toml").read_bytes())


def parse_scenario(content: bytes) -> Scenario:
    """The scenario that the bytes of a TOML file describe."""
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"The scenario file is not TOML in UTF-8: {error}.") from error
    if document.get("version") != FORMAT_VERSION:
        raise InputError(
            f"The scenario file has version {document.get('version', 'missing')}, and this release "
            f"reads version {FORMAT_VERSION}: correct the line, or upgrade Uncertainty Maps."
        )
    _table(document, "The scenario file", "version window classes", "title description unseen")
    window = _table(document["window"], "The window", "x y")
    unseen = document.get("unseen")
    return Scenario(
        tuple(_group(entry, "prior") for entry in _array(document["classes"], "classes")),
        Grid(window["x"], window["y"]),
        title=str(document.get("title", "Scenario")),
        description=str(document.get("description", "")),
        unseen=None if unseen is None else _group(unseen, "share"),
    )


def _group(entry: object, prior_key: str) -> Group:
    table = _table(entry, "A class", "name components", prior_key)
    name = table["name"]
    components = _array(table["components"], f"The components of class {name}")
    checked = (
        _table(component, f"Component {number} of class {name}", "mean", "covariance weight")
        for number, component in enumerate(components, start=1)
    )
    return Group(name, tuple(Component(**keys) for keys in checked), table.get(prior_key, 1.0))


def _table(value: object, what: str, required: str, optional: str = "") -> Mapping[str, Any]:
    allowed = f"{required} {optional}".split()
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a table with the keys {', '.join(allowed)}.")
    if unknown := [key for key in value if key not in allowed]:
        raise InputError(f"{what} has the unknown key {unknown[0]}: use {', '.join(allowed)}.")
    if missing := [key for key in required.split() if key not in value]:
        raise InputError(f"{what} lacks the key {missing[0]}: add it.")
    return value


def _array(value: object, what: str) -> list[object]:
    if not isinstance(value, list):
        raise InputError(f"{what} must be a list of tables.")
    return value
