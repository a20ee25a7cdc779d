import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.support import assert_close, opened
from tests.tables import blobs, read
from uncertainty import Dataset, read_table
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.explore.review import _opening, n_marked
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.explore.target import cost_payload, target_payload
from uncertainty.figures.views.registry import VIEWS
from uncertainty.figures.views.reject.scene import nearest_p_values
from uncertainty.figures.views.reject.settings import RejectSettings
from uncertainty.figures.views.sweep.results import HeldOutMetrics

QUICK = {"estimator": "gaussian", "members": 5, "n": 150, "judge": "all"}


def table_file(prefix="=N", n=150):
    codes = np.arange(n) % 3
    X = (np.random.default_rng(0).normal(size=(n, 3)) + codes[:, None]).round(3)
    table = pd.DataFrame(X, columns=list("uvw")).assign(kind=np.array(["a", "<b>", "c"])[codes])
    return table.assign(id=[f"{prefix}{k}" for k in range(n)]).to_csv(index=False).encode()


def listed(settings, run):
    (text,) = (one for one in explore_scene(settings).texts if one.id == "review")
    return run(text.payloads[settings.sizes.index(settings.n)])


@pytest.mark.parametrize(
    ("header", "ids", "index"),
    [
        ("id", ["007", "x", "9", "10"], {"id": ["007", "9", "10"]}),
        ("id", ["7", "8", "7", "9"], {"id": ["7", "7", "9"], "row": [2, 4, 5]}),
        ("id", ["7", "8", "", "9"], {"id": ["7", "", "9"], "row": [2, 4, 5]}),
        ("remark", ["p", "q", "r", "s"], {"row": [2, 4, 5]}),
    ],
)
def test_a_files_rows_keep_their_ids_or_numbers(header, ids, index):
    rows = map(",".join, zip(ids, ["0.5,a", "1.0,", "1.5,b", "2.5,b"], strict=True))
    table = read_table("\n".join([f"{header},u,class", *rows]).encode())
    assert table.index.to_frame().to_dict("list") == index


def test_the_list_holds_the_most_uncertain_rows_under_their_ids():
    table, run = read_table(table_file()), Runner()
    settings = opened(ExploreSettings, QUICK | {"plane": "pca"}, table)
    payload, held = listed(settings, run), run(settings.sweep.judges[150]).held_out()
    assert held.left_out > 0
    expected = held.to_frame().sort_values("total_entropy", ascending=False)[:100]
    ids, labels, predicted, _, why = map(list, zip(*payload["table"]["rows"], strict=True))
    assert ids == expected.index.tolist()
    assert labels == [["a", "<b>", "c"][int(id_[2:]) % 3] for id_ in ids]
    assert predicted == expected["predicted"].tolist()
    for reason, answer in zip(why, predicted, strict=True):
        assert reason.startswith("unlike") or f"between {answer} (" in reason
    assert_close(payload["table"]["points"], settings.source.X[table.index.get_indexer(ids)], 1e-5)

    saved = pd.read_csv(io.StringIO(payload["file"]["text"]))
    assert list(saved) == ["id", "label", "predicted", "total_entropy", "why"]
    assert saved["id"].tolist() == [f"'{id_}" for id_ in ids]
    assert_close(saved["total_entropy"], expected["total_entropy"], 1e-12)


@pytest.mark.parametrize("judge", ["auto", "all", "plane"])
def test_the_list_holds_every_row_that_the_target_marks(judge):
    frame = blobs(2400, gap=1.5).assign(c=lambda one: one["b"][::-1].to_numpy())
    frame.loc[:99, "b"] = np.nan
    link = {
        "estimator": "gaussian",
        "members": 12,
        "target": 0.9,
        "x": "b",
        "y": "c",
        "judge": judge,
    }
    settings, run = opened(ExploreSettings, link, read(frame)), Runner()
    assert settings.n == 2400
    payload = listed(settings, run)
    marked = pd.read_csv(io.StringIO(payload["file"]["text"])).set_index("row")
    assert marked["label"].tolist() == frame["label"][marked.index - 2].tolist()
    held = run(settings.sweep.judges[2400]).held_out(n_rows=None).to_frame()
    rest = held.drop(marked.index)["correct"]
    if judge == "plane":  # These two columns say nothing.
        assert len(marked) > 2100
    else:
        assert 500 < len(marked) == len(payload["table"]["rows"]) < 1500
        assert rest.mean() >= 0.9 > pd.concat([rest, held["correct"][marked.index[-1:]]]).mean()


@pytest.mark.parametrize("view", ["explore", "compare", "calibrate"])
def test_a_table_opens_whole_in_its_best_plane_and_is_judged_by_all_features(view):
    link = {"scenario": "wine", "members": 3, "estimator": "gaussian", "a": "gaussian", "rows": 2}
    settings, run = opened(VIEWS[view].settings, link), Runner()
    assert (settings.plane, settings.n) == ("lda", 89 if view == "calibrate" else 178)
    whose = VIEWS[view].scene(settings).texts[-1].payloads
    whose = whose[-1] if isinstance(whose, tuple) else whose
    assert "all 13 features" in run(whose)["sentences"][0]
    sweep = settings.judged_study.sweep if view == "calibrate" else settings.sweeps[0]
    assert len(run(sweep.judges[settings.n]).source.feature_names) == 13


def test_rejects_map_of_a_wide_table_shows_the_sets_that_its_table_counts():
    settings = opened(RejectSettings, {"scenario": "wine", "estimator": "gaussian"})
    study, grid = Runner()(settings.plan.job), replace(settings.grid, shape=(400, 400))
    cells = nearest_p_values(study, settings.coordinates, grid)
    x, y = settings.coordinates[study.test.rows].T
    rows, columns = (
        np.abs(ticks - v[:, None]).argmin(axis=1) for ticks, v in ((grid.ys, y), (grid.xs, x))
    )
    assert (cells[rows, columns] == study.p_values).all(axis=1).mean() > 0.95
    assert not cells[0, 0].any()


def test_files_that_differ_only_in_their_ids_do_not_share_them():
    run, tables = Runner(), {prefix: read_table(table_file(prefix)) for prefix in "AB"}
    assert tables["A"] == tables["B"]
    for prefix, table in tables.items():
        rows = listed(opened(ExploreSettings, QUICK, table), run)["table"]["rows"]
        assert {row[0][0] for row in rows} == {prefix}


def test_a_wild_row_is_listed_without_a_probe():
    X = np.random.default_rng(0).normal(size=(60, 2))
    X[7] = 1e6
    settings = opened(ExploreSettings, QUICK | {"members": 25}, Dataset(X, np.arange(60) % 2))
    table = listed(settings, Runner())["table"]
    pairs = zip(table["rows"], table["points"], strict=True)
    assert [row[0] for row, point in pairs if not point] == ["7"]


@pytest.mark.parametrize(
    ("target", "share", "label", "words"),
    [
        (0.8, [0], "already met", "Nothing needs rejecting"),
        (0.9, [0.25], "costs about 25%", "Rejecting about 25%"),
        (0.95, [0.75], "costs about 75%", "Rejecting about 75%"),
        (0.99, [], "not reached", "does not reach"),
    ],
)
def test_a_target_costs_the_first_share_that_reaches_it(target, share, label, words):
    curves = {"rejected": np.arange(4) / 4, "total_entropy": np.array([0.8, 0.9, 0.85, 0.95])}
    metrics = HeldOutMetrics(curves, {}, ())
    payload, (sentence,) = (
        target_payload(metrics, target),
        cost_payload(metrics, target)["sentences"],
    )
    assert (payload["dot"]["x"], payload["cost"]["text"]) == (share, [label])
    assert words in sentence
    assert "estimate" in sentence


def test_a_target_is_drawn_only_if_the_link_has_one():
    def names(texts):
        scene = explore_scene(opened(ExploreSettings, texts))
        return {one.style["name"] for one in scene.charts[0].series} | {t.id for t in scene.texts}

    assert "target" not in opened(ExploreSettings).to_query()
    assert names({"target": "0.995"}) - names({}) == {"Target 99.5%", "target"}


def test_the_suspect_labels_are_those_of_the_library_and_set_the_probe():
    table, run = read_table(table_file("N")), Runner()
    settings = opened(ExploreSettings, QUICK | {"plane": "pca"}, table)
    (text,) = (one for one in explore_scene(settings).texts if one.id == "labels")
    payload = run(text.payloads[0])
    expected = run(settings.sweep.judges[150]).held_out().label_issues()[:100]
    saved = pd.read_csv(io.StringIO(payload["file"]["text"]), index_col="id")
    assert [row[0] for row in payload["table"]["rows"]] == expected.index.tolist()
    assert_close(saved["suspicion"], expected["suspicion"], 1e-12)
    places = table.index.get_indexer(saved.index)
    assert_close(payload["table"]["points"], settings.source.X[places], 1e-5)
    assert "of 150 rows" in payload["sentences"][0]


def test_the_list_says_which_class_the_target_fails():
    rows = pd.DataFrame({"label": ["rare"] * 3 + ["usual"] * 17, "predicted": "usual"})
    rows = rows.assign(correct=rows["label"] == "usual", entropy=np.linspace(1, 0, 20))
    count, sentence = _opening(rows, 0.89, "Forest")
    assert count == 1
    assert "(Forest) is right for 85.0%" in sentence
    assert "only 0% of those labeled rare" in sentence


def test_a_few_lucky_rows_do_not_reach_a_target():
    doubt, correct = np.linspace(1, 0, 200), np.arange(200) % 10 != 5
    assert n_marked(doubt, correct, 0.98) == 200
    assert n_marked(doubt, correct | (doubt < 0.2), 0.999) == 156
