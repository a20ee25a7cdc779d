"""What a file's columns hold, and which of them is the label."""

import re
from collections.abc import Sequence

import numpy as np

from uncertainty.data.labels import LABEL_NAME
from uncertainty.data.roles import Guess, Role, kind_of
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.limits import MOST_CLASSES
from uncertainty.data.tables.numbers import OTHER_MARK, TRUTH_VALUES

MOST_CODES = 30
_LIKELY_LABEL = (
    "(?i:species|category|outcome|diagnosis|variety|cultivar|quality|type|group|cluster|survived"
    "|klasse|classe|clase)"
)
_LIKELY_TARGET = "(?i:response|outcome|progression|medv|(sale[ _]?)?price)"
ROLE_NAME = re.compile(f"{LABEL_NAME}|{_LIKELY_LABEL}|(?i:id)")


def cell_kind(column: Column, declared: Sequence[str] | None, stated: str | None) -> Role:
    """``declared`` are its values if the file says that it holds no numbers."""
    if not column.n_filled or stated == "text":
        return "text" if column.n_filled else "empty"
    # Declared categories are no amounts, even if they are written as numbers. Yes or no is one.
    is_flag = declared and {value.lower() for value in declared} <= {"0", "1", *TRUTH_VALUES}
    if (declared and not is_flag) or stated == "category":
        return "category"
    if column.is_numeric:
        is_text = declared == [] and stated != "time"
        return "text" if is_text else "category" if _holds_codes(column) else "number"
    is_misread = 2 * np.isfinite(column.under[OTHER_MARK[column.mark]]).sum() > column.n_filled
    return "text" if is_misread or (kind := kind_of(column.text)) == "number" else kind


def _holds_codes(column: Column) -> bool:
    """Whether words stand among whole numbers so often that these are names too, as 7 and B2."""
    if not column.unreadable.any() or column.has_fractions:
        return False
    words = column.text[column.unreadable & ~column.repeats_name]
    if column.n_distinct <= MOST_CODES:
        return len(words) >= max(3, 0.02 * column.n_filled)
    return words.nunique() >= 5 and len(words) >= 0.1 * column.n_filled


def guess_label(guesses: dict[Column, Guess], task: str | None = None) -> str | None:
    """By name, or as declared, or else few repeated values: text before numbers, the ends first."""
    free = [column for column in guesses if column.kind != "empty"]
    others = [column for column in free if guesses[column].role not in ("id", "group", "time")]
    # Several columns of words are features, and say nothing of where the label is.
    are_words_telling = sum(column.kind == "category" for column in others) <= 2

    def merit(column: Column) -> tuple[int, ...]:
        is_last, count = column is free[-1], column.n_distinct
        by_name = re.fullmatch(_LIKELY_LABEL + "|[yY]" * is_last, column.name) is not None
        is_few = 2 * count <= column.n_filled
        is_text = column.kind in ("category", "text") and are_words_telling and column in others
        is_flag = column.shown(0).lower() in TRUTH_VALUES
        kind = is_text, is_flag and column in others[:1], is_flag or (is_last and count <= 10)
        return by_name and is_few, is_few, *kind, is_last, column is free[0], -count

    named = sorted((c for c in free if re.fullmatch(LABEL_NAME, c.name)), key=_could_be_classes)
    plausible = sorted(filter(_could_be_classes, reversed(free)), key=merit)
    # Even a column that cannot be the label will do: reading then says what is wrong with it.
    ranked = named or [column for column in free if column.categories] or plausible or others
    numbers = [column for column in others if column.kind == "number"]
    # Beside an x, a y is a coordinate.
    targets = _LIKELY_TARGET + "|[yY]" * all(column.name.lower() != "x" for column in free)
    amounts = [one for one in numbers if re.fullmatch(f"{targets}|{LABEL_NAME}", one.name)]
    if task == "regression":
        ranked = amounts or numbers or ranked
    elif task is None and not named and not (plausible and merit(plausible[-1])[0]):
        ranked = [column for column in amounts if column in (free[0], free[-1])] or ranked
    return ranked[-1].name if ranked else None


def _could_be_classes(column: Column) -> bool:
    is_usable = not column.has_fractions and 2 * column.n_filled >= len(column.missing)
    return is_usable and 2 <= column.n_distinct <= min(MOST_CLASSES, column.n_filled - 1)
