"""A table or scenario that a user brought, and how a link refers to it."""

import base64
import hashlib
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from uncertainty.data import Scenario, Source
from uncertainty.data.grid import Grid
from uncertainty.data.scenarios.file import parse_scenario, scenario_text
from uncertainty.data.scenarios.limits import MOST_BYTES
from uncertainty.errors import InputError

OWN_ID = re.compile(r"own-[0-9a-f]{8}")
# Proxies commonly refuse a request line of over 8,000 characters, and the rest needs room too.
LONGEST_DRAWN = 4000


@dataclass(frozen=True)
class OwnSource:
    """``link`` holds the parameters that go with its id. ``code`` is Python that reads a table.

    Results that are computed from it are cached under ``owner``, so that they can be removed.
    """

    source: Source
    code: str = field(default="", compare=False)
    link: Mapping[str, str] = field(default_factory=dict, compare=False)
    owner: str = field(default="", compare=False)

    @cached_property
    def id(self) -> str:
        """What a link calls it. The same file, read the same way, gets the same id."""
        return f"own-{hashlib.sha256(repr(self.source).encode()).hexdigest()[:8]}"

    @property
    def choice(self) -> dict[str, str]:
        return {"scenario": self.id, **self.link}


def scenario_file_name(scenario: Scenario) -> str:
    """The title's letters and digits, as a name that any file system takes."""
    words = re.findall(r"[^\W_]+", scenario.title.lower())
    return f"{'-'.join(words)[:50] or 'scenario'}.toml"


def _on_usual_cells(scenario: Scenario) -> Scenario:
    """No file or link can ask a shared server for finer maps."""
    return replace(scenario, window=Grid(scenario.window.x, scenario.window.y))


def _packed(scenario: Scenario) -> bytes:
    return zlib.compress(scenario_text(scenario).encode(), 9)


def drawn_text(scenario: Scenario) -> str:
    """The scenario as a link's parameter, however long."""
    return base64.urlsafe_b64encode(_packed(_on_usual_cells(scenario))).decode().rstrip("=")


def own_scenario(scenario: Scenario) -> OwnSource:
    """A link carries the scenario's compressed file, or only its name if that is too long."""
    scenario = _on_usual_cells(scenario)
    if len(drawn := drawn_text(scenario)) <= LONGEST_DRAWN:
        return OwnSource(scenario, link={"drawn": drawn})
    owner = hashlib.sha256(_packed(scenario)).hexdigest()
    return OwnSource(scenario, link={"file": scenario_file_name(scenario)}, owner=owner)


@lru_cache(maxsize=64)  # Every rerun of a page asks again.
def linked_scenario(drawn: str) -> OwnSource:
    """The scenario that `drawn_text` has put into a link."""
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(f"{drawn}=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not inflater.eof and len(content) <= MOST_BYTES:
        raise InputError("It is damaged or cut short: ask for the whole link.")
    return OwnSource(_on_usual_cells(parse_scenario(content)), link={"drawn": drawn})
