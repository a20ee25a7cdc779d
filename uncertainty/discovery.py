"""Find what the modules of a folder declare, so that a new one needs no line in any list."""

from importlib import import_module
from pkgutil import walk_packages
from typing import Protocol, TypeVar


class Declared(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def place(self) -> int: ...


Kind = TypeVar("Kind", bound=Declared)


def declared_in(package: str, kind: type[Kind]) -> dict[str, Kind]:
    """Each ``kind`` at the top of a module, alone or in a tuple: by id, in the order of places."""
    found: dict[str, Kind] = {}
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        for value in vars(import_module(module.name)).values():
            for one in value if isinstance(value, tuple) else [value]:
                if isinstance(one, kind) and found.setdefault(one.id, one) is not one:
                    raise ValueError(f"{module.name} declares {one.id!r}, which is taken.")
    return dict(sorted(found.items(), key=lambda item: item[1].place))
