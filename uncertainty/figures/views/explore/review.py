"""A table's most uncertain held-out rows, as a list to go through."""

from dataclasses import replace

import numpy as np
import pandas as pd

from uncertainty.arrays import Floats, Ints
from uncertainty.data import Dataset, Source
from uncertainty.data.csv_text import as_csv
from uncertainty.data.grid import Grid
from uncertainty.data.names import shortened
from uncertainty.data.table_cache import kept_with_table
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.payloads import Words
from uncertainty.figures.scene.types import Scene, Steps, Text
from uncertainty.figures.views.settings import DEEPEST_ZOOM, is_near
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import HeldOutMetrics

ID = "review"
TITLES = ("Label", "Predicted", "Total entropy", "Why")


@kept_with_table(1)
def _test_rows(plane: Source) -> Ints:
    rows = plane.test_rows().rows
    assert rows is not None
    return rows


def _id_table(names: list[str], *columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(zip(*columns, strict=True), columns=names)


def _probe_at(point: Floats, window: Grid) -> list[float]:
    """As few digits as the deepest zoom can show. A wild outlier is out of the probe's reach."""
    digits = np.ceil(-np.log10(DEEPEST_ZOOM * np.ptp([window.x, window.y], axis=1)))
    place = [round(value, int(n)) for value, n in zip(point.tolist(), digits, strict=True)]
    return place if is_near(tuple(place), window) else []


def list_payload(metrics: HeldOutMetrics, ids: pd.DataFrame | None, window: Grid, n: int) -> Words:
    """Without ``ids`` the rows go by their rank, since even a row's number may be its id."""
    rows = metrics.rows
    assert rows
    table = rows.table
    ranks = pd.DataFrame({"rank": map(str, range(1, len(table) + 1))}, table.index)
    ids = ranks if ids is None else ids.iloc[table.index]
    cells = [
        [*map(shortened, names), str(label), str(predicted), f"{bits:.2f} bits", why]
        for names, (label, predicted, bits, why) in zip(
            ids.to_numpy().tolist(), table.itertuples(index=False), strict=True
        )
    ]
    sentence = (
        f"The first {len(table):,} of {rows.n_held_out:,} at N = {n:,}, each judged by the members "
        "that did not train on it. Choose one to set the probe, which asks all members."
    )
    points = [_probe_at(point, window) for point in rows.points]
    return Words(
        sentences=[sentence],
        table={
            "columns": [*map(shortened, map(str, ids)), *TITLES],
            "rows": cells,
            "points": points,
        },
        file={"name": f"uncertain-rows-{n}.csv", "text": as_csv(pd.concat([ids, table], axis=1))},
    )


def review_list(sweep: Sweep, whole: Dataset, window: Grid) -> Text:
    """The ids come from ``whole``: tables that differ in nothing else share their ensembles."""
    index = whole.index[_test_rows(sweep.recipe.source)]
    names = ["index" if name is None else str(name) for name in index.names]
    levels = (list(map(str, index.get_level_values(k).tolist())) for k in range(index.nlevels))
    ids = Job(_id_table, names, *levels)
    payloads = Steps(
        Job(list_payload, sweep.metrics(at), ids, window, stop.n)
        for at, stop in sweep.stops.items()
    )
    return Text(payloads, ID, "The most uncertain held-out rows")


def without_ids(scene: Scene) -> Scene:
    """The same scene, in which no job gets the table's ids. Only this list has them."""

    def nameless(text: Text) -> Text:
        assert isinstance(text.payloads, Steps)
        calls = (job.arguments for job in text.payloads)
        jobs = (Job(list_payload, metrics, None, *rest) for metrics, _, *rest in calls)
        return replace(text, payloads=Steps(jobs))

    return replace(scene, texts=[nameless(one) if one.id == ID else one for one in scene.texts])
