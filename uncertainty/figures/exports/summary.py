"""A benchmark's summary as Markdown or LaTeX, with a table for each source."""

import re
from collections.abc import Callable, Mapping, Sequence
from math import floor, isfinite, log10
from typing import Any, NamedTuple

import pandas as pd

from uncertainty.evaluation.benchmark.metrics import Metric
from uncertainty.evaluation.spread import LEVEL

SIGNATURE = "Written by uncertainty-maps benchmark"
_LATEX = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
}
Cells = Sequence[Sequence[str]]


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def markdown_text(text: str) -> str:
    """Also with no address that would become a link."""
    return re.sub(r"[\\`*_\[\]<>|&~$#!@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", _one_line(text))


def latex_text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", _one_line(text).translate(str.maketrans(_LATEX)))


def _markdown_table(title: str, caption: str, head: Sequence[str], blocks: Sequence[Cells]) -> str:
    rule = ["---:", "---", *["---:"] * (len(head) - 2)]
    rows = [head, rule, *(row for block in blocks for row in block)]
    return "\n".join([f"## {title}", "", *(f"| {' | '.join(row)} |" for row in rows), "", caption])


def _latex_table(title: str, caption: str, head: Sequence[str], blocks: Sequence[Cells]) -> str:
    """It needs no package."""
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{title}. {caption}}}",
    ]
    lines += [rf"\begin{{tabular}}{{rl{'r' * (len(head) - 2)}}}", r"\hline"]
    for block in ([head], *blocks):
        lines += [*(" & ".join(row) + r" \\" for row in block), r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}"])


class _Language(NamedTuple):
    comment: str
    text: Callable[[str], str]
    bold: str
    signs: Mapping[str, str]
    table: Callable[[str, str, Sequence[str], Sequence[Cells]], str]


_LATEX_SIGNS = {"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$", "−": "$-$", "–": "--"}
LANGUAGES = {
    ".md": _Language(f"<!-- {SIGNATURE} -->", markdown_text, "**{}**", {}, _markdown_table),
    ".tex": _Language(f"% {SIGNATURE}", latex_text, r"\textbf{{{}}}", _LATEX_SIGNS, _latex_table),
}
ARROWS = {"higher": " ↑", "lower": " ↓", "neither": ""}


def _digits(means: "pd.Series[float]") -> int:
    """Three decimals, or enough for two digits of a column of small numbers."""
    largest = means.abs().max()
    return min(max(3, 1 - floor(log10(largest))), 8) if largest > 0 and isfinite(largest) else 3


def _number(cell: Any, digits: int, n_seeds: int) -> str:
    if not cell.seeds:
        return "–"
    error = f" ± {cell.error:.{digits}f}" if isfinite(cell.error) else ""
    count = f" ({cell.seeds} of {n_seeds})" if cell.seeds < n_seeds else ""
    return f"{cell.mean:z.{digits}f}{error}{count}".replace("-", "−")


def summary_text(
    summary: pd.DataFrame, metrics: Mapping[str, Metric], n_seeds: int, suffix: str
) -> str:
    """``summary`` is `summary_of`'s. A metric that no model has on a source is left out there."""
    language = LANGUAGES[suffix]

    def written(text: str) -> str:
        return language.text(text).translate(str.maketrans(dict(language.signs)))

    caption = (
        f"Mean ± standard error over {n_seeds} seeds. A bold number beats every other model at "
        f"that size in a paired t-test at {LEVEL:.0%}."
        if n_seeds > 1
        else "One seed, so any difference may be chance."
    )
    tables = []
    for source, own in summary.groupby("source", sort=False):
        means = {name: own["mean"][own["metric"] == name] for name in metrics}
        digits = {name: _digits(one) for name, one in means.items() if one.notna().any()}
        blocks: dict[object, list[list[str]]] = {}
        for (n, model), cells in own.groupby(["n", "model"], sort=False):
            row = [str(n), written(str(model))]
            for cell in cells[cells["metric"].isin(digits)].itertuples():
                text = written(_number(cell, digits[str(cell.metric)], n_seeds))
                row.append(language.bold.format(text) if cell.is_best else text)
            blocks.setdefault(n, []).append(row)
        head = ["N", "Model", *(metrics[k].title + ARROWS[metrics[k].better] for k in digits)]
        parts = written(str(source)), written(caption), list(map(written, head))
        tables.append(language.table(*parts, list(blocks.values())))
    return "\n\n".join([language.comment, *tables]) + "\n"
