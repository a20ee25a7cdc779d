"""The visitor's own table or scenario."""

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import share_button
from uncertainty.app.dashboard.editor import scenario_section
from uncertainty.app.dashboard.opening import SCENARIO
from uncertainty.app.dashboard.page import link_to, page
from uncertainty.app.dashboard.upload_store import source_of
from uncertainty.app.dashboard.uploads import shown_table, table_section
from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.dashboard.widgets import button, control_row, plain, show_problems
from uncertainty.figures.views.editor.scene import DataSettings

with page("data", DataSettings, opens_files=True) as settings:
    visit, is_table, chosen = current_visit(), settings.bring == "table", settings.scenario.own
    item = visit.stored.get((shown_table() or "") if is_table else SCENARIO)
    with control_row():
        controls.show(settings, "bring")
        if chosen and is_table and settings.whole.task == "regression":
            link_to("regress", "See it on Regress")
            share_button(visit)
        elif chosen and bool(settings.whole.truth) != is_table:
            link_to("explore", "Map it on Explore")
            if is_table:
                link_to("explore", "List the rows to review", {**chosen.choice, "target": "0.9"})
            link_to("reject", "Judge it on Reject")
            share_button(visit)
        elif item and (own := source_of(item)):
            label = plain(f"Use {own.source.title} on every page again")
            button(label, visit.memory.change, own.choice)
    show_problems(visit.memory.problems)
    if is_table:
        table_section()
    else:
        scenario_section()
