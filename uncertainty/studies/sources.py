"""The scenario or table that a link names."""

from functools import cache

from uncertainty.data import DATASETS, SCENARIOS, Source, load_dataset, load_scenario
from uncertainty.studies.settings import Choice, Options


@cache
def source_setting(default: str = "six-three-one") -> Choice:
    """The choice among the built-in scenarios and tables."""
    titles = {id_: load_scenario(id_).title for id_ in SCENARIOS}
    titles |= {id_: f"{entry.title} (real data)" for id_, entry in DATASETS.items()}
    explanation = "Where the points come from; only a scenario has a known truth."
    return Choice("scenario", "Scenario", explanation, default, titles)


def read_source(options: Options) -> Source:
    """The chosen source."""
    id_ = options.get(source_setting())
    return load_scenario(id_) if id_ in SCENARIOS else load_dataset(id_)
