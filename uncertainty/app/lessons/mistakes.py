"""What in a lesson's head would be passed over in silence, or fail only when a student is there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import chain
from typing import Any, NamedTuple

from cachetools import cached

from uncertainty.app.lessons.head import KEYS, MISPLACED, is_number
from uncertainty.app.lessons.lines import KeyLines, Keys, Mistake
from uncertainty.app.lessons.names import unused_names
from uncertainty.app.lessons.trial import Texts, reachable, tried_figure, tried_number
from uncertainty.errors import InputError, listed
from uncertainty.figures.scene.types import Scene
from uncertainty.figures.views.registry import PAGES, QUANTITIES, VIEWS
from uncertainty.figures.views.regress.settings import MODEL_NAMES
from uncertainty.figures.views.settings import PROBE, REJECTED, MapSettings
from uncertainty.models.catalog import CATALOGS, ESTIMATORS, SLOT, SLOTS, Slot
from uncertainty.plugins import fingerprint
from uncertainty.settings import Query, as_text

DEFAULT_FORMAT = ".2f"
_NO_SETTINGS = ("of", "format", "label")  # In a number's entry.
Found = Iterator[tuple[Keys, str]]  # Sentences, each with what it is about.


class _Table(NamedTuple):
    """One that holds settings, and what a sentence calls it."""

    title: str
    keys: Keys
    texts: Texts


def mistakes_in(head: Texts, lines: KeyLines) -> list[Mistake]:
    return [Mistake(lines.of(*keys), sentence) for keys, sentence in _found(head)]


def _found(head: Texts) -> Found:
    start, _ = tried_figure(head["figure"], head["settings"])
    yield from _values(_Table("[settings]", ("settings",), head["settings"]), start)
    read = set(start.names)
    for name, entry in head["numbers"].items():
        keys = "numbers", name
        if name in KEYS and not isinstance(entry, dict):
            yield keys, f"{name} {MISPLACED}"
        elif fault := _kind_of_number(entry):
            yield (*keys, "of"), f"The number {name} {fault}"
        else:
            query = tried_number(head["settings"], entry)
            table = _Table(f"the number {name}", keys, _without(entry, *_NO_SETTINGS))
            yield from _changes(table, query, start.problems)
            if fault := format_fault(entry.get("format", DEFAULT_FORMAT)) or _too_long(entry):
                yield (*keys, "format"), f"The number {name} {fault}"
            read |= query.names
    steps = [_without(step, "say") for step in head["steps"]]
    for place, step in enumerate(steps):
        query, _ = tried_figure(head["figure"], {**head["settings"], **step})
        table = _Table(f"step {place + 1}", ("steps", place), step)
        yield from _changes(table, query, start.problems)
    yield from _never_used(head, steps, read)
    yield from chain(_further(head["further"]), _parts(head, steps), _question(head))


def _without(texts: Texts, *names: str) -> Texts:
    return {name: value for name, value in texts.items() if name not in names}


@cached({}, key=fingerprint)
def _parameters() -> frozenset[str]:
    """Of every page, since a lesson's numbers may come from another page than its figure."""
    names = {REJECTED.id, "row"}
    for view in VIEWS.values():
        for query in (Query({}), Query({"scenario": "iris"})):
            view.settings.read(query)
            names |= query.names
    ids = {"resampling", *(one.id for kind in ESTIMATORS.values() for one in kind.settings)}
    ids |= {one.id for kind in CATALOGS["regression"].values() for one in kind.settings}
    for slot in (SLOT, *SLOTS, *map(Slot, MODEL_NAMES)):
        names |= {slot.name, *map(slot.key, ids)}
    return frozenset(names)


def _hint(name: str, known: Iterable[str]) -> str:
    likely = get_close_matches(name.lower(), list(known), n=1)
    return f": it may be meant as {likely[0]}." if likely else ""


def _idle(where: str, name: str) -> str:
    if name in _parameters():
        return f"{name}, in {where}, does nothing: it is for another page, estimator or source."
    if name in KEYS:
        return f"{name} {MISPLACED}"
    hint = _hint(name, [*_parameters(), *_NO_SETTINGS]) or "."
    return f"No page has the setting {name}, in {where}{hint}"


def _values(table: _Table, query: Query, known: Sequence[str] = ()) -> Found:
    """Values that are refused, but for the ``known`` ones, and those that others stand in for."""
    where, keys, texts = table
    for problem in dict.fromkeys(query.problems):
        if problem not in known:
            named = [name for name in texts if f"({name})" in problem]
            yield (*keys, *named[:1]), f"In {where}: {problem}"
    for name, value in texts.items():
        if isinstance(value, dict):
            dotted = ".".join([name, *value][:2])
            yield (*keys, name), f'In {where}: put a name with a dot in quotes, as "{dotted}".'
        elif used := query.adjusted.get(name):
            sentence = f"In {where}: {name} cannot be {as_text(value)} here, so it is {used}."
            yield (*keys, name), sentence


def _changes(table: _Table, query: Query, known: Sequence[str] = ()) -> Found:
    yield from _values(table, query, known)
    for name, value in table.texts.items():
        if name not in query.names and not isinstance(value, dict):
            yield (*table.keys, name), _idle(table.title, name)


def _never_used(head: Texts, steps: Sequence[Texts], read: set[str]) -> Found:
    """A setting or a control may come to apply through a step, or through another control."""
    settings, controls = head["settings"], head["controls"]
    unread = [k for k, value in settings.items() if k not in read and not isinstance(value, dict)]
    starts = [{**settings, **step} for step in ({}, *steps)]
    for names, offered in reachable(head["figure"], starts, controls):
        unread = [name for name in unread if name not in names]
        controls = [name for name in controls if name not in offered]
        if not unread and not controls:
            break
    for name in unread:
        yield ("settings", name), _idle("[settings]", name)
    for name in controls:
        absent = f"{name}, in controls, is never shown: this figure has no such control."
        sentence = absent if name in _parameters() else _idle("controls", name)
        yield ("controls", head["controls"].index(name)), sentence


def _kind_of_number(entry: Any) -> str:
    if not is_number(entry):
        return 'needs “of”, as in { of = "mean.jsd" }.'
    kind, _, which = entry["of"].partition(".")
    if kind not in QUANTITIES:
        return f"must be of one of {listed(list(QUANTITIES))}, not {kind}."
    if which not in (names := QUANTITIES[kind].names):
        hint = _hint(which, names) or f": use {listed(list(names))}."
        return f"is of {entry['of']}, which does not exist{hint}"
    return ""


def format_fault(pattern: object) -> str:
    """Why no number can be written in it, if so."""
    with suppress(ValueError):
        if not re.search(r"\d{3}", str(pattern)) and format(0.5, str(pattern)):
            return ""
    return f"has the unknown format {pattern}: try .2f or .0%."


def _too_long(entry: Texts) -> str:
    pattern = str(entry.get("format", DEFAULT_FORMAT))
    if "." in pattern or pattern.endswith(("g", "n")):
        return ""
    return f"would read {format(1 / 3, pattern)}: its format needs a point, as in .3f or .0%."


def _further(further: Texts) -> Found:
    page, texts = further.get("page"), _without(further, "page")
    if further and page not in list(PAGES):
        yield ("further", "page"), f"[further] needs a page, one of {', '.join(PAGES)}."
    elif page in VIEWS:
        yield from _changes(_Table("[further]", ("further",), texts), tried_figure(page, texts)[0])


def _scene(head: Texts, step: Texts) -> Scene:
    """With a probe, if the lesson has a chart of it."""
    view = VIEWS[head["figure"]]
    settings = view.settings.from_query({**head["settings"], **step})
    if isinstance(settings, MapSettings) and {"probe", "members"} & {*head["charts"]}:
        settings = settings.changed({PROBE.id: (settings.window.x[0], settings.window.y[0])})
    return view.scene(settings)


def _parts(head: Texts, steps: Sequence[Texts]) -> Found:
    """Charts and texts that the figure lacks, and words for parts that it lacks at every step."""
    try:
        scene = _scene(head, {})
        unused = unused_names(head["names"], chain([scene], (_scene(head, one) for one in steps)))
    except InputError as error:
        yield ("settings",), f"Its figure cannot be drawn. {error}"
        return
    for kind, id_ in unused:
        yield ("names", kind, id_), f"{kind}.{id_}, in [names], is no part of the figure."
    for kind in ("charts", "texts"):
        known = [one.id for one in getattr(scene, kind) if one.id]
        for id_ in (id_ for id_ in head[kind] if id_ not in known):
            remedy = f"use {listed(known)}" if known else "leave them out"
            yield (kind, head[kind].index(id_)), f"The figure has no {id_} in its {kind}: {remedy}."


def _question(head: Texts) -> Found:
    for key in (key for key in ("version", "answer") if head[key] is True):
        yield (key,), f"Its {key} must be a number, as in {KEYS[key][1]}. Here true counts as 1."
    if not head["title"].strip():
        yield ("title",), "Its title is empty."
    for place, choice in enumerate(head["choices"]):
        if not choice.strip() or choice in head["choices"][:place]:
            yield ("choices", place), f"Choice {place + 1} is empty, or repeats an earlier one."
    pattern = head["numbers"][head["asked"]].get("format") if head["asked"] else ""
    if str(pattern).endswith("%") and head["tolerance"] >= 1:
        yield ("tolerance",), "Its tolerance lets any share pass: for 5 points, write 0.05."
