"""What a page or a lesson's figure tells the rest of the product about itself."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import pandas as pd

from uncertainty.data import Source
from uncertainty.figures.jobs import Job, Run
from uncertainty.figures.scene.types import Scene
from uncertainty.figures.settings.page import PageSettings
from uncertainty.settings import Query

Settings = TypeVar("Settings", bound=PageSettings)
Settings_contra = TypeVar("Settings_contra", contravariant=True)
Numbers = Mapping[str, float]


class Quantity(NamedTuple):
    """For a lesson's number `of = "KIND.NAME"`: from its settings and NAME, a job that holds it."""

    job: Callable[[Query, str], Job[Numbers]]
    names: Collection[str]


@dataclass(frozen=True)
class CsvFile(Generic[Settings_contra]):
    """Numbers that a page offers."""

    file: str
    title: str
    make: Callable[[Settings_contra, Run], pd.DataFrame]


@dataclass(frozen=True)
class Program:
    """A few lines that write a page's tables. They find `um`, `pd`, `source` and ``values``.

    They write with ``save(table, name)``, which overwrites nothing.
    ``source`` is the page's, in its plane, unless a ``whole`` one is given.
    With a plane, `whole` is the table itself.
    """

    values: Mapping[str, object]
    body: str
    whole: Source | None = None


@dataclass(frozen=True)
class View(Generic[Settings]):
    """A figure. With a ``title`` it is also the page ``pages/NAME.py``, at ``place`` in the bar."""

    name: str
    settings: type[Settings]
    scene: Callable[[Settings], Scene]
    title: str = ""
    place: int = 90
    tables: Sequence[CsvFile[Settings]] = ()
    program: Callable[[Settings], Program] | None = None
    quantities: Mapping[str, Quantity] = field(default_factory=dict)  # By KIND.
