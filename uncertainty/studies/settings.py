"""What a user can choose, as text with stable ids: in a link, a lesson or a command."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from math import isfinite
from typing import Generic, TypeVar

from uncertainty.data import DATASETS, Dataset, Source
from uncertainty.errors import InputError, listed

Value = TypeVar("Value")
_OF_ONE_SOURCE = ("x", "y", "hide", "new", "regions")
_OF_ONE_PLANE = ("zoom", "probe")


@dataclass(frozen=True)
class Setting(ABC, Generic[Value]):
    """One choice. It applies only if the setting named in ``only_if`` has the value given there."""

    id: str
    title: str
    help: str
    default: Value
    _: KW_ONLY
    only_if: tuple[str, str] | None = None

    @abstractmethod
    def parse(self, text: str) -> Value:
        """The value that ``text`` stands for, or an `InputError` that says what is allowed."""


@dataclass(frozen=True)
class Choice(Setting[str]):
    """One of ``options``, id → title. Pickers tuck the ``advanced`` ones away.

    A ``compact`` one has titles that are short enough to stand side by side.
    """

    options: Mapping[str, str]
    advanced: Mapping[str, str] = field(default_factory=dict)
    compact: bool = False

    def parse(self, text: str) -> str:
        if text not in self.options and text not in self.advanced:
            raise InputError(f"one of {listed([*self.options, *self.advanced])}")
        return text


@dataclass(frozen=True)
class Choices(Setting[tuple[str, ...]]):
    """From ``fewest`` to ``most`` of ``options``, separated by commas."""

    options: Mapping[str, str]
    fewest: int
    most: int

    def parse(self, text: str) -> tuple[str, ...]:
        chosen = () if text == "none" else tuple(text.split(","))
        if not self.fewest <= len(chosen) <= self.most or not set(chosen) <= set(self.options):
            raise InputError(f"{self.fewest} to {self.most} of {listed(list(self.options))}")
        return chosen


@dataclass(frozen=True)
class Number(Setting[float]):
    """Any number from the first of ``stops`` to the last. A slider rests on the stops."""

    stops: tuple[float, ...]

    def parse(self, text: str) -> float:
        low, high = self.stops[0], self.stops[-1]
        numbers = _numbers(text)
        if numbers is None or len(numbers) != 1 or not low <= numbers[0] <= high:
            raise InputError(f"a number from {low:g} to {high:g}")
        return numbers[0]


@dataclass(frozen=True)
class Count(Setting[int]):
    """A whole number from ``low`` to ``high``."""

    low: int
    high: int

    def parse(self, text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and self.low <= int(text) <= self.high):
            raise InputError(f"a whole number from {self.low} to {self.high}")
        return int(text)


@dataclass(frozen=True)
class Switch(Setting[bool]):
    """On or off."""

    def parse(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise InputError("0 or 1")
        return text == "1"


@dataclass(frozen=True)
class Coordinates(Setting[tuple[float, ...]]):
    """Up to ``most`` groups of ``group`` numbers, such as points or rectangles."""

    group: int
    most: int = 1

    def parse(self, text: str) -> tuple[float, ...]:
        numbers = () if text == "none" else _numbers(text)
        if numbers is None or len(numbers) % self.group or len(numbers) > self.group * self.most:
            times = f", up to {self.most} times" if self.most > 1 else ""
            raise InputError(f"{self.group} numbers separated by commas{times}")
        return numbers


def _numbers(text: str) -> tuple[float, ...] | None:
    try:
        numbers = tuple(map(float, text.split(",")))
    except ValueError:
        return None
    return numbers if all(map(isfinite, numbers)) else None


def as_text(value: object) -> str:
    """The text that a setting parses back to ``value``."""
    if isinstance(value, tuple | list):
        return ",".join(map(as_text, value)) or "none"
    if isinstance(value, bool):
        return str(int(value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class OwnSource:
    """A table or scenario that a user brought, and a Python expression that gives it."""

    source: Source
    code: str


class Options:
    """A user's choices by name. A bad one falls back to its default, and `problems` says so.

    `used` holds those that were read and differ from their defaults: what a link must carry.
    `own` holds the user's own sources by id, which no link can carry.
    """

    def __init__(
        self, texts: Mapping[str, object] | None = None, own: dict[str, OwnSource] | None = None
    ) -> None:
        self.own = {} if own is None else own
        self.texts = {name: as_text(value) for name, value in (texts or {}).items()}
        self.used: dict[str, str] = {}
        self.problems: list[str] = []
        self._once_good: set[str] = set()

    def get(self, setting: Setting[Value]) -> Value:
        """The chosen value, or the default."""
        value = setting.default
        if (text := self.texts.get(setting.id)) is not None:
            try:
                value = setting.parse(text)
                self._once_good.add(setting.id)
            except InputError as allowed:
                self.texts.pop(setting.id, None)
                # A choice that only another source or page offers was no mistake.
                if setting.id not in self._once_good:
                    self.problems.append(
                        f"{setting.title} ({setting.id}) must be {allowed}, not “{text[:40]}”, "
                        "so it has its default."
                    )
        if value == setting.default:
            self.used.pop(setting.id, None)
        else:
            self.used[setting.id] = as_text(value)
        return value

    def but(self, **changes: object) -> "Options":
        """A copy with other values for some names."""
        return Options(self.texts | changes, self.own)

    def set(self, name: str, value: object) -> None:
        """Choose ``value``. Earlier problems are then old news."""
        outdated = self._outdated_by(name, as_text(value))
        for other in [other for other in self.texts if other.split(".")[0] in outdated]:
            del self.texts[other]
        self.texts[name] = as_text(value)
        self.problems.clear()

    def _outdated_by(self, name: str, text: str) -> tuple[str, ...]:
        """The choices that lose their meaning. All scenarios lie in one plane; tables do not."""
        earlier = self.texts.get(name)
        if text == earlier:
            return ()
        if name == "scenario":
            is_same_plane = not (self._is_table(text) or self._is_table(earlier or ""))
            return _OF_ONE_SOURCE + (() if is_same_plane else _OF_ONE_PLANE)
        return _OF_ONE_PLANE if name in ("plane", "x", "y") else ("zoom",) * (name == "wide")

    def _is_table(self, source_id: str) -> bool:
        own = self.own.get(source_id)
        return isinstance(own.source, Dataset) if own else source_id in DATASETS
