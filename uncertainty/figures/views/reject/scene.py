"""The scene of the Reject page."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Floats
from uncertainty.data.grid import Grid
from uncertainty.data.pictures import pictures_of
from uncertainty.errors import InputError
from uncertainty.evaluation.conformal.pooled import POOLED, RANDOMIZED
from uncertainty.evaluation.rejection.curves import REGIONS, UNSURE_SHARE
from uncertainty.evaluation.rejection.study import RejectionStudy
from uncertainty.figures.jobs import Given, Job
from uncertainty.figures.scene.layers import set_layer
from uncertainty.figures.scene.packing import pack_points, pack_sets
from uncertainty.figures.scene.payloads import Map, Points, TableCells, Words
from uncertainty.figures.scene.style import class_marks
from uncertainty.figures.scene.types import Axis, Mark, Row, Scene, Steps, Text
from uncertainty.figures.views.candidates import candidates_table
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.reject import charts
from uncertainty.figures.views.reject.charts import LEVELS, OTHER_PARTS, STOPS, parts_at
from uncertainty.figures.views.reject.drift import drift_charts
from uncertainty.figures.views.reject.galleries import galleries_payload, sheet_payload
from uncertainty.figures.views.reject.settings import ALPHA, RejectSettings
from uncertainty.models.base import member_of

MOST_POINTS_SHOWN = 600
LEAST_RADIUS = 1.9  # Pixels: the shapes must be told apart on a phone too.
CELLS = (192, 192)
OUTCOMES = [
    Mark("class in its set", "#ffffff", "circle"),
    Mark("class not in its set", "#e03131", "x"),
    Mark("rejected", "#6b7280", "diamond"),
]
MEANING = "One color: one label. Stripes: one of these. Blank: none of these."
BY_LOT = "The usual set; a point's own is drawn by lot. Stripes: one of these."
AROUND_ROWS = "Around each test row, its set. Stripes: one of these. Blank: none, or no row."
ROW_REACH = 0.025  # As a share of the map.


def map_payload(p_values: Floats, grid: Grid, alpha: float) -> Map:
    return pack_sets(p_values > alpha, grid)


def points_payload(
    study: RejectionStudy, grid: Grid, alpha: float, coordinates: Floats | None = None
) -> Points:
    """An even share of the test points, as right, wrong or rejected."""
    shown = np.arange(len(study.test))
    if len(shown) > MOST_POINTS_SHOWN:
        shown = np.random.default_rng(0).choice(shown, MOST_POINTS_SHOWN, replace=False)
    sets, codes = study.p_values[shown] > alpha, study.test.codes[shown]
    right = (codes >= 0) & sets[np.arange(len(codes)), codes]
    outcomes = np.where(sets.any(axis=1), ~right, 2)
    X = study.test.X if coordinates is None else coordinates[study.test.rows]
    return pack_points(X[shown], outcomes, grid, LEAST_RADIUS)


def alarm_payload(study: RejectionStudy) -> Words:
    sentence = study.shift.verdict
    if study.conformity in POOLED:
        sentence += f" It tests class-wise sets, not {study.conformity.upper()}'s."
    return Words(sentences=[sentence], tone="alarm" if study.shift.alarm else "calm")


def verdict_payload(study: RejectionStudy) -> Words:
    """The alarm tests one level, and the chart shows all: say what the others are worth."""
    shift, excess = study.shift, study.metrics.rejection_rate - study.band
    (sentence,) = alarm_payload(study)["sentences"]
    if study.conformity not in POOLED and not shift.alarm and excess.max() > 0:
        sentence += (
            f" At other levels the curve leaves its band, most at α = "
            f"{study.alphas[excess.argmax()]:.2g}, by {excess.max():.1%} of the points. That is no "
            "test, since chance takes a curve a little above it somewhere. A wide gap hints at "
            "new points that are only mildly unusual."
        )
    return Words(sentences=[sentence], tone="alarm" if shift.alarm else "calm")


def sizes_payload(study: RejectionStudy, level: int) -> Words:
    """What tells the kinds of set apart, in a line."""
    if not study.overall.test_counts[0]:
        return Words(sentences=[])
    size, *sizes = parts_at(study, "set_size", level)[len(study.classes) :]
    regions = zip(sizes, REGIONS, strict=True)
    where = [f"{one:.2f} where the model is {name}" for one, name in regions if np.isfinite(one)]
    whom = "only to all classes together" if study.conformity in POOLED else "to each class"
    sentence = (
        f"Mean set size {size:.2f}: {', '.join(where)}. Coverage of the known classes "
        f"{study.overall.observed[0, level]:.1%}; {1 - study.alphas[level]:.1%} is promised {whom}."
    )
    return Words(sentences=[sentence])


def coverage_table_payload(study: RejectionStudy, level: int) -> Words:
    """Coverage and size in numbers, and the classes that this level cannot reject."""
    alpha, coverages = float(study.alphas[level]), (study.coverage, study.overall, study.regions)
    promised = np.where(np.isnan(parts_at(study, "expected", level)), np.nan, 1 - alpha)
    numbers = {
        "Coverage": (parts_at(study, "observed", level), ".1%"),
        "Promised": (promised, ".1%"),
        "Set size": (parts_at(study, "set_size", level), ".2f"),
        "Test points": (np.concatenate([one.test_counts for one in coverages]), ","),
        "Calibration points": (np.concatenate([one.calibration_counts for one in coverages]), ","),
        "Smallest α": (np.append(study.smallest_alpha, [np.nan] * len(OTHER_PARTS)), ".3g"),
    }
    rows = [
        [str(name), *("–" if np.isnan(v[row]) else format(v[row], f) for v, f in numbers.values())]
        for row, name in enumerate([*study.classes, *OTHER_PARTS])
    ]
    table: TableCells = {"columns": ("Class or region", *numbers), "rows": rows}
    return Words(sentences=study.notes_at(alpha), table=table)


def notes_payload(study: RejectionStudy, more: tuple[str, ...]) -> Words:
    return Words(sentences=[*study.notes, *more])


def choices_payload(study: RejectionStudy) -> Words:
    return candidates_table(member_of(study.model), study.classes)


def nearest_p_values(study: RejectionStudy, coordinates: Floats, grid: Grid) -> Floats:
    """A model of many features has no map, so each test row lends its own to the cells nearby."""
    places, size = coordinates[study.test.rows], np.ptp([grid.x, grid.y], axis=1)
    is_mapped = np.isfinite(places).all(axis=1)
    tree = KDTree(places[is_mapped] / size)
    nearest = tree.query(grid.points / size, distance_upper_bound=ROW_REACH)[1]
    p_values: Floats = np.pad(study.p_values[is_mapped], ((0, 1), (0, 0)))[nearest]
    return p_values.reshape(*grid.shape, -1)


def _studies(settings: RejectSettings) -> list[tuple[Job[RejectionStudy], float]]:
    """The study and the level at each stop."""
    if settings.slider == ALPHA.id:
        study = settings.plan.job
        return [(study, alpha) for alpha in STOPS]
    return [(settings.plan.shifted(amount).job, settings.alpha) for amount in settings.amounts]


def _against_shift(scene: Scene, settings: RejectSettings) -> Scene:
    return replace(
        scene,
        axis=Axis(SHIFT.id, SHIFT.title, SHIFT.title, settings.amounts),
        view=replace(scene.view, stop=settings.shift or 0.0),
        charts=drift_charts(settings),
        subject=f"{scene.subject}, α = {settings.alpha:g}",
    )


def _with_map(scene: Scene, settings: RejectSettings) -> Scene:
    stops = _studies(settings)
    study, grid = settings.plan.shifted(0).job, replace(settings.grid, shape=CELLS)
    coordinates = Given(settings.coordinates) if settings.plane else None
    p_values = Job(RejectionStudy.grid_p_values, study, grid)
    if coordinates:
        p_values = Job(nearest_p_values, study, coordinates, grid)
    meaning = BY_LOT if settings.conformity in RANDOMIZED else MEANING
    sets = Steps(Job(map_payload, p_values, grid, alpha) for _, alpha in stops)
    points = Steps(Job(points_payload, one, grid, alpha, coordinates) for one, alpha in stops)
    return replace(
        scene,
        view=replace(scene.view, maps=["sets"]),
        shape="beside",
        frame=settings.frame,
        marks=OUTCOMES,
        layers={"sets": set_layer("Prediction sets", AROUND_ROWS if coordinates else meaning)},
        overlays={"points": "Test points"},
        rows=[Row({"sets": sets}, {"points": points})],
    )


def _galleries(study: Job[RejectionStudy], dataset_id: str) -> list[Text]:
    if pictures_of(dataset_id) is None:
        return []
    payloads = Steps(Job(galleries_payload, study, dataset_id, alpha) for alpha in STOPS)
    return [Text(payloads, "galleries", sheet=Job(sheet_payload, study, dataset_id))]


def reject_scene(settings: RejectSettings) -> Scene:
    """A map of sets and four curves, at every level of α or every shift. All are of one model."""
    source, plan, plans = settings.whole, settings.plan, settings.plans
    study = plan.job
    marks = zip(source.classes.tolist(), class_marks(source.classes.tolist()), strict=True)
    classes = [mark for label, mark in marks if label != plan.hidden]
    notes = [
        f"Bands are one standard error; dotted curves keep under {charts.FEW_POINTS} points. "
        "A gray bar is the promised coverage, give or take chance."
    ]
    notes.append(
        f"Unsure are the {UNSURE_SHARE:.0%} of the test points with the lowest top probability. "
        "Coverage and set size are of the known classes. The promise is for points without a shift."
    )
    if pooled := plan.conformity in POOLED:
        notes.append(
            f"{plan.conformity.upper()}'s promise, and the band for no shift, hold only while the "
            "classes keep their shares. An empty set does not mean that a point is unfamiliar."
        )
    if any(
        one.arguments["conformity"] == "combined" and not one.model.estimator.has_density
        for one in plans
    ):
        notes.append("A model without a density joins its probabilities with nearest neighbors.")
    dataset_id = settings.scenario.id
    if dataset_id == "fashion-mnist" and plan.hidden is not None:
        notes.append("The network that made these features has itself seen the hidden class.")
    metric = settings.metric, settings.beta, settings.along
    scene = Scene(
        Axis(ALPHA.id, "Allowed misses", "α", STOPS),
        settings.view_state(settings.alpha),
        classes=classes,
        charts=[
            charts.metric_chart([p.job for p in plans], [p.model.title for p in plans], *metric),
            charts.rules_chart(study),
            charts.shift_chart(study, pooled=pooled),
            charts.coverage_chart(study, [mark.name for mark in classes]),
        ],
        shape="charts",
        source=source.title,
        subject=plan.model.title,
    )
    stops, verdict = _studies(settings), Text(Job(verdict_payload, study), "verdict", leads=True)
    levels = [(one, LEVELS[STOPS.index(alpha)]) for one, alpha in stops]
    if settings.slider == SHIFT.id:
        scene, notes = _against_shift(scene, settings), notes[1:]
        verdict = replace(verdict, payloads=Steps(Job(alarm_payload, one) for one, _ in stops))
    elif settings.shift:
        scene = replace(scene, subject=f"{scene.subject}, shift {settings.shift:g}")
        notes.append(f"The test points are shifted by {settings.shift:g}.")
    try:
        scene = _with_map(scene, settings)
        if settings.plane:
            notes.append(
                f"The map and all else are of one model, on all {len(source.feature_names)} "
                "features. The plane only says where each test row is drawn."
            )
    except InputError as no_map:
        notes.append(str(no_map))
    texts = [
        verdict,
        *_galleries(study, dataset_id),
        Text(Steps(Job(coverage_table_payload, *one) for one in levels), "coverage"),
        Text(Job(notes_payload, study, tuple(notes)), "notes"),
        Text(Steps(Job(sizes_payload, *one) for one in levels), "sizes", leads=True),
    ]
    if plan.model.is_automatic(source):
        texts.append(Text(Job(choices_payload, study), title="Automatic choice", folded=True))
    return replace(scene, texts=texts)
