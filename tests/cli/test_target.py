import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from uncertainty import load_scenario
from uncertainty.cli import main

ROW = load_scenario("three-in-a-row")
SCORE = "score train.csv new.csv --out out.csv --members 3 --estimator gaussian"
TARGET = f"{SCORE} --target-accuracy 0.95"


def table(n, seed=0):
    X, y = ROW.sample(n, seed)
    return pd.DataFrame(X, columns=["x", "y"]).assign(kind=y)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(1500).to_csv("train.csv", index=False)
    table(300, seed=1).to_csv("new.csv", index=False)


def scored(command, new=None):
    if new:
        Path("new.csv").write_text(new, encoding="utf-8")
    assert main(command.split()) == 0
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("train", ["train.csv", "three-in-a-row"])
def test_the_rows_not_marked_reach_the_target_and_the_share_is_printed(train, capsys):
    new = table(3000, seed=1)
    new.to_csv("new.csv", index=False)
    scored(TARGET.replace("train.csv", train))
    out, truth = pd.read_csv("out.csv"), ROW.predict_proba(new[["x", "y"]].to_numpy())
    chance_right = truth[np.arange(3000), np.searchsorted(ROW.classes, out["prediction"])]
    assert chance_right.mean() < 0.95 <= chance_right[~out["review"]].mean()
    assert out["review"].mean() < 0.3
    assert out["review"].equals(out["why"].notna())
    said = capsys.readouterr().out
    assert f"To review: {out['review'].sum()} of 3,000 rows" in said
    assert "with 90% confidence: at least 95%" in said
    assert "of 3000 test points" in said.replace(",", "")  # The held-out rows are not among them.


def test_each_kind_of_doubt_is_put_in_words():
    a, b, _ = (group.components[0].mean for group in ROW.groups)
    middle = (a[0] + b[0]) / 2
    rows = scored(TARGET, f"x,y\n{a[0]},{a[1]}\n{middle},{a[1]}\n{a[0]},40\n?,0\n1e300,0\n")
    assert [row["review"] for row in rows] == ["False", "True", "True", "True", "True"]
    assert rows[0]["why"] == ""
    assert rows[1]["why"].startswith(("torn between A (", "torn between B ("))
    assert rows[2]["why"].startswith("unlike the training rows: y is 40, outside")
    assert rows[3]["why"] == "unlike the training rows: x is missing, which it never is in training"


@pytest.mark.parametrize("command", [SCORE, f"{SCORE} --target-accuracy 0.7"])
def test_a_prediction_outside_its_set_is_flagged(command):
    # A common, narrow class outweighs a rare, wide one even where it is no longer typical.
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(0, 1, 1000), rng.normal(2, 1.5, 100))
    pd.DataFrame({"x": x, "sex": ["F"] * 1000 + ["M"] * 100}).to_csv("train.csv", index=False)
    rows = scored(command, "x\n0.5\n2.0\n-4.5\n")
    assert [(row["prediction"], row["set"]) for row in rows] == [
        ("F", "F|M"),
        ("F", "M"),
        ("F", ""),
    ]
    remark = "the prediction F is not in the row's set, which"
    assert [row["remark"] for row in rows[:2]] == ["", f"{remark} holds only M"]
    assert rows[2]["remark"].startswith(f"{remark} is empty")
    assert [row["reason"] for row in rows] == [""] * 3
    expected = [None] * 2 if command == SCORE else ["", rows[1]["remark"]]
    assert [row.get("why") for row in rows[:2]] == expected


def test_with_too_few_rows_all_are_reviewed_and_it_says_what_to_do(capsys):
    table(60).to_csv("train.csv", index=False)
    rows = scored(TARGET)
    assert {row["review"] for row in rows} == {"True"}
    assert "no accuracy can be promised" in {row["why"] for row in rows}
    said = capsys.readouterr().out
    assert "from 30 labeled rows: it takes at least 45" in said
    assert "label about" in said
    assert "Promised" not in said


def test_the_alarm_withdraws_the_promise(capsys):
    new = table(300, seed=1)
    new.assign(y=new["y"] + 30 * (new.index % 2)).to_csv("new.csv", index=False)
    scored(TARGET)
    assert "do not rely on the promise" in capsys.readouterr().out


IDS = ["007", "12345678901234567890123", "1.50", "1e5", " a b ", "NA", "", "-3"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_ids_are_kept_as_typed(suffix):
    new = pd.DataFrame({"id": [*IDS, "@SUM(1)"], "x": [None, *range(8)], "y": 0.5})
    getattr(new, {"xlsx": "to_excel"}.get(suffix, f"to_{suffix}"))(f"new.{suffix}", index=False)
    rows = scored(f"{SCORE.replace('new.csv', f'new.{suffix}')} --keep id")
    assert [row["id"] for row in rows] == [*IDS, "'@SUM(1)"]


def test_whole_ids_stored_as_floats_keep_their_digits():
    pd.DataFrame({"id": [1234567890123456, None], "x": 0.5, "y": 0.5}).to_parquet("new.parquet")
    rows = scored(f"{SCORE.replace('new.csv', 'new.parquet')} --keep id")
    assert [row["id"] for row in rows] == ["1234567890123456", ""]


def test_kept_columns_get_names_of_their_own(capsys):
    (row,) = scored(f"{TARGET} --keep row WHY 2 --keep row x", "row,why,=a,x,y\n7,so,b,0.50,0\n")
    assert list(row.items())[:5] == [
        ("row", "2"),
        ("row (2)", "7"),
        ("why (2)", "so"),
        ("'=a", "b"),
        ("x", "0.50"),
    ]
    assert "why is kept as “why (2)”" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--target-accuracy 95", "--target-accuracy must be above 0 and below 1"),
        ("--target-accuracy 0", "--target-accuracy must be"),
        ("--target-accuracy 0.9 --confidence 1", "--confidence must be"),
        ("--confidence 0.8", "only with --target-accuracy"),
        ("--target-accuracy 0.9 --n-train 1500", "leaves none of the table's 1,500"),
        ("--target-accuracy 0.9 --n-train 0", "at least 3"),
        ("--keep id", "new.csv: There is no column 'id'. The columns are x, y, kind."),
    ],
)
def test_refusals(flags, words, capsys):
    with pytest.raises(SystemExit, match="2"):
        raise SystemExit(main(f"{SCORE} {flags}".split()))
    assert words in capsys.readouterr().err
    assert not Path("out.csv").exists()
