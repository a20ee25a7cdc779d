"""The terms that lessons and help texts share."""

import re
import tomllib
from functools import cache

from uncertainty.figures.locations import ASSETS

MOST_TERMS = 2


@cache
def glossary() -> dict[str, str]:
    """Term → its meaning in a sentence or two."""
    return tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))


def definitions(terms: list[str]) -> str:
    return "\n\n".join(f"**{term}.** {glossary()[term]}" for term in terms)


def explained(title: str, help_text: str) -> str:
    """A control's help, followed by the first terms that it or its title mentions."""
    words = f"{title} {help_text}"
    found = {term: re.search(rf"\b{term}s?\b", words, re.IGNORECASE) for term in glossary()}
    places = {term: match.start() for term, match in found.items() if match}
    terms = sorted(places, key=places.__getitem__)[:MOST_TERMS]
    return "\n\n".join(filter(None, [help_text, definitions(terms)]))
