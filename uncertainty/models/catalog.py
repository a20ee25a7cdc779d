"""Every estimator, and one of them with values for its settings, as a link holds it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier

from uncertainty.data import Source
from uncertainty.discovery import declared_in
from uncertainty.models.declaration import Estimator
from uncertainty.models.regressors.settings import known_regressors
from uncertainty.models.seeding import seeded
from uncertainty.settings import Choice, Entry, Note, Query, as_text

VOTERS = 5

known_estimators = declared_in("uncertainty.models", Estimator)  # A user may register more.
ESTIMATORS = MappingProxyType(known_estimators)
CATALOGS = {"classification": known_estimators, "regression": known_regressors}


@dataclass(frozen=True)
class Model:
    """An estimator with a value for each setting that applies."""

    id: str
    values: tuple[tuple[str, Any], ...]
    task: str = "classification"

    @property
    def estimator(self) -> Estimator:
        return CATALOGS[self.task][self.id]

    @property
    def title(self) -> str:
        """The estimator's title, and each setting that differs from its default."""
        values, changes = dict(self.values), []
        defaults = {one.id: one.default for one in self.estimator.settings}
        # A choice that only opens another setting is told by that setting's value.
        opening = {one.only_if for one in self.estimator.settings if one.only_if}
        for setting in self.estimator.settings:
            value, need = values.get(setting.id), setting.only_if
            if value is None or (setting.id, value) in opening:
                continue
            if value != setting.default or (need and need[1] != defaults[need[0]]):
                titles = setting.options if isinstance(setting, Choice) else {}
                changes.append(f"{setting.title.lower()} {titles.get(value, as_text(value))}")
        return ", ".join([self.estimator.title, *changes])

    def without(self, setting_id: str) -> "Model":
        """For a title that leaves one setting open."""
        return replace(self, values=tuple(pair for pair in self.values if pair[0] != setting_id))

    def is_automatic(self, source: Source) -> bool:
        """Whether it tries several models and picks one."""
        values = dict(self.values)
        counts = source.truth and source.truth.true_components
        lacks_truth = values.get("components") == "true" and not counts
        return lacks_truth or "auto" in values.values()

    def build(self, source: Source) -> BaseEstimator:
        return self.estimator.build(dict(self.values), source)

    def build_whole(self, source: Source) -> BaseEstimator:
        """For a page that fits one classifier and no members. A deep ensemble is still several."""
        if not self.estimator.by_seeds:
            return self.build(source)
        voters = [(f"seed {k}", seeded(self.build(source), k)) for k in range(VOTERS)]
        return VotingClassifier(voters, voting="soft")


@dataclass(frozen=True)
class Slot:
    """Where one model's choices are in a link: ``estimator`` and ``k``, or ``b`` and ``b.k``."""

    name: str = "estimator"
    default: str = "mixture"
    task: str = "classification"

    @property
    def picker(self) -> Choice:
        explanation = "The kind of model that is fitted to the training points."
        titles = {id_: one.title for id_, one in CATALOGS[self.task].items()}
        notes = {id_: Note(one.group, one.description) for id_, one in CATALOGS[self.task].items()}
        return Choice(self.name, "Estimator", explanation, self.default, titles, notes=notes)

    def key(self, setting_id: str) -> str:
        """A setting's name in a link."""
        return setting_id if self.name == "estimator" else f"{self.name}.{setting_id}"

    def read(self, query: Query, needed: str | None = None) -> Model:
        """The setting ``needed`` applies, if the estimator has it, whatever else the link says."""
        estimator = CATALOGS[self.task][self.picker.read(query)]
        given = [one for one in estimator.settings if query.text(self.key(one.id)) is not None]
        # A link that gives only a bandwidth means that it should be used.
        implied = dict(one.only_if for one in given if one.only_if)
        forced = dict(one.only_if for one in estimator.settings if one.only_if and one.id == needed)
        values: dict[str, Any] = {}
        for one in estimator.settings:
            if not one.only_if or values[one.only_if[0]] == one.only_if[1]:
                default = implied.get(one.id, one.default)
                value = replace(one, id=self.key(one.id), default=default).read(query)
                values[one.id] = forced.get(one.id, value)
        return Model(estimator.id, tuple(values.items()), self.task)

    def entries(self, model: Model) -> Iterator[Entry]:
        """The picker, and each setting that applies, under its name in a link."""
        yield Entry(self.picker, model.id)
        declared = {one.id: one for one in model.estimator.settings}
        for id_, value in model.values:
            yield Entry(replace(declared[id_], id=self.key(id_)), value)


SLOT = Slot()  # That of a page with one model.
SLOTS = (Slot("a", "mixture"), Slot("b", "kde"), Slot("c", "adaptive-kde"), Slot("d", "knn"))
