"""The results that a scene's jobs send to the viewer. They are JSON as they stand."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict


class PackedValues(TypedDict):
    packed: Literal["values"]
    data: str


class PackedPositions(TypedDict):
    packed: Literal["positions"]
    data: str
    extent: Sequence[float]
    steps: int


class Map(TypedDict):
    """A value for each cell: a number, a class's position, or a position in ``sets``."""

    extent: Sequence[float]
    shape: Sequence[int]
    values: PackedValues
    sets: NotRequired[Sequence[Sequence[int]]]


class Missing(TypedDict):
    missing: str


class Failure(TypedDict):
    """It takes the place of any payload whose job has failed."""

    error: str


class Points(TypedDict):
    """``codes`` are positions in the scene's marks. Points ``behind`` them are plain gray."""

    positions: PackedPositions
    codes: PackedValues
    leastRadius: float
    behind: NotRequired[PackedPositions]


class Lines(TypedDict):
    lines: Sequence[PackedPositions]


class Curve(TypedDict, total=False):
    """Plotly's data for a trace, or in ``steps`` that for each stop of the slider."""

    x: Sequence[float | None]
    y: Sequence[float | None]
    x0: float
    dx: float
    customdata: Sequence[float | None]
    text: Sequence[str]
    textposition: str
    steps: "Sequence[Curve]"


Curves = Mapping[str, Curve | float]


class Digits(TypedDict):
    """A number as it is written."""

    text: str


class TableCells(TypedDict):
    """With ``points``, choosing a row sets the probe there, unless its point is empty."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    points: NotRequired[Sequence[Sequence[float]]]


class Download(TypedDict):
    name: str
    text: str


class Picture(TypedDict):
    index: int
    caption: str


class Gallery(TypedDict):
    title: str
    pictures: Sequence[Picture]


class Sheet(TypedDict):
    """All of the galleries' pictures in one image, as a grid of squares."""

    url: str
    side: int
    columns: int


class Words(TypedDict, total=False):
    sentences: Sequence[str]
    tone: Literal["calm", "alarm"]
    table: TableCells
    file: Download
    galleries: Sequence[Gallery]
