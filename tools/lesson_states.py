"""Where a student can take a lesson's figure, and the numbers that it shows there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.quantities import number
from uncertainty.app.lessons.readouts import PICKING
from uncertainty.app.lessons.scene import controls_named
from uncertainty.figures.jobs import Run
from uncertainty.figures.views.registry import VIEWS
from uncertainty.settings import Choice, Count, Number, Setting

State = Mapping[str, Any]  # The slider's stop first, and then what differs from the lesson's start.


class Condition(NamedTuple):
    """Values of one setting. ``words`` name them in the question, with ``{}`` for each bound."""

    setting: str
    words: str
    values: tuple[Any, ...]
    is_range: bool = False

    def admits(self, value: Any) -> bool:
        return self.values[0] <= value <= self.values[1] if self.is_range else value in self.values

    @property
    def phrase(self) -> str:
        return self.words.format(*(one for one in self.values if one not in (inf, -inf)))


def only(setting: str, words: str, *values: object) -> Condition:
    return Condition(setting, words, values)


def within(setting: str, words: str, low: float = -inf, high: float = inf) -> Condition:
    return Condition(setting, words, (low, high), is_range=True)


@dataclass(frozen=True)
class Figure:
    """A lesson's figure in one state."""

    lesson: Lesson
    state: State
    run: Run

    def __call__(self, name: str, of: str = "", **changes: object) -> float:
        """A number as its readout shows it here, or with another quantity or other settings."""
        picks = {key: value for key, value in self.lesson.numbers[name].items() if key in PICKING}
        live = replace(self.lesson, numbers={name: {**picks, "of": of or picks["of"]}})
        return number(live, name, self.run, **{**self.state, **changes})

    @property
    def settings(self) -> Any:
        return VIEWS[self.lesson.figure].settings.from_query({**self.lesson.settings, **self.state})


def _values_of(setting: Setting[Any]) -> Sequence[Any]:
    if isinstance(setting, Choice):
        return [*setting.options, *setting.advanced]
    if isinstance(setting, Count):
        return setting.stops or range(setting.low, setting.high + 1)
    return setting.stops if isinstance(setting, Number) else (False, True)


def offered(lesson: Lesson, conditions: Sequence[Condition] = ()) -> dict[str, list[Any]]:
    """The slider's stops, and then each control's values, as far as they meet the conditions."""
    axis = VIEWS[lesson.figure].scene(lesson.start).axis
    values = {axis.id: list(axis.values)}
    for setting, _ in controls_named(lesson.controls, lesson.start):
        values[setting.id] = list(_values_of(setting))
    for one in conditions:
        values[one.setting] = list(filter(one.admits, values[one.setting]))
    return values


def states_of(lesson: Lesson, values: Mapping[str, Sequence[Any]]) -> list[State]:
    """Each stop with each value of one control at a time.

    The others stay where they start, or at their first value if that is not among ``values``.
    """
    slider, *controls = values
    entries = lesson.start.entries
    rest = {name: values[name][0] for name in controls if entries[name].value not in values[name]}
    changes = [{name: value} for name in controls for value in values[name]] or [{}]
    return [{slider: stop, **rest, **change} for change in changes for stop in values[slider]]
