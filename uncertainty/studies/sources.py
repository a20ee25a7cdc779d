"""The scenario or table that a link names, and the plane in which a table is mapped."""

import hashlib
import re
import threading
from collections.abc import Callable
from functools import lru_cache
from weakref import WeakKeyDictionary, ref

from uncertainty.data import DATASETS, SCENARIOS, Dataset, Scenario, Source, load_scenario
from uncertainty.data.builtin import whole_table
from uncertainty.data.planes import PLANES, plane_of_columns, project
from uncertainty.errors import InputError
from uncertainty.studies.settings import Choice, Options, OwnSource

DEFAULT_SOURCE = "six-three-one"
PLANES_KEPT = 4
_OWN_ID = re.compile(r"own-[0-9a-f]{8}")

PLANE = Choice(
    "plane",
    "Plane",
    "A map shows a model that is fitted to two features, or to two mixtures of all of them.",
    "columns",
    PLANES,
)


def own_id(source: Source) -> str:
    """What a link calls a user's source. The same file, read the same way, gets the same id."""
    return f"own-{hashlib.sha256(repr(source).encode()).hexdigest()[:8]}"


def adopt(options: Options, own: OwnSource) -> None:
    """Make a user's source the chosen one, in place of their earlier one of the same kind."""
    id_ = own_id(own.source)
    options.own[id_] = own
    options.set("scenario", id_)
    for other, earlier in list(options.own.items()):
        if other != id_ and type(earlier.source) is type(own.source):
            del options.own[other]


def source_setting(options: Options, default: str = DEFAULT_SOURCE) -> Choice:
    """The choice among the user's own sources and the built-in ones."""
    titles = {id_: f"{own.source.title} (yours)" for id_, own in options.own.items()}
    if _OWN_ID.fullmatch(wanted := options.texts.get("scenario", "")):
        titles.setdefault(wanted, "File needed")
    titles |= {id_: load_scenario(id_).title for id_ in SCENARIOS}
    titles |= {id_: f"{entry.title} (real data)" for id_, entry in DATASETS.items()}
    explanation = "Where the points come from; only a scenario has a known truth."
    return Choice("scenario", "Scenario", explanation, default, titles)


def source_id(options: Options, default: str = DEFAULT_SOURCE) -> str:
    """The chosen source's id."""
    return options.get(source_setting(options, default))


def read_whole_source(options: Options, default: str = DEFAULT_SOURCE) -> Source:
    """The chosen scenario, or the chosen table with all its features."""
    id_ = source_id(options, default)
    if id_ in options.own:
        return options.own[id_].source
    if _OWN_ID.fullmatch(id_):
        raise InputError(
            "This link was made with somebody's own file, which a link does not carry. "
            "Open the same file on the Data page, and the link's settings apply to it."
        )
    return load_scenario(id_) if id_ in SCENARIOS else whole_table(id_)


def plane_settings(options: Options, source: Source) -> list[Choice]:
    """The plane and, if it is two columns, which. None if there is nothing to choose."""
    names = source.feature_names
    if len(names) <= 2:
        return []
    if options.get(PLANE) != "columns":
        return [PLANE]
    entry = DATASETS.get(options.texts.get("scenario", ""))
    defaults = entry.plane if entry and set(entry.plane) <= set(names) else names
    columns = {name: name for name in names}
    axes = [
        Choice("x", "Horizontal axis", "The column that runs across.", defaults[0], columns),
        Choice("y", "Vertical axis", "The column that runs upwards.", defaults[1], columns),
    ]
    return [PLANE, *axes]


def in_plane(options: Options, source: Source) -> Source:
    """``source`` with the two features that the maps show."""
    if isinstance(source, Scenario):
        return source
    choice = tuple(map(options.get, plane_settings(options, source)))
    if not choice:
        source.require_plane()
    return _planes_of(source)(*choice) if choice else source


_planes: WeakKeyDictionary[Dataset, Callable[..., Dataset]] = WeakKeyDictionary()
_planes_lock = threading.Lock()


def _planes_of(table: Dataset) -> Callable[..., Dataset]:
    """A table's last few planes are kept for as long as someone has the table."""
    weak = ref(table)

    def plane(method: str, *columns: str) -> Dataset:
        whole = weak()
        assert whole is not None
        return plane_of_columns(whole, columns) if columns else project(whole, method)

    with _planes_lock:
        return _planes.setdefault(table, lru_cache(PLANES_KEPT)(plane))
