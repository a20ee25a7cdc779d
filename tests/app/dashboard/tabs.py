"""A browser's tabs, without a browser or a server."""

from types import SimpleNamespace
from unittest.mock import patch

from uncertainty.app.dashboard import visit as visits
from uncertainty.figures.views.editor.scene import DataSettings
from uncertainty.figures.views.registry import VIEWS


def arrive(visit, page, link=None):
    """By Back, a link or a reload, or without ``link`` by the top bar. Returns the settings."""
    streamlit = SimpleNamespace(query_params=SimpleNamespace(to_dict=lambda: dict(link or {})))
    context = SimpleNamespace(is_history_navigation=bool(link))
    with patch.multiple(visits, st=streamlit, get_script_run_ctx=lambda: context):
        visit.begin(page, DataSettings if page == "data" else VIEWS[page].settings)
    return visit.memory.settings()


def address(visit):
    visit.memory.settings()
    return visit.memory.address


def new_tab(page="data", link=None):
    arrive(visit := visits.Visit("me"), page, link)
    return visit


def reloaded(visit):
    link = address(visit)
    visit.note_shown()
    return new_tab(visit.page, link)
