"""What a worker process does before its first task."""

from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.registry import VIEWS


def warm_up() -> None:
    """Import every page, and all that libraries import only when they are first used."""
    explore, run = VIEWS["explore"], Runner()
    settings = explore.settings.from_query({"members": "2", "n": "30"})
    for job in explore.scene(settings).stages[0]:
        run(job)
