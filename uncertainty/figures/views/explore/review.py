"""The rows of a table that a person should review, as a list to go through."""

from dataclasses import replace

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats
from uncertainty.data.csv_text import as_csv
from uncertainty.data.grid import Grid
from uncertainty.data.names import shortened
from uncertainty.figures.jobs import Given, Job
from uncertainty.figures.scene.payloads import Words
from uncertainty.figures.scene.types import Scene, Steps, Text
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.settings import DEEPEST_ZOOM, is_near
from uncertainty.figures.views.sweep.results import HeldOutMetrics

ID = "review"
TITLES = ("Label", "Predicted", "Total entropy", "Why")
WITHOUT_TARGET, MOST_SHOWN = 100, 2000


def _id_table(names: list[str], *columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(zip(*columns, strict=True), columns=names)


def _probe_at(point: Floats, window: Grid) -> list[float]:
    """As few digits as the deepest zoom can show. A wild outlier is out of the probe's reach."""
    digits = np.ceil(-np.log10(DEEPEST_ZOOM * np.ptp([window.x, window.y], axis=1)))
    place = [round(value, int(n)) for value, n in zip(point.tolist(), digits, strict=True)]
    return place if is_near(tuple(place), window) else []


def n_marked(doubt: Floats, correct: Bools, target: float) -> int:
    """The fewest of the first rows without which the rest reach ``target``. Ties go together."""
    accuracy = np.cumsum(correct[::-1])[::-1] / np.arange(len(correct), 0, -1)
    is_enough = (accuracy >= target - 1e-12) & np.append(True, np.diff(doubt) < 0)
    return int(is_enough.argmax()) if is_enough.any() else len(correct)


def _opening(rows: pd.DataFrame, target: float | None) -> tuple[int, str]:
    """How many of the rows are listed, and a sentence on that."""
    correct, total = rows["correct"].to_numpy(bool), f"{len(rows):,} held-out rows"
    sentence = f"The model is right for {correct.mean():.1%} of {total}. "
    if target is None:
        count = min(len(rows), WITHOUT_TARGET)
        hint = "Set a target accuracy to list all the rows that it takes."
        return count, f"{sentence}These are the {count:,} most uncertain. {hint}"
    count, goal = n_marked(rows.iloc[:, 3].to_numpy(), correct, target), f"{100 * target:g}%"
    if count == len(rows):
        return count, f"{sentence}Not even the surest reach {goal}, so all are listed."
    if not count:
        return count, f"{sentence}So none needs a review for {goal}."
    rest = f"the other {len(rows) - count:,} are {correct[count:].mean():.1%} right"
    return count, f"{sentence}For {goal}, review these {count:,}: {rest}."


def list_payload(
    metrics: HeldOutMetrics,
    ids: pd.DataFrame | None,
    points: Floats,
    window: Grid,
    target: float | None,
) -> Words:
    """Without ``ids`` the rows go by their rank, since even a row's number may be its id."""
    assert metrics.rows is not None
    count, sentence = _opening(metrics.rows, target)
    if not count:
        return Words(sentences=[sentence])
    table = metrics.rows.drop(columns="correct").iloc[:count]
    ranks = pd.DataFrame({"rank": map(str, range(1, count + 1))}, table.index)
    ids, shown = ranks if ids is None else ids.iloc[table.index], table.iloc[:MOST_SHOWN]
    cells = [
        [*map(shortened, names), str(label), str(predicted), f"{bits:.2f} bits", why]
        for names, (label, predicted, bits, why) in zip(
            ids.to_numpy().tolist(), shown.itertuples(index=False), strict=False
        )
    ]
    sentence += " Each is judged by members that did not train on it. Choose one to set the probe."
    sentence += f" The first {MOST_SHOWN:,} are shown, and the file has all." * (count > MOST_SHOWN)
    return Words(
        sentences=[sentence],
        table={
            "columns": [*map(shortened, map(str, ids)), *TITLES],
            "rows": cells,
            "points": [_probe_at(point, window) for point in points[shown.index]],
        },
        file={"name": "rows-to-review.csv", "text": as_csv(pd.concat([ids, table], axis=1))},
    )


def review_list(settings: ExploreSettings) -> Text:
    """It is of the whole table, whatever the training size on the slider."""
    table, points = settings.whole_table, settings.coordinates
    assert table
    # The ids come from the chosen table: those that differ in nothing else share their ensembles.
    index, mapped = table.index, np.flatnonzero(np.isfinite(points).all(axis=1))
    if settings.judge == "plane":
        index, points = index[mapped], points[mapped]
    names = ["index" if name is None else str(name) for name in index.names]
    levels = (list(map(str, index.get_level_values(k).tolist())) for k in range(index.nlevels))
    rest = Job(_id_table, names, *levels), Given(points), settings.window, settings.target_accuracy
    sweep = settings.sweep.at_size(settings.sizes[-1])
    payloads = Steps(Job(list_payload, sweep.metrics(at), *rest) for at in sweep.stops)
    return Text(payloads, ID, "Rows to review", leads=bool(settings.target_accuracy))


def without_ids(scene: Scene) -> Scene:
    """The same scene, in which no job gets the table's ids. Only this list has them."""

    def nameless(text: Text) -> Text:
        assert isinstance(text.payloads, Steps)
        calls = (job.arguments for job in text.payloads)
        jobs = (Job(list_payload, metrics, None, *rest) for metrics, _, *rest in calls)
        return replace(text, payloads=Steps(jobs))

    return replace(scene, texts=[nameless(one) if one.id == ID else one for one in scene.texts])
