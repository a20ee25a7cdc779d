"""The scene about labeling: where four rules spend their labels, and what those buy."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from uncertainty.data.grid import Grid
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import set_layer
from uncertainty.figures.scene.packing import extent_of, pack_points, pack_sets
from uncertainty.figures.scene.payloads import Map, Points
from uncertainty.figures.scene.style import ROW_COLORS, class_marks, line, titled
from uncertainty.figures.scene.types import (
    Axis,
    Chart,
    Frame,
    Mark,
    Row,
    Scene,
    Series,
    Steps,
    ViewState,
)
from uncertainty.figures.settings.page import PageSettings, parameter
from uncertainty.figures.views.labeling import runs
from uncertainty.figures.views.labeling.runs import COUNTS, RANDOM, RUNS, Runs
from uncertainty.figures.views.settings import HIDDEN
from uncertainty.figures.views.sweep.jobs import SEED
from uncertainty.models.catalog import SLOTS
from uncertainty.settings import Count, Switch

WINDOW = Grid((-4, 4), (-3.7, 4.3), (192, 192))
OUTLINE_SPREADS = 2.5  # How far the map draws the moons and the cloud from their middles.
LEAST_RADIUS = 2.5

RULES = {
    RANDOM: "At random",
    "expected_entropy": "Most aleatoric doubt",
    "jsd": "Most disagreement",
    "total_entropy": "Most total doubt",
}
LABELS = Count("labels", "Labels", "How many points are labeled.", COUNTS[0], COUNTS[0], COUNTS[-1])
CLOUD = Switch("cloud", "Cloud of coin flips", "Points whose labels are pure chance.", True)


@dataclass(frozen=True)
class LabelingSettings(PageSettings):
    """What the pool holds, and how many of its points are labeled."""

    cloud: bool = parameter(CLOUD)
    labels: int = parameter(LABELS.on_slider(COUNTS))
    seed: int = parameter(SEED)
    hidden: tuple[str, ...] = parameter(HIDDEN, scope="page")

    def runs_of(self, rule: str) -> Job[Runs]:
        return Job(runs.label_by, rule, self.cloud, self.seed)


def pool_payload(has_cloud: bool) -> Map:
    """The labels that can be had at each place: a moon's own, or either in the cloud."""
    points, groups = WINDOW.points, runs.moons().groups
    away = np.stack([cdist(points, one.density.means).min(axis=1) for one in groups], axis=1)
    moons = (away < OUTLINE_SPREADS * runs.SPREAD) & (away <= away[:, ::-1])
    cloud = cdist(points, [runs.CLOUD_CENTER]) < OUTLINE_SPREADS * runs.CLOUD_SPREAD
    return pack_sets(moons | (cloud & has_cloud), WINDOW)


def points_payload(done: Runs, count: int) -> Points:
    return pack_points(done.labeled.X[0, :count], np.zeros(count), WINDOW, LEAST_RADIUS)


def labeling_scene(settings: LabelingSettings) -> Scene:
    """A map of the first run for each rule, and curves that average all runs."""
    rows, means = [], []
    for (rule, title), color in zip(RULES.items(), ROW_COLORS, strict=True):
        done = settings.runs_of(rule)
        points = Steps(Job(points_payload, done, count) for count in COUNTS)
        pool = Job(pool_payload, settings.cloud)
        rows.append(Row({"pool": pool}, {"points": points}, title=title, color=color))
        payloads = Steps(Job(Runs.means, done, count) for count in COUNTS)
        means.append((line(title, color, markers=True), payloads))

    def chart(pick: str, title: str, y: str, **more: object) -> Chart:
        series = [
            Series(style, payloads, pick, across=True, id=slot.name)
            for (style, payloads), slot in zip(means, SLOTS, strict=True)
        ]
        axes = titled(LABELS.title), titled(y, tickformat=".0%", **more)
        return Chart(pick, f"{title}, mean of {RUNS} runs", series, *axes, cursor=True)

    return Scene(
        Axis(LABELS.id, LABELS.title, LABELS.title, COUNTS),
        ViewState(settings.labels, settings.hidden, maps=["pool"], show=["points"]),
        frame=Frame(extent_of(WINDOW), ["", ""], 1),
        classes=class_marks(["Moon A", "Moon B"]),
        marks=[Mark("Labeled", "#ffffff", "circle")],
        layers={"pool": set_layer("Stripes: coin flips" if settings.cloud else "No cloud", "")},
        overlays={"points": "Labeled points"},
        rows=rows,
        charts=[
            chart("wasted", "Labels wasted on coin flips", "Share wasted", range=[-0.02, 0.75]),
            chart("accuracy", "Accuracy on the moons", "Accuracy"),
        ],
    )
