"""What a user can choose, as text with stable ids: in a link, a lesson or a command."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from math import isfinite
from typing import Any, Generic, NamedTuple, Self, TypeVar

from uncertainty.errors import MOST_LISTED, InputError, listed

Value = TypeVar("Value")

RESET = ""  # As a change, it gives a setting its default, whatever that will be.
MOST_EVEN_STOPS = 13
_ROUND_COUNTS = sorted({step * 10**power for step in (1, 2, 3, 5, 7, 15) for power in range(7)})


class Query:
    """A link's parameters while they are being read, and the sources that its reader has brought.

    ``problems`` gets a sentence for each bad value, and ``names`` every name that was looked up.
    ``adjusted`` has the text that stands in for an allowed value, or else an empty one.
    """

    def __init__(self, texts: Mapping[str, object], own: Sequence[Any] = ()) -> None:
        self._texts = {name: as_text(value) for name, value in texts.items()}
        self.own = own
        self.problems: list[str] = []
        self.names: set[str] = set()
        self.adjusted: dict[str, str] = {}

    def text(self, name: str) -> str | None:
        self.names.add(name)
        return self._texts.get(name)


class Entry(NamedTuple):
    """A setting with its value: one parameter of a link, and one control of a page."""

    setting: "Setting[Any]"
    value: Any

    @property
    def text(self) -> str:
        return as_text(self.value)

    @property
    def is_default(self) -> bool:
        """Whether a link without this parameter means the same."""
        return bool(self.value == self.setting.adjust(self.setting.default))


@dataclass(frozen=True)
class Setting(ABC, Generic[Value]):
    """One choice. ``id`` is its name in a link.

    It applies only if the setting named in ``only_if`` has the value given there. ``adjust`` turns
    an allowed value into the nearest one that the page can show just now.
    """

    id: str
    title: str
    help: str
    default: Value
    _: KW_ONLY
    only_if: tuple[str, str] | None = None
    adjust: Callable[[Value], Value] = field(default=lambda value: value, compare=False)
    is_always_linked: bool = False

    @abstractmethod
    def parse(self, text: str) -> Value:
        """The value that ``text`` stands for, or an `InputError` that says what is allowed."""

    def read(self, query: Query) -> Value:
        """The link's value. A bad one gives the default, and a sentence in ``query.problems``."""
        value = self.default
        if (text := query.text(self.id)) is not None:
            try:
                value = self.parse(text)
                used = self.adjust(value)
                query.adjusted[self.id] = "" if used == value else as_text(used)
            except InputError as allowed:
                name = f"{self.title.removesuffix(f' ({self.id})')} ({self.id})"
                query.problems.append(
                    f"{name} must be {allowed}, not “{text[:40]}”, so it has its default."
                )
        return self.adjust(value)

    def entries(self, value: Value) -> Iterator[Entry]:
        yield Entry(self, value)

    @property
    def slider_stops(self) -> tuple[float, ...]:
        """Where the viewer's slider rests if it moves this setting. None unless it is numeric."""
        return ()

    def on_slider(self, stops: Sequence[float]) -> Self:
        """This setting as the viewer's slider, which rests on ``stops`` and is in every link."""
        return replace(self, adjust=partial(nearest, stops), is_always_linked=True)


def nearest(values: Sequence[float], wanted: Any) -> Any:
    return min(values, key=lambda value: abs(value - wanted))


class Titles(Mapping[str, str]):
    """Id → title, for the options of a choice among things that may be registered later."""

    def __init__(self, declared: Mapping[str, Any]) -> None:
        self._declared = declared

    def __getitem__(self, id_: str) -> str:
        return str(self._declared[id_].title)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._declared))

    def __len__(self) -> int:
        return len(self._declared)


class Note(NamedTuple):
    """The heading under which a picker lists an option, and a line about it."""

    group: str
    description: str


@dataclass(frozen=True)
class Choice(Setting[str]):
    """One of ``options``, id → title. Pickers tuck the ``advanced`` ones away.

    A ``compact`` one has titles that are short enough to stand side by side.
    """

    options: Mapping[str, str]
    advanced: Mapping[str, str] = field(default_factory=dict)
    compact: bool = False
    notes: Mapping[str, Note] = field(default_factory=dict, compare=False)

    @property
    def slider_stops(self) -> tuple[float, ...]:
        counts = sorted(int(id_) for id_ in self.options if id_.isdecimal())
        return tuple(counts) if len(counts) > 1 else ()

    def parse(self, text: str) -> str:
        if text not in self.options and text not in self.advanced:
            known = [*self.options, *self.advanced]
            # A long list is cut short, so the likeliest goes first.
            likely = get_close_matches(text[:40], known, n=1) * (len(known) > MOST_LISTED)
            raise InputError(f"one of {listed(list(dict.fromkeys(likely + known)))}")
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

    @property
    def slider_stops(self) -> tuple[float, ...]:
        return tuple(sorted({*self.stops, self.default}))

    def parse(self, text: str) -> float:
        low, high = self.stops[0], self.stops[-1]
        numbers = _numbers(text)
        if numbers is None or len(numbers) != 1 or not low <= numbers[0] <= high:
            raise InputError(f"a number from {low:g} to {high:g}")
        return numbers[0]


@dataclass(frozen=True)
class Count(Setting[int]):
    """A whole number from ``low`` to ``high``. Sliders rest on ``stops``, if it has any."""

    low: int
    high: int
    stops: tuple[int, ...] = ()

    @property
    def slider_stops(self) -> tuple[float, ...]:
        counts = range(self.low, self.high + 1)
        if self.stops or len(counts) <= MOST_EVEN_STOPS:
            return self.stops or tuple(counts)
        rounded = (count for count in _ROUND_COUNTS if count in counts)
        return tuple(sorted({self.low, self.default, self.high, *rounded}))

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


@dataclass(frozen=True)
class FreeText(Setting[str]):
    """Any words, such as a file's name."""

    def parse(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class Ids(Setting[tuple[str, ...]]):
    """Up to ``most`` ids that the viewer makes, separated by commas."""

    most: int

    def parse(self, text: str) -> tuple[str, ...]:
        ids = () if text == "none" else tuple(text.split(","))
        if len(ids) > self.most or not all(re.fullmatch("[a-z0-9.-]{1,80}", id_) for id_ in ids):
            raise InputError(f"up to {self.most} ids separated by commas")
        return ids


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
