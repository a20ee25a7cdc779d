"""Which settings the slider can run through, and the picker that chooses among them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from uncertainty.models.catalog import Model, Slot
from uncertainty.settings import Choice, Count, Entry, Query, Setting

SIZE = Count("n", "Training size", "How many points there are to learn from.", 100, 1, 1_000_000)
SLIDER = Choice(
    "slider",
    "Slider",
    "The setting that the slider moves, and that the curves run against.",
    SIZE.id,
    {},
)


@dataclass(frozen=True)
class Movable:
    """A setting that the slider can move.

    ``names`` are its parameters in a link, one for each row that has it. The first holds the
    slider's place. ``implied`` are the choices without which the setting would not apply.
    """

    setting: Setting[Any]
    names: tuple[str, ...]
    implied: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SlidingSlot:
    """Reads a slot's model so that the setting on the slider applies to it."""

    slot: Slot

    def read(self, query: Query) -> Model:
        return self.slot.read(query, needed=query.text(SLIDER.id))

    def entries(self, model: Model) -> Iterator[Entry]:
        return self.slot.entries(model)


def movables_of(models: Sequence[tuple[Slot, Model]]) -> dict[str, Movable]:
    """The estimators' numeric settings by id. Rows move together if they agree on the stops."""
    found: dict[str, Movable] = {}
    for slot, model in models:
        for one in (one for one in model.estimator.settings if one.slider_stops):
            known = found.setdefault(one.id, Movable(one, ()))
            if known.setting.slider_stops == one.slider_stops:
                implied = {slot.key(one.only_if[0]): one.only_if[1]} if one.only_if else {}
                names = (*known.names, slot.key(one.id))
                found[one.id] = Movable(known.setting, names, {**known.implied, **implied})
    return found


def slider_setting(movables: Mapping[str, Movable]) -> Choice:
    return replace(SLIDER, options={id_: one.setting.title for id_, one in movables.items()})
