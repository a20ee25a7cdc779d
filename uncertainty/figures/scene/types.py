"""What the viewer shows. `make lint` holds its JavaScript to these same types.

Whatever takes time to compute stands in a scene as a job, whose result is one of `payloads.py`.
The browser gets the scene with each job's key in its place, and the payloads as they are ready.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.payloads import (
    Curves,
    Digits,
    Lines,
    Map,
    Missing,
    Points,
    Sheet,
    Words,
)

Payload = TypeVar("Payload", covariant=True)
Plotly = dict[str, Any]  # A trace's style, an axis or a layout, in Plotly's own terms.


class Steps(tuple[Job[Payload], ...]):
    """A job for each stop of the slider."""


Lazy = Job[Payload] | Steps[Payload]


@dataclass(frozen=True)
class Axis:
    """The slider. ``id`` is its name in a link."""

    id: str
    label: str
    symbol: str
    values: Sequence[float]


@dataclass(frozen=True)
class ViewState:
    """What the user can change in the viewer: the slider's ``stop``, and parameters of the link."""

    stop: float
    hidden: Sequence[str] = ()
    maps: Sequence[str] = ()
    show: Sequence[str] = ()
    probe: Sequence[float] = ()
    zoom: Sequence[float] = ()
    regions: Sequence[float] = ()
    member: int = 1
    only: int = 0
    present: bool = False


@dataclass(frozen=True)
class Frame:
    """The maps' window and axis titles, and the least share of it that a zoom may show.

    ``caption`` says what the axes mean.
    """

    extent: Sequence[float]
    titles: Sequence[str]
    deepest: float
    caption: str = ""


@dataclass(frozen=True)
class Mark:
    """How a class, or another kind of point, is named and drawn."""

    name: str
    color: str
    shape: str


@dataclass(frozen=True)
class ColorBar:
    """The fields of a measure's `Scale`, evenly spaced colors, and ticks at places from 0 to 1."""

    low: float
    high: float
    warp: str
    decades: int
    colors: Sequence[str]
    positions: Sequence[float]
    labels: Sequence[str]


@dataclass(frozen=True)
class Layer:
    """Something that a map can show: a number with its ``bar``, a class, or a set of classes.

    A ``plain`` name comes before the ``title``.
    """

    type: Literal["scalar", "class", "set"]
    title: str
    meaning: str
    group: str
    unit: str = ""
    bar: ColorBar | None = None
    plain: str = ""


@dataclass(frozen=True)
class Row:
    """One model's maps by layer, what is drawn over them, and each layer's value at the probe."""

    fields: Mapping[str, Lazy[Map | Missing]]
    overlays: Mapping[str, Lazy[Points | Lines]]
    readout: Steps[Mapping[str, float]] | None = None
    title: str = ""
    color: str = "transparent"


@dataclass(frozen=True)
class Series:
    """A trace with the data that its payloads hold under ``pick``.

    With a payload per stop it follows the slider, or, ``across``, gets one point from each stop.
    Links and lessons find it by ``id``, which is its `subject` unless given. The traces of a chart
    that share an id are one curve, and hide together.
    """

    style: Plotly
    payloads: Lazy[Curves]
    pick: str
    across: bool = False
    id: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or self.subject)

    @property
    def subject(self) -> str:
        """The measure or rule in ``pick``, as in "curve:jsd" or "density:band"."""
        return self.pick.removeprefix("curve:").partition(":")[0]


@dataclass(frozen=True)
class Chart:
    """A ``steady`` one keeps its range over like stops. A ``cursor`` marks the slider's place.

    Those that ``lead`` get a line of their own. One with a ``reading`` takes a probe along x, and
    shows the text that the payloads of its first series have there under that name.
    """

    id: str
    title: str
    series: Sequence[Series]
    x: Plotly
    y: Plotly
    _: KW_ONLY
    width: float = 1
    least_height: int = 0  # In pixels.
    legend: Literal["above", "side"] = "above"
    steady: bool = False
    cursor: bool = False
    leads: bool = False
    reading: str = ""
    layout: Plotly = field(default_factory=dict)


@dataclass(frozen=True)
class CardColumn:
    """The number under ``pick``. A "fall" is the share lost from a row's ``first`` to ``last``.

    If neither lower nor higher is better, ``lower_is_better`` is None. ``apart`` names the payloads
    of a draw's own ``apart`` that hold the number.
    """

    pick: str
    title: str
    meaning: str
    format: Literal["percent", "decimal", "fall"] = "decimal"
    digits: int = 2
    lower_is_better: bool | None = False
    apart: str = ""


@dataclass(frozen=True)
class CardDraw:
    """One seed's numbers at each stop, and those that it has there at the least and greatest N.

    ``PICK@0``, ``PICK@1``, … are a number on each of some parts of the held-out points.
    Numbers that may be slow or fail are ``apart``, so that the others do not depend on them.
    """

    values: Steps[Mapping[str, float]]
    first: Steps[Mapping[str, float]]
    last: Steps[Mapping[str, float]]
    apart: Mapping[str, Steps[Mapping[str, float]]]


@dataclass(frozen=True)
class CardRow:
    title: str
    color: str
    draws: Sequence[CardDraw]


@dataclass(frozen=True)
class Card:
    """A table that the viewer puts together, since no one worker has the fits of all its cells.

    A number is bold if it leads every other by ``critical_ratio`` standard errors of the lead.
    """

    columns: Sequence[CardColumn]
    rows: Sequence[CardRow]
    caption: str
    critical_ratio: float | None = None


@dataclass(frozen=True)
class Text:
    """Sentences, a table or galleries, or else a ``card``. One that ``leads`` is above the maps."""

    payloads: Lazy[Words] | None
    id: str = ""
    title: str = ""
    folded: bool = False
    leads: bool = False
    sheet: Job[Sheet] | None = None
    card: Card | None = None


@dataclass(frozen=True)
class Readout:
    """A number in large type above the figure. ``color`` is that of the row that it is about."""

    label: str
    values: Steps[Digits]
    color: str = ""


@dataclass(frozen=True)
class Brush:
    """The tool that collects points in a region. ``hint`` says how, or why not."""

    allowed: bool
    hint: str


@dataclass(frozen=True)
class Scene:
    """One figure at every stop of its slider. It has a ``frame`` if it has maps.

    ``shape`` puts the charts below the maps, beside them in the ratio ``split``, or on their own.
    ``members`` is how many the user can step through, and a saved figure is titled with
    ``source`` and ``subject``. A ``hint`` asks for a probe, and ``prediction`` is shown with it.
    """

    axis: Axis
    view: ViewState
    _: KW_ONLY
    frame: Frame | None = None
    classes: Sequence[Mark] = ()
    marks: Sequence[Mark] = ()
    layers: Mapping[str, Layer] = field(default_factory=dict)
    overlays: Mapping[str, str] = field(default_factory=dict)
    rows: Sequence[Row] = ()
    charts: Sequence[Chart] = ()
    texts: Sequence[Text] = ()
    readouts: Sequence[Readout] = ()
    shape: Literal["rows", "beside", "charts"] = "rows"
    split: Sequence[int] = (2, 3)
    members: int = 0
    brush: Brush | None = None
    hint: str = ""
    prediction: Steps[Map | Missing] | None = None
    source: str = ""
    subject: str = ""

    @cached_property
    def stages(self) -> list[list[Job[object]]]:
        """Every job once, as the eye needs them: the shown maps, the other stops' maps, the rest.

        Training points and the prediction cost next to nothing, so they come with their maps.
        """
        maps: list[Any] = [
            one for row in self.rows for one in (*row.fields.values(), row.overlays.get("points"))
        ]
        maps += [self.prediction] if self.hint else []
        on_maps: list[Any] = [
            one for row in self.rows for one in (*row.overlays.values(), row.readout)
        ]
        rest: list[Any] = [one.payloads for chart in self.charts for one in chart.series]
        rest += [one for text in self.texts for one in (text.payloads, text.sheet)]
        cards = [row for text in self.texts if text.card for row in text.card.rows]
        rest += [row.draws[0].values for row in cards]
        shown, last = self.axis.values.index(self.view.stop), len(self.axis.values) - 1
        # The last stop tends to take longest, and begun last it would leave the other cores idle.
        stops = sorted(range(last + 1), key=lambda i: (i != shown, i != last, abs(i - shown)))
        numbers = [one.values for one in self.readouts]
        first = (maps + on_maps or rest) + numbers
        wanted = (first, [shown]), (maps, stops), (on_maps + numbers + rest, stops)
        seen: dict[str, Job[object]] = {}
        stages = []
        for lazy, places in wanted:
            before = len(seen)
            jobs = (
                one[i] if isinstance(one, Steps) else one for i in places for one in lazy if one
            )
            seen |= {job.key: job for job in jobs}
            stages.append(list(seen.values())[before:])
        # A card's ends and other draws need fits that nothing else does, so nothing waits for them.
        draws = [draw for row in cards for draw in row.draws]
        late = [one for d in draws for one in (d.values, *d.apart.values(), d.first, d.last)]
        ends = {one[i].key: one[i] for i in stops for one in late}
        stages[-1] += [job for key, job in ends.items() if key not in seen]
        return stages

    @cached_property
    def jobs(self) -> list[Job[object]]:
        return [job for stage in self.stages for job in stage]


def as_json(value: Any) -> Any:
    """A scene, or anything that holds one, as plain data with each job's key in its place."""
    if value is None or isinstance(value, (str, float, int)):
        return value
    if isinstance(value, Job):
        return value.key
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    names = value if isinstance(value, dict) else value.__dataclass_fields__
    held = value if isinstance(value, dict) else vars(value)
    return {name: as_json(held[name]) for name in names}
