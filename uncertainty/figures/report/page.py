"""A report's parts as one HTML file. Only its charts need JavaScript."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from uncertainty.figures.exports.html import filled_page
from uncertainty.figures.jobs import Runner
from uncertainty.figures.locations import ASSETS
from uncertainty.figures.scene.payloads import TableCells
from uncertainty.figures.scene.types import Axis, Chart, Scene, ViewState, as_json

_OWN = ASSETS / "report"


@dataclass(frozen=True)
class Part:
    """It opens with its ``finding``, and ends with how to read it. All of it is plain text."""

    title: str
    finding: str
    explanation: str = ""
    charts: Sequence[Chart] = ()
    tables: Sequence[TableCells] = ()


def _table(cells: TableCells) -> str:
    def line(tag: str, texts: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"

    head, body = line("th", cells["columns"]), "\n".join(line("td", row) for row in cells["rows"])
    table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f'<div class="sheet" tabindex="0">{table}</div>'


def _section(part: Part) -> str:
    pieces = [f"<h2>{escape(part.title)}</h2>", f'<p class="finding">{escape(part.finding)}</p>']
    if part.charts:
        pieces.append('<div class="figure"><p>The chart needs a browser with JavaScript.</p></div>')
    pieces += map(_table, part.tables)
    if part.explanation:
        pieces.append(f'<p class="explanation">{escape(part.explanation)}</p>')
    return "\n".join(["<section>", *pieces, "</section>"])


def report_page(title: str, notice: str, parts: Sequence[Part]) -> str:
    still, run = (Axis("part", "", "", [0]), ViewState(0)), Runner()
    scenes = [Scene(*still, charts=part.charts, shape="charts") for part in parts if part.charts]
    payloads = {job.key: run(job) for scene in scenes for job in scene.jobs}
    return filled_page(
        _OWN / "report.html",
        {"scenes": as_json(scenes), "payloads": payloads},
        _OWN,
        title=escape(title),
        notice=escape(notice),
        parts="\n".join(map(_section, parts)),
    )
