"""The numbers in a lesson's text, computed by the jobs that its figure uses."""

from collections.abc import Mapping
from typing import Any

from uncertainty.errors import InputError, listed
from uncertainty.lessons.files import Lesson
from uncertainty.lessons.mistakes import PLACEHOLDER
from uncertainty.runtime.jobs import Run
from uncertainty.settings.kinds import Query, as_text
from uncertainty.views.registry import VIEWS

QUANTITIES = {kind: one for view in VIEWS.values() for kind, one in view.quantities.items()}


def number(lesson: Lesson, name: str, run: Run, **changes: object) -> float:
    """A lesson's number. Its entry's other keys, then ``changes``, overrule the settings."""
    entry: Mapping[str, Any] = lesson.numbers[name]
    kind, _, which = entry["of"].partition(".")
    if kind not in QUANTITIES:
        raise InputError(f"The number {name} must be of one of {listed(list(QUANTITIES))}.")
    # No number depends on the maps, and Calibrate has its own.
    texts = {**lesson.settings, **entry, **changes}
    query = Query({key: value for key, value in texts.items() if key != "maps"})
    try:
        value = QUANTITIES[kind](query, run, which)
    except KeyError as error:
        raise InputError(f"The number {name} is of {entry['of']}, which does not exist.") from error
    if query.problems:
        raise InputError(f"In the number {name}: {query.problems[0]}")
    return value


def filled(lesson: Lesson, section: str, run: Run) -> str:
    """A section's Markdown with its numbers in place."""

    def shown(name: str, setting: str | None) -> str:
        if setting:
            texts = {**lesson.settings, **lesson.numbers[name]}
            if setting not in texts:
                raise InputError(f"Neither the number {name} nor [settings] sets {setting}.")
            return as_text(texts[setting])
        pattern = str(lesson.numbers[name].get("format", ".2f"))
        value = number(lesson, name, run)
        try:
            return format(value, pattern).replace("-", "−")
        except ValueError as error:
            raise InputError(f"The number {name} has the unknown format {pattern}.") from error

    return PLACEHOLDER.sub(lambda match: shown(*match.groups()), lesson.sections[section])
