"""A lesson's labeled numbers, for its figure as it stands."""

from math import isfinite

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.head import is_number
from uncertainty.app.lessons.quantities import formatted, numbers_job, pattern_of
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.payloads import Digits
from uncertainty.figures.scene.style import ROW_COLORS
from uncertainty.figures.scene.types import Axis, Readout, Steps
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.views.view import Numbers
from uncertainty.models.catalog import SLOTS

# These say which quantity is meant. An entry's other keys say in which state of the figure.
PICKING = ("of", "row", "rejected", "probe")
_COLORS = {slot.name: color for slot, color in zip(SLOTS, ROW_COLORS, strict=False)}


def digits_payload(numbers: Numbers, which: str, pattern: str) -> Digits:
    """Some states lack a number, such as that of a hidden class while none is hidden."""
    is_had = which in numbers and isfinite(numbers[which])
    return {"text": formatted(numbers[which], pattern) if is_had else "–"}


def readouts_of(lesson: Lesson, settings: PageSettings, axis: Axis) -> list[Readout]:
    """One for each label of each quantity, in the order of ``[numbers]``."""
    shown = {**lesson.settings, **{id_: entry.text for id_, entry in settings.entries.items()}}
    stops = [shown | settings.at_stop(axis.id, stop) for stop in axis.values]
    readouts: dict[str, Readout] = {}
    for name, entry in lesson.numbers.items():
        if not (is_number(entry) and (label := entry.get("label"))):
            continue
        picks = {key: entry[key] for key in PICKING if key in entry}
        which, pattern = entry["of"].partition(".")[2], pattern_of(lesson, name)
        if (key := repr((label, picks))) not in readouts:
            jobs = (numbers_job(name, stop | picks) for stop in stops)
            values = Steps(Job(digits_payload, job, which, pattern) for job in jobs)
            readouts[key] = Readout(str(label), values, _COLORS.get(str(picks.get("row")), ""))
    return list(readouts.values())
