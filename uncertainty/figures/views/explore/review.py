"""The rows of a table that a person should review, and those whose labels look wrong."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats
from uncertainty.data.csv_text import as_csv
from uncertainty.data.grid import Grid
from uncertainty.data.names import shortened
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.label_issues import SUPPORT, every_verdict, most_suspect_first
from uncertainty.figures.jobs import Given, Job
from uncertainty.figures.scene.payloads import Words
from uncertainty.figures.scene.types import Scene, Steps, Text
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.settings import DEEPEST_ZOOM, is_near
from uncertainty.figures.views.sweep.results import HeldOutMetrics

ID, ISSUES_ID = "review", "labels"
ISSUE_TITLES = ("Label", "Predicted", "Suspicion")
STRONG_SUSPICION = 0.9
TITLES = ("Label", "Predicted", "Total entropy", "Why")
FEWEST_KEPT = 20  # A handful of rows reach any target by luck.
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
    is_enough[len(correct) + 1 - min(FEWEST_KEPT, len(correct) // 5) :] = False
    return int(is_enough.argmax()) if is_enough.any() else len(correct)


def _opening(rows: pd.DataFrame, target: float | None, choice: str) -> tuple[int, str]:
    """How many of the rows are listed, and a sentence on that."""
    correct, total = rows["correct"].to_numpy(bool), f"{len(rows):,} held-out rows"
    sentence = (
        f"The model{f' ({choice})' * bool(choice)} is right for {correct.mean():.1%} of {total}. "
    )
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
    by_class = rows.iloc[count:].groupby("label")["correct"].mean()
    if (worst := by_class.min()) < target:
        rest += f", though only {worst:.0%} of those labeled {shortened(str(by_class.idxmin()))}"
    caveat = "For new rows that is an estimate, not a promise."
    return count, f"{sentence}For {goal}, review these {count:,}: {rest}. {caveat}"


def list_payload(
    metrics: HeldOutMetrics,
    ids: pd.DataFrame | None,
    points: Floats,
    window: Grid,
    target: float | None,
) -> Words:
    """Without ``ids`` the rows go by their rank, since even a row's number may be its id."""
    assert metrics.rows is not None
    count, sentence = _opening(metrics.rows, target, metrics.choice)
    if not count:
        return Words(sentences=[sentence])
    table = metrics.rows.drop(columns=["correct", SUPPORT]).iloc[:count]
    cells = [
        [str(label), str(predicted), f"{bits:.2f} bits", why]
        for label, predicted, bits, why in table.iloc[:MOST_SHOWN].itertuples(index=False)
    ]
    listing = _listing(table, TITLES, cells, ids, points, window, "rows-to-review.csv")
    return listing | {"sentences": [sentence + _how_to_use(len(cells), count)]}


def _how_to_use(n_shown: int, count: int) -> str:
    more = f" The first {n_shown:,} are shown, and the file has all." * (count > n_shown)
    probe = "Choose one to set the probe, which reads the maps' model."
    return f" Each is judged by members that did not train on it. {probe}{more}"


def _listing(
    table: pd.DataFrame,
    titles: Sequence[str],
    cells: list[list[str]],
    ids: pd.DataFrame | None,
    points: Floats,
    window: Grid,
    file: str,
) -> Words:
    """The first rows of ``table`` have ``cells`` to show, and the file has all."""
    ranks = pd.DataFrame({"rank": map(str, range(1, len(table) + 1))}, table.index)
    ids = ranks if ids is None else ids.iloc[table.index]
    named = zip(ids.iloc[: len(cells)].to_numpy().tolist(), cells, strict=True)
    return Words(
        table={
            "columns": [*map(shortened, map(str, ids)), *titles],
            "rows": [[*map(shortened, names), *own] for names, own in named],
            "points": [_probe_at(point, window) for point in points[table.index[: len(cells)]]],
        },
        file={"name": file, "text": as_csv(pd.concat([ids, table], axis=1))},
    )


def suspect_rows(ensemble: Ensemble, metrics: HeldOutMetrics, most: int) -> pd.DataFrame:
    """`HeldOut.label_issues` by place in the table, without asking about held-out rows again."""
    assert metrics.rows is not None
    return most_suspect_first(every_verdict(ensemble, metrics.rows, most))


def n_mislabeled(issues: pd.DataFrame) -> int:
    is_strong = issues["suspicion"] > STRONG_SUSPICION
    return int((is_strong & (issues["label"] != issues["predicted"])).sum())


def issues_found(issues: pd.DataFrame) -> str:
    judged, count = issues.dropna(subset="suspicion"), n_mislabeled(issues)
    sentence = (
        f"{f'{count:,}' if count else 'None'} of {len(judged):,} rows look{'s' * (count < 2)} "
        "mislabeled, in that the model predicts another class and gives the label less than "
        f"{1 - STRONG_SUSPICION:.0%}."
    )
    if rest := len(issues) - len(judged):
        sentence += (
            f" Another {rest:,} cannot be checked: their class is too rare to do without them."
        )
    return sentence


def issue_cells(issues: pd.DataFrame) -> list[list[str]]:
    return [
        [shortened(str(label)), shortened(str(predicted)), f"{suspicion:.3f}"]
        for label, predicted, suspicion in issues.itertuples(index=False)
    ]


def issues_payload(
    issues: pd.DataFrame, ids: pd.DataFrame | None, points: Floats, window: Grid
) -> Words:
    """It holds only the most suspect rows, since a page that is sent on should not hold all."""
    sentence, judged = issues_found(issues), issues.dropna(subset="suspicion")
    n_strong = int((judged["suspicion"] > STRONG_SUSPICION).sum())
    if (table := judged.iloc[: max(WITHOUT_TARGET, n_strong)]).empty:
        return Words(sentences=[sentence])
    cells = issue_cells(table.iloc[:MOST_SHOWN])
    sentence += f" These are the {len(table):,} most suspect, by 1 − the label's probability."
    listing = _listing(table, ISSUE_TITLES, cells, ids, points, window, "suspect-labels.csv")
    return listing | {"sentences": [sentence + _how_to_use(len(cells), len(table))]}


def row_lists(settings: ExploreSettings) -> list[Text]:
    """They are of the whole table, whatever the training size on the slider."""
    table, points = settings.whole_table, settings.coordinates
    assert table
    # The ids come from the chosen table: those that differ in nothing else share their ensembles.
    index, mapped = table.index, np.flatnonzero(np.isfinite(points).all(axis=1))
    if settings.judge == "plane":
        index, points = index[mapped], points[mapped]
    names = ["index" if name is None else str(name) for name in index.names]
    levels = (list(map(str, index.get_level_values(k).tolist())) for k in range(index.nlevels))
    rest, target = (
        (Job(_id_table, names, *levels), Given(points), settings.window),
        settings.target_accuracy,
    )
    sweep = settings.sweep.at_size(settings.sizes[-1])
    review = Steps(Job(list_payload, sweep.metrics(at), *rest, target) for at in sweep.stops)
    suspects = (
        Job(suspect_rows, sweep.judges[at], sweep.metrics(at), sweep.n_held_out(at))
        for at in sweep.stops
    )
    issues = Steps(Job(issues_payload, rows, *rest) for rows in suspects)
    return [
        Text(review, ID, "Rows to review", leads=bool(target)),
        Text(issues, ISSUES_ID, "Labels that may be wrong", folded=True),
    ]


def without_ids(scene: Scene) -> Scene:
    """The same scene, in which no job gets the table's ids. Only these lists have them."""

    def nameless(text: Text) -> Text:
        assert isinstance(text.payloads, Steps)
        jobs = (
            Job(job.function, job.arguments[0], None, *job.arguments[2:]) for job in text.payloads
        )
        return replace(text, payloads=Steps(jobs))

    texts = [nameless(one) if one.id in (ID, ISSUES_ID) else one for one in scene.texts]
    return replace(scene, texts=texts)
