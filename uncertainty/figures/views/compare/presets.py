"""Comparisons worth starting from. A preset only sets a link's ordinary parameters."""

from collections.abc import Mapping
from dataclasses import dataclass

from uncertainty.data import SCENARIOS
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.compare.settings import ROWS, CompareSettings, Rows
from uncertainty.figures.views.sweep.slider import movables_of
from uncertainty.models.catalog import SLOTS
from uncertainty.settings import Choice, Entry, Query

CUSTOM = "custom"
# What a preset puts back to its default, unless it says otherwise.
_RESET = ("rows", "by", "slider", "maps", "only", "hidden", *(slot.name for slot in SLOTS))


@dataclass(frozen=True)
class Preset:
    """``scenario`` replaces another built-in one, but never a table or a user's own."""

    title: str
    link: Mapping[str, str]
    scenario: str = ""
    needs_truth: bool = False


PRESETS = {
    "densities": Preset("Densities", {}, "six-three-one"),
    "deep-learning": Preset(
        "Deep learning",
        {"rows": "4", "a": "deep-ensemble", "b": "dropout", "c": "evidential"}
        | {"d": "gaussian-process"},
        "moons",
    ),
    "exact": Preset(
        "Against the exact posterior",
        {"rows": "4", "a": "hmc", "b": "laplace", "c": "deep-ensemble", "d": "dropout"}
        | {"c.units": "16", "d.units": "16", "c.weights": "fan-in", "d.weights": "fan-in"},
        "moons",
    ),
    "bandwidths": Preset(
        "One KDE, three bandwidths",
        dict.fromkeys("abc", "kde")
        | {"a.bandwidth": "0.1", "b.bandwidth": "0.5", "c.bandwidth": "2"},
    ),
    "wrong-model": Preset(
        "Right and wrong model",
        {"rows": "2", "b": "gaussian", "b.covariance": "EEE"}
        | {"maps": "predicted,jsd,excess_loss,predicted_excess_loss"},
        "six-three-one",
        needs_truth=True,
    ),
    "members": Preset(
        "Three ways to get members",
        dict.fromkeys("abc", "gaussian") | {"a.resampling": "fresh", "c.resampling": "posterior"},
        "three-in-a-row",
        needs_truth=True,
    ),
}


def _matches(preset: Preset, settings: CompareSettings) -> bool:
    """By the rows alone. A slider that moves a setting of theirs overrides the preset's."""
    query = Query(preset.link)
    rows = Rows(SLOTS[: ROWS.read(query)], settings.whole).read(query)
    return rows == settings.models and settings.slider not in movables_of(settings.slotted_models)


def preset_entry(settings: CompareSettings) -> Entry:
    """The picker, which is in no link, and the preset that ``settings`` match."""
    offered = {
        id_: one for id_, one in PRESETS.items() if settings.whole.truth or not one.needs_truth
    }
    shown = next((id_ for id_, one in offered.items() if _matches(one, settings)), CUSTOM)
    titles = {id_: one.title for id_, one in offered.items()}
    titles |= {CUSTOM: "Custom"} if shown == CUSTOM else {}
    explanation = "Sets all estimators at once, and may pick a built-in scenario that suits them."
    return Entry(Choice("preset", "Preset", explanation, shown, titles), shown)


def choose_preset(memory: Memory, id_: str) -> None:
    if preset := PRESETS.get(id_):
        moves = preset.scenario and memory.texts.get("scenario", preset.scenario) in SCENARIOS
        memory.start_over(
            _RESET, {**preset.link, **({"scenario": preset.scenario} if moves else {})}
        )
