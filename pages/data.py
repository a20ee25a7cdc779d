"""The visitor's own table or scenario."""

from uncertainty.dashboard.controls import control_row, own_source_links
from uncertainty.dashboard.editor import scenario_section
from uncertainty.dashboard.page import page
from uncertainty.dashboard.uploads import table_section
from uncertainty.dashboard.widgets import control
from uncertainty.data import Dataset, Scenario
from uncertainty.studies.settings import Choice

KIND = Choice(
    "bring",
    "Bring your own",
    "A table holds real examples; a scenario is made up, so its truth is known.",
    "table",
    {"table": "Table", "scenario": "Scenario"},
    compact=True,
)

with page("data") as options:
    with (top := control_row()):
        is_table = control(options, KIND) == "table"
    (table_section if is_table else scenario_section)(options)
    with top:
        own_source_links(options, Dataset if is_table else Scenario)
