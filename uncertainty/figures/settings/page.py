"""A page's settings as one frozen value, which reads itself from a link and writes itself back.

Each field declares its parameter once. The link, the controls and the scene all come from that.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol, Self, TypedDict, TypeVar, Unpack

from uncertainty.figures.settings.own import OwnSource
from uncertainty.settings import Entry, Query, Switch, as_text

Value = TypeVar("Value")
Scope = Literal["page", "source", "table", "plane", "window"]

PRESENT = Switch("present", "Presenter mode", "Large text, and no controls but the slider.", False)


class Parameter(Protocol[Value]):
    """How one field is held in a link: a `Setting`, or several that belong together."""

    def read(self, query: Query, /) -> Value: ...

    def entries(self, value: Value, /) -> Iterable[Entry]: ...


class Marks(TypedDict, total=False):
    """A ``late`` field is read after all others, so it can depend on those that a subclass adds.

    A value is remembered for the whole visit, or only as long as its ``scope`` stays the same. A
    change to it ends the scopes that it ``outdates``. Such a field is named as in a link.
    """

    late: bool
    scope: Scope
    outdates: tuple[Scope, ...]


MARKS: dict[str, Marks] = {}  # By name, from every page: a visit's values go from one to the next.


def scoped(*scopes: Scope) -> list[str]:
    return [name for name, marks in MARKS.items() if marks.get("scope") in scopes]


def parameter(
    declared: Parameter[Value] | Callable[[Any], Parameter[Value]], **marks: Unpack[Marks]
) -> Value:
    """Declare a field. A function gets the settings with the fields above this one filled in."""
    value: Value = field(metadata={"parameter": declared, "marks": marks})
    return value


def optional(
    declared: Callable[[Any], Parameter[Value] | Literal[False]], **marks: Unpack[Marks]
) -> Value | None:
    """Declare a field that is None, and in no link, wherever the function returns False."""
    value: Value | None = field(metadata={"parameter": declared, "marks": marks})
    return value


@dataclass(frozen=True)
class PageSettings:
    """What every page has. A page's own settings derive from it, and add fields."""

    task: ClassVar[str | None] = None  # That of the sources which the page can show.

    present: bool = parameter(PRESENT)

    def __init_subclass__(cls) -> None:
        for name, one in vars(cls).items():
            if isinstance(one, Field) and one.metadata["marks"]:
                MARKS[name] = one.metadata["marks"]

    @classmethod
    def from_query(cls, texts: Mapping[str, object], own: Sequence[OwnSource] = ()) -> Self:
        """The settings that a link's parameters describe. ``own`` are the user's own sources."""
        return cls.read(Query(texts, own))

    @classmethod
    def read(cls, query: Query, **values: object) -> Self:
        """Like `from_query`, with a sentence in ``query.problems`` for each bad value.

        Fields with ``values`` take these as they are, though no link may allow them.
        """
        settings = object.__new__(cls)
        for declared in sorted(
            fields(cls), key=lambda one: one.metadata["marks"].get("late", False)
        ):
            found = declared.name not in values and settings._parameter_of(declared)
            value = found.read(query) if found else values.get(declared.name)
            object.__setattr__(settings, declared.name, value)
        return settings

    def to_query(self) -> dict[str, str]:
        """The parameters of a link that restores these settings: what differs from the defaults."""
        return {
            name: entry.text
            for name, entry in self.entries.items()
            if entry.setting.is_always_linked or not entry.is_default
        }

    def changed(self, texts: Mapping[str, object]) -> Self:
        """These settings with other values for some parameters. Only their fields are read anew."""
        values = {}
        for name, (found, entries) in self._declared.items():
            if not texts.keys().isdisjoint(entries):
                kept = {id_: entry.text for id_, entry in entries.items()}
                values[name] = found.read(Query({**kept, **texts}))
        return replace(self, **values)

    @cached_property
    def _declared(self) -> dict[str, tuple[Parameter[Any], dict[str, Entry]]]:
        return {
            one.name: (found, {e.setting.id: e for e in found.entries(getattr(self, one.name))})
            for one in fields(self)
            if (found := self._parameter_of(one))
        }

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Each setting that applies, with its value, under its name in a link."""
        ids = [id_ for _, held in self._declared.values() for id_ in held]
        if twice := {id_ for id_ in ids if ids.count(id_) > 1}:
            raise ValueError(f"Two settings have the id {min(twice)!r}: give the new one another.")
        return {id_: one for _, held in self._declared.values() for id_, one in held.items()}

    @cached_property
    def controls(self) -> dict[str, Entry]:
        """Those of `entries` that a widget may change."""
        return self.entries

    def entailed_by(self, changes: Mapping[str, str]) -> dict[str, str]:
        """What else a user's ``changes`` to these settings change."""
        return {}

    @property
    def borrowed(self) -> set[str]:
        """The parameters that get their earlier values back once they leave this set."""
        return set()

    def at_stop(self, id_: str, stop: float) -> dict[str, str]:
        """The parameters that make one stop of the slider, whose axis has this id."""
        return {id_: as_text(stop)}

    @property
    def owner(self) -> str:
        """The upload that the page's results derive from, if any."""
        return ""

    @property
    def out_of_sight(self) -> tuple[str, ...]:
        """The parameters that point at nothing after a change of source."""
        return ()

    def _parameter_of(self, declared: Field[Any]) -> Parameter[Any] | Literal[False]:
        found = declared.metadata["parameter"]
        result: Parameter[Any] | Literal[False] = found(self) if callable(found) else found
        return result
