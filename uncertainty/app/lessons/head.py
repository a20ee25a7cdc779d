"""A lesson's TOML head, and what in it keeps the lesson from opening."""

import re
import tomllib
from difflib import get_close_matches
from functools import lru_cache
from math import inf
from typing import Any

from uncertainty.app.lessons.lines import KeyLines, Mistake, values_in
from uncertainty.app.lessons.migration import onto_regress
from uncertainty.app.lessons.names import check_names
from uncertainty.errors import listed
from uncertainty.figures.views.registry import VIEWS

FORMAT_VERSION = 2
# Each key's kind, and an example of its value.
KEYS: dict[str, tuple[type, str]] = {
    "version": (int, f"version = {FORMAT_VERSION}"),
    "title": (str, 'title = "Why?"'),
    "figure": (str, 'figure = "explore"'),
    "choices": (list, 'choices = ["Yes.", "No."]'),
    "answer": (int, "answer = 1"),
    "tolerance": (float, "tolerance = 0.02"),
    "unit": (str, 'unit = "Week 1"'),
    "steps": (list, "[[steps]], in double brackets"),
    "charts": (list, 'charts = ["means"]'),
    "texts": (list, 'texts = ["verdict"]'),
    "controls": (list, 'controls = ["members"]'),
    "settings": (dict, "[settings]"),
    "numbers": (dict, "[numbers]"),
    "names": (dict, "[names]"),
    "further": (dict, "[further]"),
}
_REQUIRED = ("version", "title", "figure", "answer")
MISPLACED = "belongs above the first line in [brackets]."
BACKSLASH = "Put text with a backslash in 'single quotes'."
# The first pattern that a line which is not TOML matches says what to do.
_REMEDIES = {
    r"""[=\[,]\s*[“”„‘’]|^\s*[“„‘]|[”’]\s*[,\]]?\s*$""": 'Use "straight quotes".',
    r"\\": BACKSLASH,
    r"^\s*[\w.]+\s*:": "Write name = value.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true or false in small letters.",
    r"=\s*-?(\.\d|\d+,\d|[\d.]+\s*%)": "Write a number as 0.5.",
    r"""^[^"']*=\s*\[?\s*(?!true|false)[^\W\d]""": 'Put text in "quotes".',
    r'^[^"]*("[^"]*"[^"]*)*"[^"]*$': "A quote is not closed.",
}


def split_head(content: str) -> tuple[str, int, str, int]:
    """The head and the text below it, each with the line that it starts on."""
    parts = re.split(r"^\+\+\+[^\S\n]*$", content, maxsplit=2, flags=re.MULTILINE)
    first = content[: len(content) - len(content.lstrip())].count("\n") + 1
    if len(parts) == 1 or parts[0].strip():
        raise Mistake(first, "It must start with settings between two lines of +++.").refusal()
    if len(parts) == 2:
        raise Mistake(first, "The settings that start here need a line of +++ to end.").refusal()
    return parts[1], first, parts[2], first + parts[1].count("\n")


@lru_cache(maxsize=256)
def read_head(text: str, first: int) -> tuple[dict[str, Any], KeyLines]:
    """With every key. An answer that is a number's name becomes ``asked``."""
    try:
        head = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(text, first, str(error)).refusal() from error
    lines = KeyLines(text, first)
    _check_keys(head, lines)
    head = {key: kind() for key, (kind, _) in KEYS.items()} | head | _answer(head, lines)
    for key in ("choices", "charts", "texts", "controls"):
        for place, one in enumerate(head[key]):
            if not isinstance(one, str):
                sentence = f"Its {key} must be text: put {one} in quotes."
                raise Mistake(lines.of(key, place), sentence).refusal()
    for place, step in enumerate(head["steps"]):
        if not (isinstance(step, dict) and isinstance(step.get("say"), str)):
            sentence = 'Each of its [[steps]] needs a caption, as say = "…".'
            raise Mistake(lines.of("steps", place, "say"), sentence).refusal()
    check_names(head["names"], lines)
    if (head["version"], head["figure"]) == (1, "regression"):
        onto_regress(head)
    if head["figure"] not in VIEWS:
        sentence = f"Its figure must be one of {listed(list(VIEWS))}."
        raise Mistake(lines.of("figure"), sentence).refusal()
    return head, lines


def _not_toml(text: str, first: int, error: str) -> Mistake:
    cause, _, place = error.rpartition(" (at ")
    rows = text.rstrip().split("\n")
    row = min(int(found[0]) if (found := re.search(r"\d+", place)) else len(rows), len(rows)) - 1
    remedies = (one for pattern, one in _REMEDIES.items() if re.search(pattern, rows[row]))
    if "overwrite" in cause or "twice" in cause:
        remedy = "This name is given twice."
    elif "array" in cause or (re.match(r"\s*\w+\s*=", rows[row]) and place.endswith("column 1)")):
        remedy = "A comma or a closing ] may be missing, here or above."
    else:
        remedy = next(remedies, "")
    return Mistake(first + row, f"Its settings are not TOML: {cause}. {remedy}".strip())


def _check_keys(head: dict[str, Any], lines: KeyLines) -> None:
    version = head.get("version")
    if isinstance(version, int) and not 1 <= version <= FORMAT_VERSION:
        sentence = f"It has version {version}, and this release reads 1 to {FORMAT_VERSION}."
        raise Mistake(lines.of("version"), sentence).refusal()
    for key in (key for key in head if key not in KEYS):
        likely = get_close_matches(key.lower(), KEYS, n=1, cutoff=0.75)
        remedy = f"use {listed(likely or list(KEYS), len(KEYS))}"
        remedy += "" if likely else ", or move it below [settings]"
        raise Mistake(lines.of(key), f"It has the unknown key {key}: {remedy}.").refusal()
    is_reading = "tolerance" in head or (
        isinstance(head.get("answer"), str | float) and "choices" not in head
    )
    for key in (*_REQUIRED, "tolerance" if is_reading else "choices"):
        if key not in head:
            for keys in (keys for keys, _ in values_in(head) if keys[-1:] == (key,)):
                raise Mistake(lines.of(*keys), f"{key} {MISPLACED}").refusal()
            raise Mistake(lines.of(), f"It needs {key}, as in {KEYS[key][1]}.").refusal()
    for key in (key for key in head if key not in ("answer", "tolerance")):
        if not isinstance(head[key], KEYS[key][0]):
            raise Mistake(lines.of(key), f"Write its {key} as in {KEYS[key][1]}.").refusal()


def _answer(head: dict[str, Any], lines: KeyLines) -> dict[str, Any]:
    answer, tolerance = head["answer"], head.get("tolerance")
    if tolerance is None:
        if not (isinstance(answer, int) and 1 <= answer <= len(head["choices"])):
            sentence = f"Its answer must be a number from 1 to {len(head['choices'])}."
            raise Mistake(lines.of("answer"), sentence).refusal()
        return {"asked": ""}
    if "choices" in head:
        sentence = "It asks for a choice or for a number: leave out choices or tolerance."
        raise Mistake(lines.of("tolerance"), sentence).refusal()
    if type(tolerance) not in (int, float) or not 0 <= tolerance < inf:
        sentence = f"Its tolerance must be a number of 0 or more, as in {KEYS['tolerance'][1]}."
        raise Mistake(lines.of("tolerance"), sentence).refusal()
    if not (isinstance(answer, str) and is_number(head.get("numbers", {}).get(answer))):
        sentence = "Its answer must be the name, in quotes, of an entry of [numbers] with “of”."
        raise Mistake(lines.of("answer"), sentence).refusal()
    return {"asked": answer, "answer": 0}


def is_number(entry: object) -> bool:
    """Whether an entry of ``[numbers]`` says what it is of."""
    return isinstance(entry, dict) and isinstance(entry.get("of"), str)
