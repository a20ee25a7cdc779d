"""A lesson of version 1, with the defaults that it was written for spelled out.

Then, a scenario's members were fresh draws, a KDE's bandwidth went by the rule, and a model without
a density made its sets from its probabilities alone. A table opened with 100 rows, and was mapped
and judged by two columns.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from uncertainty.app.lessons.trial import Texts, reachable, tried_figure, tried_number
from uncertainty.ensemble.resampling import resamplings_for
from uncertainty.errors import InputError
from uncertainty.figures.settings.sources import SourceSettings
from uncertainty.figures.views.registry import QUANTITIES, VIEWS
from uncertainty.models.catalog import SLOT, SLOTS
from uncertainty.settings import Query

_STRETCHES = {"quiet": "left", "gap": "middle", "noisy": "right"}


def _first_defaults(texts: Texts, read: set[str]) -> dict[str, str]:
    """What each of the names ``read`` stood for in a figure with these settings."""
    try:
        usual = (
            "fresh"
            if "fresh" in resamplings_for(SourceSettings.from_query(texts).whole)
            else "bootstrap"
        )
    except InputError:  # A mistake, which the lesson's check names.
        return {}
    values = {} if usual == "fresh" else {"n": "100", "plane": "columns", "judge": "plane"}
    for slot in (SLOT, *SLOTS):
        estimator = slot.read(Query(texts)).estimator
        values[slot.key("resampling")] = estimator.resampling or usual
        values[slot.key("width")] = "number" if slot.key("bandwidth") in texts else "rule"
        values[slot.key("amplitude")] = "fixed"
        if slot is SLOT:
            values["conformity"] = "density" if estimator.has_density else "probability"
    return {name: texts.get(name, value) for name, value in values.items() if name in read}


def _states(head: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """Each table that changes the figure's settings, with the names that are then read."""
    figure, start = head["figure"], head["settings"]
    controlled = reachable(figure, [start], head["controls"])
    yield start, {name for names, _ in controlled for name in names}
    for step in head["steps"]:
        yield step, tried_figure(figure, start | step)[0].names
    for entry in head["numbers"].values():
        if isinstance(entry, dict) and str(entry.get("of")).partition(".")[0] in QUANTITIES:
            yield entry, tried_number(start, entry).names


def from_version_1(head: Mapping[str, Any]) -> None:
    """Change ``head`` in place. Its start gets every name, and the other states what differs."""
    start = head["settings"]
    meant = [(one, _first_defaults(start | one, read)) for one, read in _states(head)]
    for table, values in meant:
        for name, value in values.items():
            if start.setdefault(name, value) != value:
                table[name] = value
    further = head["further"]
    if isinstance(page := further.get("page"), str) and page in VIEWS:
        further.update(_first_defaults(further, tried_figure(page, further)[0].names))


def onto_regress(head: dict[str, Any]) -> None:
    """Version 1 had a figure ``regression``, which is now one state of the Regress page."""
    head["figure"] = "regress"
    numbers = [one for one in head["numbers"].values() if isinstance(one, dict)]
    for table in (head["settings"], *head["steps"], *numbers):
        if "degree" in table:
            table["model.degree"] = table.pop("degree")
    for entry in numbers:
        stretch, dot, name = str(entry.get("of")).partition(".")
        if stretch in _STRETCHES:
            entry["of"] = _STRETCHES[stretch] + dot + name
    head["controls"] = ["model.degree" if one == "degree" else one for one in head["controls"]]
    head["settings"] |= {
        "scenario": "gap",
        "models": 1,
        "fresh": True,
        "parts": True,
        "band": "none",
    }
