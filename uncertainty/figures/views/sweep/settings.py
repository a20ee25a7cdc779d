"""The settings of pages that map ensembles at every stop of a slider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uncertainty.data import Source
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import across_priors, layers_for
from uncertainty.figures.scene.style import class_marks
from uncertainty.figures.scene.types import Axis, Layer, Scene, ViewState
from uncertainty.figures.settings.page import optional, parameter
from uncertainty.figures.settings.sources import NOISE
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.settings import OVERLAYS, MapSettings
from uncertainty.figures.views.sweep.jobs import (
    LARGEST_SIZE,
    MEMBERS,
    PRIOR,
    Place,
    Recipe,
    Stop,
    Sweep,
    members_setting,
    resampling_setting,
    sizes_for,
)
from uncertainty.figures.views.sweep.judge import JUDGE, saying_whose
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.slider import SIZE, SLIDER, Movable, movables_of
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES, WITH_DIRICHLET, WITHOUT_COUNTS
from uncertainty.models.auto import AUTO
from uncertainty.models.catalog import SLOT, Model, Slot
from uncertainty.settings import RESET, Choice, Choices, Count, Entry, Switch, as_text

MEMBER = Count(
    "member", "Member", "Whose boundary is drawn, and whose fresh points.", 1, 1, MEMBERS.high
)
LOG = Switch("log", "Log scale", "Shows faint disagreement on the epistemic maps.", False)
ENLARGED = Count("only", "Enlarged map", "The one map that is shown; 0 is all.", 0, 0, 5)


def _at_most(setting: Count, most: int) -> Count:
    return replace(setting, adjust=lambda value: min(value, most))


def _offering(entry: Entry, lacking: set[str]) -> Entry:
    """A choice among the measures without the ``lacking`` ones, unless they are chosen."""
    setting, value = entry
    if not isinstance(setting, Choice | Choices) or setting.options.keys() != MEASURES.keys():
        return entry
    hidden = lacking.difference([value] if isinstance(value, str) else value)
    options = {id_: title for id_, title in setting.options.items() if id_ not in hidden}
    return Entry(replace(setting, options=options), value)


@dataclass(frozen=True)
class SweepSettings(MapSettings):
    """Of a page that maps ensembles. Each stop is the same page with one value changed.

    The slider moves the training size, unless a page declares the field ``slider``. That comes
    last, as its choices depend on the models.
    """

    slider, log, judge_setting = SIZE.id, False, JUDGE

    members: int = parameter(lambda self: members_setting(self.whole))
    prior: float = parameter(PRIOR)
    n: int = parameter(lambda self: self.size_setting, late=True, scope="table")
    judge: str | None = optional(lambda self: bool(self.plane) and self.judge_setting)
    maps: tuple[str, ...] = parameter(lambda self: self.maps_setting, late=True, scope="page")
    member: int = parameter(lambda self: _at_most(MEMBER, self.members))
    only: int = parameter(lambda self: _at_most(ENLARGED, len(self.maps)), late=True, scope="page")

    @property
    def sizes(self) -> Sequence[int]:
        return self.sizes_from(self.whole)

    def sizes_from(self, source: Source) -> Sequence[int]:
        limits = (model.estimator.most_points for _, model in self.slotted_models)
        return sizes_for(source, min(limits, default=LARGEST_SIZE))

    @property
    def size_setting(self) -> Count:
        """A table opens with all its rows."""
        sizes = tuple(self.sizes)
        usual = sizes[-1] if self.whole.n_rows else SIZE.default
        return replace(SIZE, stops=sizes, default=usual).on_slider(sizes)

    @property
    def slotted_models(self) -> list[tuple[Slot, Model]]:
        """Each row's model, and where it is in a link."""
        return [(SLOT, one) for one in vars(self).values() if isinstance(one, Model)]

    @cached_property
    def lacking(self) -> set[str]:
        """The maps that no row's model has. No menu offers them, but a link may name them."""
        had = [model.estimator.measures(self.whole) for _, model in self.slotted_models]
        return set(MEASURES).difference(*had) if had else set()

    @property
    def has_counts(self) -> bool:
        return "log_count_density" not in self.lacking

    @property
    def layers(self) -> dict[str, Layer]:
        source, prior = self.source, self.prior if self.has_counts else PRIOR.default
        count = len(source.classes)
        layers = layers_for(count, has_truth=bool(source.truth), prior=prior, log=self.log)
        if self.slider == PRIOR.id:
            layers = across_priors(layers, count, PRIOR.stops[0])
        hidden = self.lacking.difference(self.maps)
        return {id_: layer for id_, layer in layers.items() if id_ not in hidden}

    @property
    def maps_setting(self) -> Choices:
        layers = layers_for(len(self.whole.classes), has_truth=bool(self.whole.truth))
        titles = {id_: layer.title for id_, layer in layers.items()}
        has_dirichlet = all(model.estimator.has_dirichlet for _, model in self.slotted_models)
        usual = (
            FOUR_MAPS if self.has_counts else WITH_DIRICHLET if has_dirichlet else WITHOUT_COUNTS
        )
        return Choices("maps", "Maps", "What each map shows.", usual, titles, 1, 4)

    @cached_property
    def controls(self) -> dict[str, Entry]:
        """Not what the slider decides. The prior is added to counts, so it needs those."""
        idle = {*self.moved.names, *self.moved.implied} if SLIDER.id in self.entries else set()
        idle |= set() if self.has_counts else {PRIOR.id}
        return {k: _offering(one, self.lacking) for k, one in self.entries.items() if k not in idle}

    def entailed_by(self, changes: Mapping[str, str]) -> dict[str, str]:
        """One row keeps the value that the slider is moved to, with what that implies."""
        first, *others = self.moved.names
        implied = self.moved.implied if first in changes and not others else {}
        return {**super().entailed_by(changes), **self._with_estimators(changes), **implied}

    def _with_estimators(self, changes: Mapping[str, str]) -> dict[str, str]:
        """Another estimator brings its own way to get members, and maps that it has."""
        picked = {slot: model for slot, model in self.slotted_models if slot.name in changes}
        if not picked:
            return {}
        new = self.changed({slot.name: changes[slot.name] for slot in picked})
        entailed = {
            slot.key("resampling"): RESET
            for slot, model in new.slotted_models
            if slot in picked and model.estimator.resampling != picked[slot].estimator.resampling
        }
        if self.entries["maps"].is_default:
            return entailed | {"maps": RESET}
        spare = (id_ for id_ in new.maps_setting.default if id_ not in self.maps)
        maps = [next(spare, "predicted") if id_ in new.lacking else id_ for id_ in self.maps]
        return entailed | {"maps": as_text(maps)}

    def recipe_of(self, model: Model, resampling: str) -> Recipe:
        return Recipe(self.source, model, self.members, resampling, self.seed)

    def judged(self, recipe: Recipe) -> Recipe | None:
        """What stands in for ``recipe`` in all but the maps."""
        if self.judge == "auto":
            return Recipe(self.whole, Model(AUTO.id, ()), self.members, "bootstrap", self.seed)
        return replace(recipe, source=self.whole) if self.judge == "all" else None

    def saying_whose(self, scene: Scene, metrics: Sequence[Job[HeldOutMetrics]] = ()) -> Scene:
        unmapped = (self.whole.n_rows or 0) - (self.source.n_rows or 0)
        return saying_whose(scene, self.judge, len(self.whole.feature_names), unmapped, metrics)

    def sweep_of(self, recipe: Recipe) -> Sweep:
        """One recipe at every size."""
        stops = {n: Stop(recipe, n, self.prior) for n in self.sizes}
        return Sweep(recipe, stops, shifts=dict.fromkeys(stops, self.amount))

    @property
    def amount(self) -> float:
        """Of the test points' shift, on a page that has one."""
        return 0.0

    def view_state(self, stop: float) -> ViewState:
        return replace(super().view_state(stop), maps=self.maps, member=self.member, only=self.only)

    @property
    def blank_scene(self) -> Scene:
        """The slider, the frame and the menus, for `sweep_scene` to fill."""
        marks, axis = class_marks(self.source.classes.tolist()), self.axis
        is_had = {"truth": bool(self.source.truth), "counts": self.has_counts}
        fixed = {SIZE.id: f"N = {self.n}", NOISE.id: self.noise and f"label noise {self.noise:g}"}
        return Scene(
            axis,
            self.view_state(self.place),
            frame=self.frame,
            classes=marks,
            marks=marks,
            layers=self.layers,
            overlays={id_: title for id_, title in OVERLAYS.items() if is_had.get(id_, True)},
            members=self.members,
            source=self.whole.title,
            subject=", ".join(text for id_, text in fixed.items() if text and id_ != axis.id),
        )

    @cached_property
    def movables(self) -> dict[str, Movable]:
        """What the slider can move, by the id that the picker gives it."""
        size, prior = (Movable(one, (one.id,)) for one in (self.size_setting, PRIOR))
        movables = {SIZE.id: size, **movables_of(self.slotted_models)}
        noise = {one.id: Movable(one, (one.id,)) for one in [self.noise_setting] if one}
        return movables | ({PRIOR.id: prior} if self.has_counts else {}) | noise

    @property
    def moved(self) -> Movable:
        return self.movables[self.slider]

    @property
    def place(self) -> Place:
        """The setting's value. While that is a word, such as “auto”, it is the first stop."""
        value = self.entries[self.moved.names[0]].value
        if isinstance(value, str):
            return int(value) if value.isdecimal() else self.moved.setting.slider_stops[0]
        return value

    @property
    def axis(self) -> Axis:
        """A value between the setting's stops is one more stop."""
        if self.slider == SIZE.id:
            return Axis(SIZE.id, SIZE.title, "N", sorted({*self.sizes, self.n}))
        setting, name = self.moved.setting, self.moved.names[0]
        return Axis(name, setting.title, setting.title, sorted({*setting.slider_stops, self.place}))

    @property
    def borrowed(self) -> set[str]:
        """Rows that the slider moves together would otherwise all end up with one value."""
        return {*self.moved.implied, *(self.moved.names if self.moved.names[1:] else ())}

    def at_stop(self, id_: str, stop: float) -> dict[str, str]:
        return dict.fromkeys(self.moved.names, as_text(stop))

    @cached_property
    def sweeps(self) -> list[Sweep]:
        """One for each row of maps."""

        def page_at(stop: Place) -> "SweepSettings":
            if self.slider == SIZE.id:  # Reading it would move a size between the usual ones.
                return replace(self, n=stop)
            return self.changed(self.at_stop(self.slider, stop))

        pages = {at: page_at(at) for at in self.axis.values}
        stops = [
            [Stop(one, p.n, p.prior, p.judged(one)) for one in p.recipes] for p in pages.values()
        ]
        rows = (dict(zip(pages, row, strict=True)) for row in zip(*stops, strict=True))
        shifts = {at: page.amount for at, page in pages.items()}
        return [Sweep(row[self.place].recipe, row, shifts=shifts) for row in rows]

    @property
    def titles(self) -> list[str]:
        """Each row's estimator and its settings, but for the one that the slider moves."""
        return [
            (
                model.without(self.slider) if slot.key(self.slider) in self.moved.names else model
            ).title
            for slot, model in self.slotted_models
        ]

    @property
    def named_sweeps(self) -> list[tuple[str, Sweep]]:
        return list(zip(self.titles, self.sweeps, strict=True))

    @property
    def recipes(self) -> list[Recipe]:
        """Each row's. A page that offers a choice of resampling has its own."""
        return [
            self.recipe_of(model, resampling_setting(self.whole, slot, model).default)
            for slot, model in self.slotted_models
        ]

    @property
    def rejected_by(self) -> list[str]:
        """The measures that have a rejection curve."""
        return [id_ for id_ in dict.fromkeys(self.maps) if id_ in MEASURES]


@dataclass(frozen=True)
class ShiftableSettings(SweepSettings):
    """Of a page on which a scenario's test points can drift away from the model."""

    shift: float | None = optional(lambda self: bool(self.whole.truth) and SHIFT)

    @property
    def amount(self) -> float:
        return self.shift or 0.0

    @cached_property
    def movables(self) -> dict[str, Movable]:
        shift = {} if self.shift is None else {SHIFT.id: Movable(SHIFT, (SHIFT.id,))}
        return super().movables | shift

    @property
    def blank_scene(self) -> Scene:
        scene, is_moving = super().blank_scene, self.slider == SHIFT.id
        if not (is_moving or self.shift):
            return scene
        fixed = [scene.subject, "" if is_moving else f"shift {self.shift:g}"]
        overlays = {**scene.overlays, "points": "Test points (training: gray)"}
        return replace(scene, overlays=overlays, subject=", ".join(filter(None, fixed)))
