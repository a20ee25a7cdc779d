"""Class names where a chart has little room for them."""

from collections.abc import Iterable
from textwrap import wrap

from uncertainty.data.names import shared_words
from uncertainty.figures.plots.scales import plot_text


def short_names(classes: Iterable[object], width: int, lines: int = 1) -> list[str]:
    """Each name in up to ``lines`` lines of ``width`` characters. Different names stay different.

    They lose their ends, or else the words that all start with, or else they are numbered.
    """
    names = [" ".join(str(name).split()) for name in classes]
    shared = shared_words(names)
    tails = [f"…{name.removeprefix(shared)}" for name in names]
    numbered = [f"{k}: {name}" for k, name in enumerate(tails if shared else names, start=1)]
    for versions in (names, tails if shared else names, numbered):
        short = [_cut(name, width, lines) for name in versions]
        if len(set(short)) == len(short):
            break
    return short


def plot_names(classes: Iterable[object], width: int, lines: int = 1) -> list[str]:
    """`short_names` for Plotly."""
    return [plot_text(name).replace("\n", "<br>") for name in short_names(classes, width, lines)]


def _cut(name: str, width: int, lines: int) -> str:
    whole = wrap(name, width, break_long_words=False)
    kept = whole[:lines]
    if len(whole) > lines:
        # A word such as "the" says too little.
        kept[-1] += f" {whole[lines]}…" if len(kept[-1]) < width // 3 else "…"
    return "\n".join(line if len(line) <= width else f"{line[: width - 1]}…" for line in kept)
