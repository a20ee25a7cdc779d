"""Stills as the content of a file, in black on white."""

import io
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image

from uncertainty.figures.printing.charts import draw_charts
from uncertainty.figures.printing.fonts import Fonts
from uncertainty.figures.printing.maps import draw_maps
from uncertainty.figures.printing.paper import INK, MUTED, Paper
from uncertainty.figures.printing.stills import Still

_STYLE = {
    "text.parse_math": False,  # A user's dollars and backslashes stay what they are.
    "pdf.fonttype": 42,  # TrueType, which can be selected, and which publishers ask for.
    "svg.fonttype": "none",
    "svg.hashsalt": "uncertainty-maps",
    "text.hinting": "no_hinting",  # So that a text is as wide as it was measured.
    "lines.solid_capstyle": "butt",
    **dict.fromkeys(("text.color", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), MUTED),
}
# Without a date, the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
# The dots per inch, and the least and most pixels across. In PDF and SVG, only maps have pixels.
_RESOLUTIONS = {"png": (300, 2000, 6000), "gif": (120, 800, 1600)}
_OF_VECTORS = (150, 1200, 3000)
_FRAME_MS, _LAST_FRAME_MS = 700, 2000
_styling = threading.Lock()  # Matplotlib's settings are the whole process's.


def file_of(stills: Sequence[Still], format_: str, width: float) -> bytes:
    """A GIF of all stills, or else a picture of the one, ``width`` points wide."""
    dpi, least, most = _RESOLUTIONS.get(format_, _OF_VECTORS)
    # Half a pixel more, since Matplotlib rounds down.
    dpi = (np.clip(round(dpi * width / 72), least, most) + 0.5) * 72 / width
    with _styling, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `Fonts` has dealt with them.
        fonts = Fonts(embedded=format_ != "svg")
        papers = [_filled(one, stills, Paper(width, fonts.printable)) for one in stills]
        height = max(paper.top + paper.left / 2 for paper in papers)
        if format_ != "gif":
            return _saved(papers[0].cut(height), format_, dpi, metadata=_METADATA.get(format_))
        return _animated([_pixels(papers.pop(0).cut(height), dpi) for _ in stills])


def _filled(still: Still, stills: Sequence[Still], paper: Paper) -> Paper:
    """The heading leaves room for the stop of any of ``stills``, so that nothing below it moves."""
    taken = min(paper.room / 2, max(paper.measure(one.stop, 1, bold=True) for one in stills))
    stop = paper.wrap(still.stop, taken, 1, bold=True)
    about = paper.wrap(still.about, paper.room - taken - paper.em)
    end = paper.write(stop, paper.left + paper.room - taken, paper.top, 1, bold=True)
    paper.top = max(end, paper.write(about, paper.left, paper.top)) + 0.4 * paper.em
    if still.maps:
        draw_maps(paper, still.maps, above_charts=bool(still.plots))
        paper.top += 0.6 * paper.em * bool(still.plots)
    draw_charts(paper, still.plots)
    return paper


def _saved(figure: Figure, format_: str, dpi: float, **options: Any) -> bytes:
    figure.savefig(file := io.BytesIO(), format=format_, dpi=dpi, **options)
    return file.getvalue()


def _pixels(figure: Figure, dpi: float) -> Image.Image:
    return Image.open(io.BytesIO(_saved(figure, "tiff", dpi))).convert("RGB")


def _animated(frames: Sequence[Image.Image]) -> bytes:
    """All frames share one palette, so that what stays the same does not flicker."""
    sample = Image.fromarray(np.vstack([np.asarray(frame)[::3, ::3] for frame in frames]))
    palette = sample.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    # The paper is to be white, not the mean of the colors near it.
    palette.putpalette([255 if level >= 244 else level for level in palette.getpalette() or ()])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    file = io.BytesIO()
    first.save(file, "gif", save_all=True, append_images=rest, duration=times, loop=0)
    return file.getvalue()
