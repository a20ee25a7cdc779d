"""A scenario that is being edited, and may be invalid for the moment."""

from dataclasses import dataclass, replace
from itertools import count
from string import ascii_uppercase

from uncertainty.data import Arc, Component, Group, Polyline, Scenario
from uncertainty.data.grid import Grid
from uncertainty.data.scenarios.components import Part
from uncertainty.data.scenarios.file import load_scenario, parse_scenario, scenario_text
from uncertainty.figures.views.editor.shapes import tidy


def blank_scenario() -> Scenario:
    return replace(load_scenario("two-blobs"), title="My scenario", description="")


@dataclass
class DraftClass:
    """For the class that occurs only at test time, ``prior`` is its share."""

    name: str
    prior: float
    components: list[Part]
    is_unseen: bool = False


@dataclass
class Draft:
    """Edits change it in place, and `scenario` checks it."""

    title: str
    description: str
    window: list[float]
    classes: list[DraftClass]
    label_noise: float

    @classmethod
    def of(cls, scenario: Scenario) -> "Draft":
        groups = [*scenario.groups, *filter(None, [scenario.unseen])]
        classes = [
            DraftClass(g.name, g.prior, list(g.components), g is scenario.unseen) for g in groups
        ]
        window = [*scenario.window.x, *scenario.window.y]
        return cls(scenario.title, scenario.description, window, classes, scenario.label_noise)

    @classmethod
    def blank(cls) -> "Draft":
        return cls.of(blank_scenario())

    def copy(self) -> "Draft":
        """It shares the components, which never change, so that a long history stays small."""
        classes = [replace(one, components=list(one.components)) for one in self.classes]
        return replace(self, window=list(self.window), classes=classes)

    def scenario(self) -> Scenario:
        """The scenario, or an `InputError` that names the component at fault."""
        groups = [(c.is_unseen, Group(c.name, tuple(c.components), c.prior)) for c in self.classes]
        left, right, bottom, top = self.window
        scenario = Scenario(
            tuple(group for is_unseen, group in groups if not is_unseen),
            Grid((left, right), (bottom, top)),
            title=self.title,
            description=self.description,
            unseen=next((group for is_unseen, group in groups if is_unseen), None),
            label_noise=self.label_noise,
        )
        # What can be made here must open again from its file, which has limits.
        return parse_scenario(scenario_text(scenario).encode())

    def add_class(self) -> None:
        taken = {entry.name for entry in self.classes}
        names = (f"{letter}{number or ''}" for number in count() for letter in ascii_uppercase)
        prior = min(entry.prior for entry in self.classes if not entry.is_unseen)
        name = next(name for name in names if name not in taken)
        self.classes.append(DraftClass(name, prior, [self.new_component()]))

    def new_component(self, kind: type[Part] = Component) -> Part:
        """One that suits the window, in its middle."""
        left, right, bottom, top = self.window
        x, y = tidy((left + right) / 2), tidy((bottom + top) / 2)
        reach, spread = tidy((right - left) / 6, 1), tidy((right - left) / 25, 1)
        if kind is Arc:
            return Arc((x, y), reach, (0.0, 180.0), spread=spread)
        if kind is Polyline:
            corners = (x - reach, y), (x, y - reach), (x + reach, y)
            return Polyline(tuple((tidy(x), tidy(y)) for x, y in corners), spread=spread)
        variance = tidy(((right - left) / 14) ** 2, 1)
        return Component((x, y), ((variance, 0), (0, variance)))
