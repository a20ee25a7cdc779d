"""Every `View` that a folder here declares in its ``view.py``."""

from importlib import import_module
from pathlib import Path
from typing import Any

from uncertainty.figures.views.view import View

_FOUND = (
    declared
    for path in sorted(Path(__file__).parent.glob("*/view.py"))
    for declared in vars(import_module(f"{__package__}.{path.parent.name}.view")).values()
    if isinstance(declared, View)
)
VIEWS: dict[str, View[Any]] = {one.name: one for one in sorted(_FOUND, key=lambda v: v.place)}
# Each page's route, which is also its script's name, and its title. The first is the home page.
PAGES = {name: view.title for name, view in VIEWS.items() if view.title}
PAGES |= {"lessons": "Lessons", "data": "Data"}
QUANTITIES = {kind: one for view in VIEWS.values() for kind, one in view.quantities.items()}
