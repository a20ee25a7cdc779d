"""What a scenario file may hold, so that any file that loads can also be mapped."""

from uncertainty.data.scenarios.components import MOST_GAUSSIANS_A_CURVE, Chain
from uncertainty.data.scenarios.scenario import Group, Scenario
from uncertainty.errors import InputError

MOST_BYTES = 1_000_000
MOST_CLASSES = 100
MOST_COMPONENTS = 50
MOST_GAUSSIANS = MOST_CLASSES * MOST_COMPONENTS  # In all, with those of curves.
MOST_CELLS_A_SIDE = 1024
LARGEST, SMALLEST = 1e9, 1e-9


def check_limits(scenario: Scenario) -> None:
    """Refuse a scenario that is too large, or whose numbers are too extreme to compute with."""
    check_class_count(len(scenario.groups))
    for name, (low, high) in (("x", scenario.window.x), ("y", scenario.window.y)):
        for end in (low, high):
            _within(f"The window's {name}", end, -LARGEST, LARGEST)
        if high - low < SMALLEST * max(1, abs(low), abs(high)):
            raise InputError(f"The window's {name} is too narrow to divide into cells: widen it.")
    _within("The window's shape", max(scenario.window.shape), 2, MOST_CELLS_A_SIDE)
    total = 0
    for group in filter(None, (*scenario.groups, scenario.unseen)):
        _check_group(group)
        total += 0 if group is scenario.unseen else len(group.density.weights)
        if total > MOST_GAUSSIANS:
            raise InputError(f"The curves take over {MOST_GAUSSIANS:,} Gaussians, the limit.")


def check_class_count(count: int) -> None:
    if count > MOST_CLASSES:
        raise InputError(f"The scenario has {count} classes, and the limit is {MOST_CLASSES}.")


def check_component_count(name: str, count: int) -> None:
    if count > MOST_COMPONENTS:
        raise InputError(
            f"Class {name} has {count} components, and the limit is {MOST_COMPONENTS}."
        )


def _check_group(group: Group) -> None:
    check_component_count(group.name, len(group.components))
    _within(f"The prior of class {group.name}", group.prior, SMALLEST, LARGEST)
    count = 0
    for number, component in enumerate(group.components, start=1):
        where = f"component {number} of class {group.name}"
        _within(f"The weight of {where}", component.weight, SMALLEST, LARGEST)
        place, gaussians = "The mean", component.gaussians()
        if isinstance(component, Chain):
            place = "A point"
            _within(f"The spread of {where}", component.spread, SMALLEST, LARGEST)
        if (count := count + len(gaussians)) > MOST_GAUSSIANS_A_CURVE:
            raise InputError(
                f"Class {group.name} takes over {MOST_GAUSSIANS_A_CURVE} Gaussians, the limit: "
                "shorten its curves, or widen their spreads."
            )
        for one in gaussians:
            for axis in (0, 1):
                _within(f"{place} of {where}", one.mean[axis], -LARGEST, LARGEST)
                variance = one.covariance[axis][axis]
                _within(f"A variance of {where}", variance, SMALLEST**2, LARGEST**2)


def _within(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{what} must lie between {low:g} and {high:g}, not at {value:g}.")
