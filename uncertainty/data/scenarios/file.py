"""Scenarios as TOML files. `docs/scenarios.md` describes the format."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w

from uncertainty.data.grid import Grid
from uncertainty.data.scenarios.components import Arc, Component, Part, Polyline
from uncertainty.data.scenarios.limits import (
    MOST_BYTES,
    check_class_count,
    check_component_count,
    check_limits,
)
from uncertainty.data.scenarios.scenario import Group, Scenario
from uncertainty.errors import InputError

FORMAT_VERSION = 2  # It has curves and label noise. Whatever has neither is written as version 1.
SCENARIOS = (
    "six-three-one",
    "three-in-a-row",
    "two-blobs",
    "cross",
    "moons",
    "rings",
    "spirals",
    "xor",
    "new-class",
    "new-class-paired",
)
# A component's required and optional keys.
_KEYS: dict[type[Part], tuple[str, str]] = {
    Component: ("mean", "covariance weight"),
    Arc: ("center radius spread", "angles weight count"),
    Polyline: ("through spread", "weight count"),
}
_TELLING_LINE = re.compile(rb"^\s*(\[\[classes\]\]|window\s*=\s*\{)", re.MULTILINE)
_FOLDER = Path(__file__).with_name("builtin")


def load_scenario(id_or_path: str | PathLike[str]) -> Scenario:
    """A built-in scenario by its id, such as ``"six-three-one"``, or one from a TOML file.

    Examples
    --------
    >>> X, y = load_scenario("two-blobs").sample(10)
    >>> X.shape, y.shape
    ((10, 2), (10,))
    """
    if isinstance(id_or_path, str) and id_or_path in SCENARIOS:
        return _built_in(id_or_path)
    try:
        with Path(id_or_path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"{id_or_path} is neither a readable file nor a scenario ({', '.join(SCENARIOS)})."
        ) from error
    return parse_scenario(content)


@cache
def _built_in(scenario_id: str) -> Scenario:
    return parse_scenario((_FOLDER / f"{scenario_id}.toml").read_bytes())


def is_scenario_file(name: str, content: bytes) -> bool:
    """Whether a file is meant as a scenario and not as a table, by its name or its first lines."""
    return name.lower().endswith(".toml") or bool(_TELLING_LINE.search(content[:10_000]))


def parse_scenario(content: bytes) -> Scenario:
    if len(content) > MOST_BYTES:
        raise InputError(f"The file is over {MOST_BYTES // 10**6} MB, the limit for a scenario.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The scenario file is not TOML in UTF-8: {error}.") from error
    if document.get("version") not in (1, FORMAT_VERSION):
        raise InputError(
            f"The scenario file has version {document.get('version', 'missing')}, and this release "
            f"reads up to {FORMAT_VERSION}: correct the line, or upgrade Uncertainty Maps."
        )
    optional = "title description unseen label_noise"
    _table(document, "The scenario file", "version window classes", optional)
    try:
        scenario = _scenario(document)
    except InputError:
        raise
    except (OverflowError, ValueError) as error:
        raise InputError(f"The scenario file holds an unusable value: {error}.") from error
    if document["version"] < _version(scenario):
        raise InputError("Curves and label noise need version = 2: change the file's version line.")
    check_limits(scenario)
    return scenario


def _version(scenario: Scenario) -> int:
    groups = filter(None, (*scenario.groups, scenario.unseen))
    return 2 if scenario.label_noise or any(group.has_curve for group in groups) else 1


def _scenario(document: Mapping[str, Any]) -> Scenario:
    window = _table(document["window"], "The window", "x y", "shape")
    classes, unseen = _array(document["classes"], "classes"), document.get("unseen")
    check_class_count(len(classes))  # Before the work of laying out their curves.
    return Scenario(
        tuple(_group(entry, "prior") for entry in classes),
        Grid(**window),
        title=str(document.get("title", "Scenario")),
        description=str(document.get("description", "")),
        unseen=None if unseen is None else _group(unseen, "share"),
        label_noise=document.get("label_noise", 0.0),
    )


def scenario_text(scenario: Scenario) -> str:
    """The TOML that `parse_scenario` reads back as an equal scenario."""
    if scenario.shift:
        raise InputError("A scenario file holds no shift: write scenario.shifted(0).")
    check_limits(scenario)
    window = asdict(scenario.window)
    if scenario.window.shape == Grid.shape:
        del window["shape"]
    document = {
        "version": _version(scenario),
        "title": scenario.title,
        "description": scenario.description,
        **({"label_noise": scenario.label_noise} if scenario.label_noise else {}),
        "window": window,
        "classes": [_group_table(group, "prior") for group in scenario.groups],
    }
    if scenario.unseen:
        document["unseen"] = _group_table(scenario.unseen, "share")
    text = tomli_w.dumps(document)
    if broken := re.search('"(.*[\ud800-\udfff].*)"', text):
        raise InputError(f"The text {broken[1]!r} holds half a character: type it again.")
    # The library gives each number a line, and a matrix is easier to read on one.
    return re.sub(r",\n +", ", ", re.sub(r"(?<=\[)\n +|,\n *(?=\])", "", text))


def _group_table(group: Group, prior_key: str) -> dict[str, object]:
    components = list(map(_component_table, group.components))
    return {"name": group.name, prior_key: group.prior, "components": components}


def _component_table(component: Part) -> dict[str, object]:
    values = {key: getattr(component, key) for key in " ".join(_KEYS[type(component)]).split()}
    return {key: value for key, value in values.items() if value is not None}


def _group(entry: object, prior_key: str) -> Group:
    table = _table(entry, "A class", "name components", prior_key)
    name = table["name"]
    components = _array(table["components"], f"The components of class {name}")
    check_component_count(name, len(components))
    parts = tuple(
        _component(component, f"Component {number} of class {name}")
        for number, component in enumerate(components, start=1)
    )
    return Group(name, parts, table.get(prior_key, 1.0))


def _component(entry: object, what: str) -> Part:
    """It is of the kind with which it shares the most keys, so that the error is about that."""
    given = set(entry) if isinstance(entry, dict) else set()
    kind = max(_KEYS, key=lambda kind: len(given.intersection(" ".join(_KEYS[kind]).split())))
    kind = Component if "mean" in given else kind
    return kind(**_table(entry, what, *_KEYS[kind]))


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
