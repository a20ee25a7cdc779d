"""The numbers in a lesson's text, computed by the jobs that its figure uses."""

from collections.abc import Mapping
from typing import Any

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.lines import Mistake
from uncertainty.app.lessons.mistakes import DEFAULT_FORMAT, format_fault
from uncertainty.app.lessons.trial import number_query
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.errors import InputError, listed
from uncertainty.figures.jobs import Job, Run
from uncertainty.figures.views.registry import QUANTITIES
from uncertainty.figures.views.view import Numbers
from uncertainty.settings import as_text


def numbers_job(name: str, texts: Mapping[str, Any]) -> Job[Numbers]:
    """The job whose result holds the number ``name``. ``texts`` are its settings and its “of”."""
    kind, _, which = texts["of"].partition(".")
    if kind not in QUANTITIES:
        raise InputError(f"The number {name} must be of one of {listed(list(QUANTITIES))}.")
    query = number_query(texts)
    job = QUANTITIES[kind].job(query, which)
    if query.problems:
        raise InputError(f"In the number {name}: {query.problems[0]}")
    return job


def number(lesson: Lesson, name: str, run: Run, **changes: object) -> float:
    """A lesson's number. Its entry's other keys, then ``changes``, overrule the settings."""
    texts: dict[str, Any] = {**lesson.settings, **lesson.numbers[name], **changes}
    try:
        numbers, which = run(numbers_job(name, texts)), texts["of"].partition(".")[2]
    except InputError as error:
        raise refusal_of(lesson, name, str(error)) from error
    if which not in numbers:
        sentence = f"The number {name} is of {texts['of']}, which does not exist."
        raise refusal_of(lesson, name, sentence)
    return numbers[which]


def refusal_of(lesson: Lesson, name: str, sentence: str) -> InputError:
    """With the line of the number ``name``."""
    return Mistake(lesson.number_lines[name], sentence).refusal()


def pattern_of(lesson: Lesson, name: str) -> str:
    pattern = str(lesson.numbers[name].get("format", DEFAULT_FORMAT))
    if fault := format_fault(pattern):
        raise refusal_of(lesson, name, f"The number {name} {fault}")
    return pattern


def formatted(value: float, pattern: str) -> str:
    return format(value, pattern).replace("-", "−")


def filled(lesson: Lesson, section: str, run: Run) -> str:
    """A section's Markdown with its numbers in place."""
    return filled_text(lesson, lesson.sections[section], run)


def filled_text(lesson: Lesson, markdown: str, run: Run) -> str:
    def shown(name: str, setting: str | None) -> str:
        if setting:
            texts = {**lesson.settings, **lesson.numbers[name]}
            if setting not in texts:
                sentence = f"Neither the number {name} nor [settings] sets {setting}."
                raise refusal_of(lesson, name, sentence)
            return as_text(texts[setting])
        return formatted(number(lesson, name, run), pattern_of(lesson, name))

    return PLACEHOLDER.sub(lambda match: shown(*match.groups()), markdown)
