"""A browser's own scenario. Whatever replaces it is a step that Undo takes back.

A tab has its own draft, but the history is the browser's, so that it outlasts a reload.
"""

from collections.abc import Callable

from uncertainty.app.dashboard.shared import shared_store
from uncertainty.app.dashboard.visit import Visit
from uncertainty.data import Scenario
from uncertainty.figures.settings.own import OwnSource, own_scenario
from uncertainty.figures.views.editor.draft import Draft, blank_scenario
from uncertainty.figures.views.editor.editor import Editor, History

SCENARIO, HISTORY = "scenario", "history"  # Their slots.


def editor_of(visit: Visit) -> Editor:
    """The tab's editor as it was last shown. A new one begins where the browser stopped."""
    kept = visit.latest.get(HISTORY)
    history = kept if isinstance(kept, History) else History()
    if "editor" not in visit.extras:
        visit.extras["editor"] = new = Editor(Draft.of(_own(visit)))
        if history.steps:
            new.restore(history.steps[-1])
    editor: Editor = visit.extras["editor"]
    editor.build_on(history)
    return editor


def follow_pages(visit: Visit) -> Editor:
    """The editor, on the scenario of a link or else the browser's, with the pages' label noise."""
    scenario = visit.memory.chosen_scenario() or _own(visit)
    editor_of(visit).follow(visit.memory.with_noise(scenario))
    return editor_of(visit)


def _own(visit: Visit) -> Scenario:
    own = visit.latest.get(SCENARIO)
    return (own.source.truth if isinstance(own, OwnSource) else None) or blank_scenario()


def apply(visit: Visit, step: Callable[..., object], *arguments: object) -> None:
    """Take one step in the editor. Every valid state becomes the source of every page."""
    step(editor := editor_of(visit), *arguments)
    if visit.keep(HISTORY, editor.history) and not (editor.fault or editor.refusal):
        visit.keep(SCENARIO, own_scenario(editor.valid))


def open_scenario(visit: Visit, scenario: Scenario) -> bool:
    """Make ``scenario`` the browser's own, and the source of every page, if there is room."""
    return _start(visit, scenario) and visit.keep(SCENARIO, own_scenario(scenario))


def remove_scenario(visit: Visit) -> None:
    """Take it from the pages, with all that was computed from it. Only the history has it then."""
    is_chosen = visit.memory.chosen_scenario() is not None
    _start(visit, blank_scenario())
    if is_chosen:
        visit.memory.forget_source(visit.memory.texts["scenario"])
    visit.memory.texts.pop("drawn", None)
    visit.refusal = ""  # Even without room for this step, the history ends with the drawing.
    shared_store().remove(visit.browser, SCENARIO)


def remove_history(visit: Visit) -> None:
    visit.extras.pop("editor", None)
    shared_store().remove(visit.browser, HISTORY)


def _start(visit: Visit, scenario: Scenario) -> bool:
    editor = follow_pages(visit)
    editor.edit(Editor.start, scenario)
    return visit.keep(HISTORY, editor.history)
