"""What in a lesson's file would be passed over in silence, or fail only when a student is there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain

from cachetools import cached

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

SECTIONS = ("Question", "Look", "Explanation", "Formulas")
PLACEHOLDER = re.compile(r"\{\{\s*([a-z]\w*)(?:\.([\w.]+))?\s*\}\}")
_BRACES = re.compile(r"\{\{[^{}]*\}\}")
_FORMULA = re.compile(r"\$\$.*?\$\$|\$[^$\n]*\$", re.DOTALL)
_HEADING = re.compile(r"^(#+ *(.*?))\s*$", re.MULTILINE)
_NO_SETTINGS = ("of", "format", "label")  # In a number's entry.


def mistakes_in(head: Texts, text: str) -> list[str]:
    """A sentence for each."""
    start, _ = tried_figure(head["figure"], head["settings"])
    found = list(_values("[settings]", head["settings"], start))
    read = set(start.names)
    for name, entry in head["numbers"].items():
        where = f"the number {name}"
        if fault := _kind_of_number(entry):
            found.append(f"The number {name} {fault}")
            continue
        query = tried_number(head["settings"], entry)
        found += _changes(where, _without(entry, *_NO_SETTINGS), query, start.problems)
        found += _format(name, str(entry.get("format", "")))
        read |= query.names
    steps = [_without(step, "say") for step in head["steps"]]
    for place, step in enumerate(steps, start=1):
        query, _ = tried_figure(head["figure"], {**head["settings"], **step})
        found += _changes(f"step {place}", step, query, start.problems)
    found += _never_used(head, steps, read)
    return [*found, *_further(head["further"]), *_parts(head, steps), *_words(head, text)]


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
    hint = _hint(name, [*_parameters(), *_NO_SETTINGS]) or "."
    return f"No page has the setting {name}, in {where}{hint}"


def _values(where: str, texts: Texts, query: Query, known: Sequence[str] = ()) -> Iterator[str]:
    """Values that are refused, but for the ``known`` ones, and those that others stand in for."""
    for problem in dict.fromkeys(query.problems):
        if problem not in known:
            yield f"In {where}: {problem}"
    for name, value in texts.items():
        if isinstance(value, dict):
            dotted = ".".join([name, *value][:2])
            yield f'In {where}: put a name with a dot in quotes, as "{dotted}".'
        elif used := query.adjusted.get(name):
            yield f"In {where}: {name} cannot be {as_text(value)} here, so it is {used}."


def _changes(where: str, texts: Texts, query: Query, known: Sequence[str] = ()) -> Iterator[str]:
    yield from _values(where, texts, query, known)
    for name, value in texts.items():
        if name not in query.names and not isinstance(value, dict):
            yield _idle(where, name)


def _never_used(head: Texts, steps: Sequence[Texts], read: set[str]) -> list[str]:
    """A setting or a control may come to apply through a step, or through another control."""
    settings, controls = head["settings"], head["controls"]
    unread = [k for k, value in settings.items() if k not in read and not isinstance(value, dict)]
    starts = [{**settings, **step} for step in ({}, *steps)]
    for names, offered in reachable(head["figure"], starts, controls):
        unread = [name for name in unread if name not in names]
        controls = [name for name in controls if name not in offered]
        if not unread and not controls:
            break
    return [_idle("[settings]", name) for name in unread] + [
        f"{name}, in controls, is never shown: this figure has no such control."
        if name in _parameters()
        else _idle("controls", name)
        for name in controls
    ]


def _kind_of_number(entry: object) -> str:
    if not isinstance(entry, dict) or not isinstance(entry.get("of"), str):
        return 'needs “of”, as in { of = "mean.jsd" }.'
    kind, _, which = entry["of"].partition(".")
    if kind not in QUANTITIES:
        return f"must be of one of {listed(list(QUANTITIES))}, not {kind}."
    if which not in (names := QUANTITIES[kind].names):
        hint = _hint(which, names) or f": use {listed(list(names))}."
        return f"is of {entry['of']}, which does not exist{hint}"
    return ""


def _format(name: str, pattern: str) -> Iterator[str]:
    try:
        format(0.5, pattern)
    except ValueError:
        yield f"The number {name} has the unknown format {pattern}: try .2f or .0%."


def _further(further: Texts) -> Iterator[str]:
    page, texts = further.get("page"), _without(further, "page")
    if further and page not in list(PAGES):
        yield f"[further] needs a page, one of {', '.join(PAGES)}."
    elif page in VIEWS:
        yield from _changes("[further]", texts, tried_figure(page, texts)[0])


def _scene(head: Texts, step: Texts) -> Scene:
    """With a probe, if the lesson has a chart of it."""
    view = VIEWS[head["figure"]]
    settings = view.settings.from_query({**head["settings"], **step})
    if isinstance(settings, MapSettings) and {"probe", "members"} & {*head["charts"]}:
        settings = settings.changed({PROBE.id: (settings.window.x[0], settings.window.y[0])})
    return view.scene(settings)


def _parts(head: Texts, steps: Sequence[Texts]) -> Iterator[str]:
    """Charts and texts that the figure lacks, and words for parts that it lacks at every step."""
    try:
        scene = _scene(head, {})
        unused = unused_names(head["names"], chain([scene], (_scene(head, one) for one in steps)))
    except InputError as error:
        yield f"Its figure cannot be drawn. {error}"
        return
    for name in unused:
        yield f"{name}, in [names], is no part of the figure."
    for kind in ("charts", "texts"):
        known = [one.id for one in getattr(scene, kind) if one.id]
        for id_ in (id_ for id_ in head[kind] if id_ not in known):
            remedy = f"use {listed(known)}" if known else "leave them out"
            yield f"The figure has no {id_} in its {kind}: {remedy}."


def _words(head: Texts, text: str) -> Iterator[str]:
    for name, setting in dict.fromkeys(PLACEHOLDER.findall(text)):
        if setting and setting not in {**head["settings"], **head["numbers"][name]}:
            yield f"Neither the number {name} nor [settings] sets {setting}."
    for braces in _BRACES.findall(_FORMULA.sub("", PLACEHOLDER.sub("", text))):
        yield f"{braces} stays as it is: a number's name is one word, in small letters."
    plain = [head["title"], *head["choices"], *(step["say"] for step in head["steps"])]
    for match in PLACEHOLDER.finditer(" ".join(plain)):
        yield f"{match[0]} stays as it is: a title, a choice or a caption cannot hold numbers."
    headings = _HEADING.findall(text)
    lines, proper = [line for line, _ in headings], [f"## {name}" for name in SECTIONS]
    for line, words in headings:
        if line not in proper and (likely := get_close_matches(words.title(), SECTIONS, 1, 0.8)):
            yield f"“{line}” starts no section: it may be meant as “## {likely[0]}”."
    for line in (line for line in proper if lines.count(line) > 1):
        yield f"It has “{line}” more than once, and only the last is shown."
