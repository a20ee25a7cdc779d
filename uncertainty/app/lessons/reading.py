"""The answer to a lesson that asks for a number which is read off its figure."""

import re
from dataclasses import dataclass
from math import isfinite

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.quantities import filled_text, number, pattern_of, refusal_of
from uncertainty.figures.jobs import Run


@dataclass(frozen=True)
class Accepted:
    """The readings that count as right, in the unit that `reading_label` names."""

    low: float
    high: float

    def __contains__(self, reading: float) -> bool:
        return self.low <= reading <= self.high


def _is_percent(lesson: Lesson) -> bool:
    return pattern_of(lesson, lesson.asked).endswith("%")


def _scaled(lesson: Lesson, value: float) -> float:
    return value * 100 if _is_percent(lesson) else value


def _within(lesson: Lesson) -> str:
    unit = " percentage points" * _is_percent(lesson)
    return f"to within {_scaled(lesson, lesson.tolerance):g}{unit}"


def reading_label(lesson: Lesson) -> str:
    return f"Your reading{' in percent' * _is_percent(lesson)}, {_within(lesson)}"


def answer_text(lesson: Lesson) -> str:
    """Markdown, with its number still to fill in."""
    return (
        f"{{{{{lesson.asked}}}}}, {_within(lesson)}."
        if lesson.asked
        else lesson.choices[lesson.answer - 1]
    )


def filled_answer(lesson: Lesson, run: Run) -> str:
    """A choice holds no numbers, so its braces stay."""
    answer = answer_text(lesson)
    return filled_text(lesson, answer, run) if lesson.asked else answer


def accepted(lesson: Lesson, run: Run) -> Accepted:
    """Within the tolerance of the number, exact or rounded as the lesson shows it."""
    value = number(lesson, lesson.asked, run)
    if not isfinite(value):
        raise refusal_of(lesson, lesson.asked, f"The answer, {lesson.asked}, has no value here.")
    # Without padding and separators.
    digits = re.sub(r".*?((\.\d+)?[efgEFG%]?)n?$", r"\1", pattern_of(lesson, lesson.asked), count=1)
    both = _scaled(lesson, value), float(format(value, digits).removesuffix("%"))
    tolerance = _scaled(lesson, lesson.tolerance)
    # Rounded, or 0.8 would not lie within 0.1 of 0.7.
    return Accepted(
        *(float(f"{end:.12g}") for end in (min(both) - tolerance, max(both) + tolerance))
    )
