"""An axis's ticks: round values, their labels, and how many there is room for."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil, floor, log10

from matplotlib.ticker import MaxNLocator

Ticks = Sequence[tuple[float, str]]  # Places and their labels.


def label_of(value: float, format_: str = "") -> str:
    """Of Plotly's ``format_``, only a sign and a percentage count: a tick is never rounded."""
    sign = "+" if value and "+" in format_ else ""
    text = f"{100 * value:{sign}.10g}%" if "%" in format_ else f"{value:{sign}.12g}"
    return text.replace("e-0", "e-").replace("e+", "e").replace("-", "−")


def round_values(low: float, high: float, most: int = 5, step: float | None = None) -> list[float]:
    """Multiples of ``step``, or else of a round one that gives about ``most``."""
    if step is None:
        first, second, *_ = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
        step = float(f"{second - first:.1g}")
    return [k * step for k in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def round_powers(low: float, high: float) -> list[float]:
    """Powers of ten between two logarithms, or finer round numbers if those are too few."""
    for digits in ((1,), (1, 2, 5)):
        powers = range(floor(low), ceil(high) + 1)
        values = [float(f"{digit}e{power}") for power in powers for digit in digits]
        if len(values := [value for value in values if low <= log10(value) <= high]) > 2:
            return values
    return round_values(10**low, 10**high)


def thinned(ticks: Ticks, scale: float, room_for: Callable[[str], float]) -> Ticks:
    """Every tick, or every second or third, until no labels touch. ``scale`` is a unit's length."""
    room = {label: room_for(label) for _, label in ticks}
    for stride in range(1, len(ticks)):
        pairs = pairwise(kept := ticks[::stride])
        if all(abs((b - a) * scale) >= (room[one] + room[two]) / 2 for (a, one), (b, two) in pairs):
            return kept
    return ticks[:1]
