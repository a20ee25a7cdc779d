"""The scenario or table that a link names, and the plane in which a table is mapped."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, Self, cast

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.data import DATASETS, SCENARIOS, Dataset, Scenario, Source, load_scenario
from uncertainty.data.builtin import whole_table
from uncertainty.data.planes import PLANES, needs_plane, number_names
from uncertainty.data.table_cache import kept_with_table
from uncertainty.data.true_curves import CURVES
from uncertainty.errors import InputError
from uncertainty.figures.settings.own import OWN_ID, OwnSource, linked_scenario
from uncertainty.figures.settings.page import PageSettings, Scope, optional, parameter
from uncertainty.figures.settings.uploads import CORRECTIONS
from uncertainty.models.projection import project
from uncertainty.settings import Choice, Entry, FreeText, Note, Number, Query

# What a link says about a user's own source, beside its id.
OWN_PARAMETERS = ("drawn", "file", *CORRECTIONS)
_ELSEWHERE = {
    "regression": "has a measured target, so it is shown on the Regress page.",
    "classification": "has classes, so it is shown on Explore.",
}
OF_PLANE: tuple[Scope, ...] = ("plane", "window")
PLANE = Choice(
    "plane",
    "Plane",
    "A map shows a model that is fitted to two features, or to two mixtures of all of them.",
    "lda",
    PLANES,
)
NOISE = Number(
    "noise",
    "Label noise",
    "The chance that a point gets the label of another class, in training and test points alike.",
    0.0,
    (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4),
)


@dataclass(frozen=True)
class ChosenSource:
    """A source's id, the picker that offers it, and the source itself if it is a user's own."""

    id: str
    picker: Choice = field(compare=False)
    own: OwnSource | None = None

    @property
    def source(self) -> Source:
        """As its file has it, with all of a table's features."""
        if self.own:
            return self.own.source
        if self.id in CURVES:
            return cast(Source, CURVES[self.id])
        return load_scenario(self.id) if self.id in SCENARIOS else whole_table(self.id)


class FileNeeded(InputError):
    """A link names a file that this browser has not opened, or no longer has."""

    def __init__(self, chosen: ChosenSource, name: str | None) -> None:
        needed = f"the file {name}" if name else "somebody's own file"
        super().__init__(
            f"This link needs {needed}, which a link does not carry. "
            "Open the same file on the Data page, and the link's settings apply to it."
        )
        self.chosen = chosen


@dataclass(frozen=True)
class SourcePicker:
    """Reads the choice among the user's own sources, the link's scenario and the built-in ones.

    It offers those for ``task``, or without one all.
    """

    default: str
    task: str | None = None

    def read(self, query: Query) -> ChosenSource:
        given = {name: query.text(name) for name in ("scenario", *OWN_PARAMETERS)}
        own = {one.id: one for one in query.own}
        titles = {id_: f"{one.source.title} (yours)" for id_, one in own.items()}
        try:
            if given["drawn"] and (linked := linked_scenario(given["drawn"])).id not in own:
                own[linked.id], titles[linked.id] = linked, f"{linked.source.title} (from a link)"
        except InputError as error:
            query.problems.append(f"The scenario in this link cannot be read. {error}")
        wanted = given["scenario"] or ""
        if is_missing := wanted not in own and OWN_ID.fullmatch(wanted):
            titles[wanted] = "File needed"
        unfit = {
            id_: one.source for id_, one in own.items() if self.task not in (None, one.source.task)
        }
        titles = {id_: title for id_, title in titles.items() if id_ not in unfit}
        notes = dict.fromkeys(titles, Note("Yours", ""))
        for id_, title, note in self._built_in():
            titles[id_], notes[id_] = title, note
        explanation = "Where the points come from; only a scenario has a known truth."
        picker = Choice("scenario", "Scenario", explanation, self.default, titles, notes=notes)
        id_ = self.default if wanted in unfit else picker.read(query)
        if wanted in unfit:
            query.problems.append(f"{unfit[wanted].title} {_ELSEWHERE[unfit[wanted].task]}")
        if is_missing:
            raise FileNeeded(ChosenSource(id_, picker), given["file"])
        return ChosenSource(id_, picker, own.get(id_))

    def _built_in(self) -> Iterator[tuple[str, str, Note]]:
        if self.task != "regression":
            for id_, scenario in zip(SCENARIOS, map(load_scenario, SCENARIOS), strict=True):
                yield id_, scenario.title, Note("Known truth", scenario.description)
            for id_, entry in DATASETS.items():
                yield id_, f"{entry.title} (real data)", Note("Real data", entry.description)
        if self.task != "classification":
            for id_, curve in CURVES.items():
                yield id_, curve.title, Note("Known truth", curve.description)

    def entries(self, chosen: ChosenSource) -> Iterator[Entry]:
        """The id, and for a user's own source, its scenario or its file's name and corrections."""
        yield Entry(chosen.picker, chosen.id)
        if chosen.own:
            for name in OWN_PARAMETERS:
                yield Entry(FreeText(name, name, "", ""), chosen.own.link.get(name, ""))


@dataclass(frozen=True)
class PlanePicker:
    """A link that names an axis means the plane of two columns."""

    table: Dataset

    @property
    def setting(self) -> Choice:
        numbers = number_names(self.table)
        options = {id_: title for id_, title in PLANES.items() if id_ != "columns" or numbers[1:]}
        is_pair = len(numbers) == len(self.table.feature_names) == 2
        return replace(PLANE, options=options, default="columns" if is_pair else PLANE.default)

    def read(self, query: Query) -> str:
        setting = self.setting
        has_axis = "columns" in setting.options and any([query.text("x"), query.text("y")])
        return replace(setting, default="columns" if has_axis else setting.default).read(query)

    def entries(self, plane: str) -> Iterator[Entry]:
        yield Entry(self.setting, plane)


@dataclass(frozen=True)
class ChosenSettings(PageSettings):
    """Of a page that has a source."""

    default_source: ClassVar[str] = "six-three-one"

    scenario: ChosenSource = parameter(lambda self: SourcePicker(self.default_source, self.task))

    @cached_property
    def whole(self) -> Source:
        return self.scenario.source

    @property
    def owner(self) -> str:
        return self.scenario.own.owner if self.scenario.own else ""

    def for_offline(self) -> Self:
        """With all that a viewer without a server may be asked for."""
        return self


@dataclass(frozen=True)
class SourceSettings(ChosenSettings):
    """Of a page that maps classes. A table that is not just two numbers has a choice of plane."""

    task: ClassVar[str | None] = "classification"

    noise: float | None = optional(lambda self: self.noise_setting or False)
    plane: str | None = optional(
        lambda self: (
            self.whole.task != "regression" and needs_plane(self.whole) and PlanePicker(self.whole)
        ),
        outdates=OF_PLANE,
    )
    x: str | None = optional(lambda self: self._axis(0), scope="source", outdates=OF_PLANE)
    y: str | None = optional(lambda self: self._axis(1), scope="source", outdates=OF_PLANE)

    @classmethod
    def of(cls, source: Source, **values: object) -> Self:
        """For a source that is at hand, with ``values`` for some fields."""
        own = OwnSource(source)
        return cls.read(Query(own.choice, [own]), **values)

    @cached_property
    def whole(self) -> Source:
        """The chosen scenario with its label noise, or the chosen table with all its features."""
        if self.noise is None or not (scenario := self._stated):
            return self.scenario.source
        return scenario.with_label_noise(self.noise)

    @property
    def _stated(self) -> Scenario | None:
        """The chosen scenario as its file has it, or None for a table."""
        return self.scenario.source.truth

    @property
    def noise_setting(self) -> Number | None:
        """A table has none. A scenario's file gives the default."""
        if not (scenario := self._stated):
            return None
        own = scenario.label_noise
        return replace(NOISE, default=own, stops=tuple(sorted({*NOISE.stops, own})))

    @property
    def whole_table(self) -> Dataset | None:
        """`whole`, unless it is a scenario."""
        return None if self._stated else cast(Dataset, self.whole)

    @cached_property
    def source(self) -> Source:
        """`whole`, with the two features that the maps show."""
        if (table := self.whole_table) is None or self.plane is None:
            self.whole.require_plane()
            return self.whole
        return _plane(table, self.plane, *filter(None, (self.x, self.y)))

    @property
    def coordinates(self) -> Floats:
        """Where each row of the chosen table lies in the maps, or NaN if it has a gap there."""
        table, plane = cast(Dataset, self.whole), cast(Dataset, self.source)
        if len(plane) == len(table):
            return np.asarray(plane.X)
        places = map(table.feature_names.index, plane.feature_names)
        return np.column_stack(list(map(table.numbers_in, places)))

    def entailed_by(self, changes: Mapping[str, str]) -> dict[str, str]:
        """An axis that takes the other's column hands over its own."""
        if self.x and self.y and (changes.get("x") == self.y or changes.get("y") == self.x):
            return {"x": self.y, "y": self.x}
        return {}

    def _axis(self, place: int) -> Choice | Literal[False]:
        """The choice of column for the horizontal axis, 0, or the vertical one, 1."""
        if self.plane != "columns":
            return False
        names, entry = number_names(cast(Dataset, self.whole)), DATASETS.get(self.scenario.id)
        default = (entry.plane if entry else names)[place]
        id_, title, way = (("x", "Horizontal", "across"), ("y", "Vertical", "upwards"))[place]
        columns = {name: name for name in names}
        return Choice(id_, f"{title} axis", f"The column that runs {way}.", default, columns)


@kept_with_table(4)
def _plane(table: Dataset, method: str, *columns: str) -> Dataset:
    return project(table, method, columns=columns)
