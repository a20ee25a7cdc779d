"""Print the types of scenes, payloads and the protocol as TypeScript, for `make lint`."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from uncertainty.app import protocol
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene import payloads, types

_NAMES: dict[object, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    object: "unknown",
    Any: "any",
    # The viewer unpacks these on arrival.
    payloads.PackedValues: "Float32Array",
    payloads.PackedPositions: "Float64Array",
}
_RECORDS = [
    value
    for module in (types, payloads, protocol)
    for value in vars(module).values()
    if (is_dataclass(value) or is_typeddict(value)) and value.__module__ == module.__name__
]


def _translated(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(f'"{value}"' for value in arguments)
    inner = [_translated(argument) for argument in arguments]
    if origin in (Union, UnionType):
        return " | ".join(inner)
    if origin is types.Steps:
        return f"Array<Key<{inner[0]}>>"
    if origin is not None:
        generic = {Job: "Key", Sequence: "Array", Mapping: "Record", dict: "Record"}[origin]
        return f"{generic}<{', '.join(inner)}>"
    return hint.__name__ if hint in _RECORDS and hint not in _NAMES else _NAMES[hint]


def _interface(record: Any) -> str:
    hints = get_type_hints(record)
    names = [one.name for one in fields(record)] if is_dataclass(record) else hints
    optional = getattr(record, "__optional_keys__", ())
    lines = [f"    {name}{'?' * (name in optional)}: {_translated(hints[name])};" for name in names]
    return "\n".join([f"  interface {record.__name__} {{", *lines, "  }"])


def declarations() -> str:
    """The namespace ``Py``, in which a job is a key that knows its payload's type."""
    head = ["declare namespace Py {", "  type Key<Payload> = string & { payload?: Payload };"]
    return "\n".join([*head, *map(_interface, _RECORDS), "}"])


if __name__ == "__main__":
    print(declarations())
