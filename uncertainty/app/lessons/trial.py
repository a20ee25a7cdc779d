"""A lesson's settings, read as its figure and its numbers will read them, but without any fit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from uncertainty.errors import InputError
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.views.compare.settings import ROWS
from uncertainty.figures.views.registry import QUANTITIES, VIEWS
from uncertainty.figures.views.sweep import quantities as sweep
from uncertainty.figures.views.sweep.slider import SLIDER
from uncertainty.settings import Choice, Choices, Count, Number, Query, Switch

Texts = Mapping[str, Any]


def number_query(texts: Texts) -> Query:
    """No number depends on the maps, and Calibrate has its own."""
    return Query({name: value for name, value in texts.items() if name != "maps"})


def tried_number(settings: Texts, entry: Texts) -> Query:
    """The query once the number's job is made, with whatever stands in its way as a problem."""
    query, (kind, _, which) = number_query({**settings, **entry}), entry["of"].partition(".")
    try:
        QUANTITIES[kind].job(query, which)
        if kind in sweep.QUANTITIES and (reason := sweep.why_unmeasured(query, which)):
            query.problems.append(reason)
    except InputError as error:
        query.problems.append(str(error))
    return query


def tried_figure(figure: str, texts: Texts) -> tuple[Query, PageSettings | None]:
    query = Query(texts)
    try:
        return query, VIEWS[figure].settings.read(query)
    except InputError as error:
        query.problems.append(str(error))
        return query, None


def reachable(
    figure: str, starts: Sequence[Texts], controls: Sequence[str]
) -> Iterator[tuple[set[str], set[str]]]:
    """The names that are read and those that have a control, wherever the controls can lead."""
    states, varied = list(starts), set()
    for texts in states:
        query, settings = tried_figure(figure, texts)
        if settings is None:
            continue
        yield query.names, _with_controls(settings)
        for setting, _ in filter(None, map(settings.controls.get, controls)):
            options: tuple[object, ...] = (ROWS.high,) if setting.id == ROWS.id else ()
            if isinstance(setting, Choice):
                options = (*setting.options, *setting.advanced)
            if (setting.id, options) not in varied:
                varied.add((setting.id, options))
                states += [{**texts, setting.id: option} for option in options]


def _with_controls(settings: PageSettings) -> set[str]:
    """The slider counts as a control."""
    kinds = Choice | Choices | Count | Number | Switch
    moved = slider.value if (slider := settings.entries.get(SLIDER.id)) else None
    drawn = {name for name, one in settings.controls.items() if isinstance(one.setting, kinds)}
    return drawn | {name for name in settings.entries if name.rpartition(".")[2] == moved}
