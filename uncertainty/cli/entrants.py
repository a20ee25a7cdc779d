"""An estimator with its settings and its name, as one argument."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from uncertainty.cli.models import checked_model
from uncertainty.cli.sources import about
from uncertainty.ensemble.resampling import RESAMPLINGS
from uncertainty.errors import InputError, listed, one_of
from uncertainty.models.catalog import ESTIMATORS, Model

FORM = "[NAME=]ID[:SETTING=VALUE,...]"


class Entrant(NamedTuple):
    model: Model
    resampling: str | None


def _entrant(text: str) -> tuple[str, Entrant]:
    ids = "|".join(map(re.escape, ESTIMATORS))
    if not (found := re.fullmatch(rf"(?s)(?:(.+?)=)??({ids})(?::(.+))?", text)):
        raise InputError(f"Write {FORM}, where ID is one of {', '.join(ESTIMATORS)}.")
    name, id_, rest = found.groups()
    known, texts = [*(one.id for one in ESTIMATORS[id_].settings), "resampling"], {}
    for pair in re.split(r",(?=[^,=]+=)", rest) if rest else ():  # A value may hold commas.
        setting, has_value, value = pair.partition("=")
        if setting not in known or not has_value or setting in texts:
            raise InputError(f"Write each SETTING=VALUE once. {id_} has {listed(known, 30)}.")
        texts[setting] = value
    if (way := texts.pop("resampling", None)) is not None:
        one_of("resampling", way, tuple(RESAMPLINGS))
    model = checked_model(id_, texts, dashes="")
    title = name or ", ".join(filter(None, (model.title, way)))
    return title, Entrant(model, way or model.estimator.resampling)


def entrants_of(texts: Sequence[str]) -> dict[str, Entrant]:
    """By name, which is the title on the pages unless one is given."""
    entrants: dict[str, Entrant] = {}
    for text in texts:
        with about(text):
            name, entrant = _entrant(os.fsencode(text).decode(errors="replace"))
            if name in entrants:
                raise InputError(f"Two estimators are called {name}: drop one, or write NAME=ID.")
        entrants[name] = entrant
    return entrants
