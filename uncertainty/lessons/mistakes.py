"""Names in a lesson's file that mean nothing, and would be passed over in silence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

from uncertainty.estimators.models import ESTIMATORS, SLOT, SLOTS
from uncertainty.settings.kinds import Query
from uncertainty.views.registry import PAGES, VIEWS
from uncertainty.views.settings import REJECTED

PLACEHOLDER = re.compile(r"\{\{\s*([a-z]\w*)(?:\.([\w.]+))?\s*\}\}")
_BRACES = re.compile(r"\{\{[^{}]*\}\}")
_FORMULA = re.compile(r"\$\$.*?\$\$|\$[^$\n]*\$", re.DOTALL)


@cache
def _parameters() -> frozenset[str]:
    """Of every page, since a lesson's numbers may come from another page than its figure."""
    names = {REJECTED.id, "row"}
    for view in VIEWS.values():
        for query in (Query({}), Query({"scenario": "iris"})):
            view.settings.read(query)
            names |= query.names
    ids = {"resampling", *(one.id for kind in ESTIMATORS.values() for one in kind.settings)}
    for slot in (SLOT, *SLOTS):
        names |= {slot.name, *map(slot.key, ids)}
    return frozenset(names)


def _unknown(where: str, names: Iterable[str], *also: str) -> Iterator[str]:
    known = {*_parameters(), *also}
    for name in (name for name in names if name not in known):
        likely = get_close_matches(name.lower(), known, n=1)
        yield f"No page has the setting {name}, in {where}" + (
            f": it may be meant as {likely[0]}." if likely else "."
        )


def mistakes_in(head: Mapping[str, Any], text: str) -> list[str]:
    """A sentence for each."""
    found = [*_unknown("[settings]", head["settings"]), *_unknown("controls", head["controls"])]
    for name, entry in head["numbers"].items():
        if isinstance(entry, dict):
            found += _unknown(f"the number {name}", entry, "of", "format", "label")
    for place, step in enumerate(head["steps"], start=1):
        found += _unknown(f"step {place}", step, "say")
    if further := head["further"]:
        found += _unknown("[further]", further, "page")
        if further.get("page") not in list(PAGES):
            found.append(f"[further] needs a page, one of {', '.join(PAGES)}.")
    prose = _FORMULA.sub("", PLACEHOLDER.sub("", text))
    return found + [
        f"{braces} stays as it is: a number's name starts with a small letter, and has no spaces."
        for braces in _BRACES.findall(prose)
    ]
