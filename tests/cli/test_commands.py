import csv
import json
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest

from tests.support import assert_close
from uncertainty import (
    KDE,
    GenerativeClassifier,
    __version__,
    fit_ensemble,
    load_scenario,
    read_table,
)
from uncertainty.cli import main
from uncertainty.cli.own_files import SCORES
from uncertainty.cli.writing import whole_file
from uncertainty.data.scenarios.file import scenario_text
from uncertainty.data.tables import cells
from uncertainty.models.catalog import ESTIMATORS

ROOT = Path(__file__).parents[2]
BLOBS = load_scenario("two-blobs")
X, Y = BLOBS.sample(120)
TRAIN = pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "kind": Y})
SCORE = "score train.csv new.csv --out out.csv --members 3 --estimator kde"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAIN.to_csv("train.csv", index=False)
    write("new.csv", "y,x\n0,-3\n0,3\n")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def status(command):
    try:
        return main(command.split())
    except SystemExit as stop:
        return stop.code


def scored(command=SCORE):
    assert status(command) == 0
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_inspect_reports_what_was_read(capsys):
    write("t.txt", "a;b;c;d\n1,5;2;u;9\n2,5;?;v;9\n3,5;6;v;?\n4,5;1;;9\n")
    assert status("inspect t.txt --features 1 a --label c --json") == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["rows"], report["features"], report["label"]) == (3, ["b", "a"], "c")
    assert (report["class_counts"], report["feature_means"]) == ({"u": 1, "v": 2}, [4, 2.5])
    assert report["dropped"] == [{"row": 5, "reason": "column c has no label"}]
    assert "1 of 4 rows" in report["notes"][-1]


def test_inspect_prints_names_without_steering_the_terminal(capsys):
    write("t.txt", "a\x1b[2J:c\n1.5:u\n2.5:v\n")
    assert status("inspect t.txt --separator : --header yes") == 0
    assert "  a\\x1b[2J: 2\n" in capsys.readouterr().out


def test_score_gives_the_librarys_numbers_with_columns_matched_by_name(capsys):
    rows = scored(f"{SCORE} --bandwidth 0.7 --seed 4 --jobs 2 --measures all")
    classifier = GenerativeClassifier(KDE(0.7))
    ensemble = fit_ensemble(read_table("train.csv"), classifier, n_members=3, seed=4)
    for name, values in ensemble.scores([[-3, 0], [3, 0]]).items():
        assert_close([float(row[name]) for row in rows], values, 1e-12)
    assert [(row["prediction"], row["set"]) for row in rows] == [("A", "A"), ("B", "B")]
    assert [float(row["p_value_A"]) > 0.1 for row in rows] == [True, False]
    assert "alarm" in capsys.readouterr().out


def test_every_row_gets_an_answer_or_a_reason_in_order(monkeypatch):
    monkeypatch.setattr("uncertainty.cli.sheet.ROWS_AT_ONCE", 2)
    write("new.csv", "x,y,kind\n-2,0,A\n?,0,A\n1,tall,\n,,\n1\n40,40,C\n2,0,\n")
    rows = scored()
    assert [row["row"] for row in rows] == list("2345678")
    assert [row["set_size"] for row in rows][3:] == ["", "", "0", "1"]
    assert all(row["prediction"] for row in rows[:3])
    assert [bool(row["reason"]) for row in rows] == [not row["prediction"] for row in rows]
    assert "y holds “tall”" in rows[2]["remark"]
    assert rows[5]["label"] == "C"


@pytest.mark.slow
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_estimator_scores_around_an_absurd_row(estimator):
    write("new.csv", "x,y\n-3,0\n1e300,0\n3,0\n")
    rows = scored(
        f"score two-blobs new.csv --out out.csv --members 2 --n-train 60 --estimator {estimator}"
        " --measures all"
    )
    assert [rows[0]["prediction"], rows[2]["prediction"]] == ["A", "B"]
    assert "too far" in rows[1]["reason"] or 0 <= float(rows[1]["jsd"]) <= 1
    declared = ESTIMATORS[estimator]
    has_dirichlet = declared.has_density or declared.has_dirichlet
    assert ("dirichlet_entropy" in rows[0]) == has_dirichlet or estimator == "auto"


def test_a_scenario_file_and_a_built_in_table_can_train():
    write("mine.txt", scenario_text(BLOBS))
    assert scored(SCORE.replace("train.csv", "mine.txt")) == scored(
        SCORE.replace("train.csv", "two-blobs")
    )
    write("new.csv", "alcohol,proline\n14,1300\n")
    assert (
        scored(SCORE.replace("train.csv", "wine") + " --features 0 proline")[0]["prediction"]
        == "class_0"
    )


def test_without_headers_the_missing_label_shifts_no_column():
    expected = scored()
    TRAIN[["kind", "x", "y"]].to_csv("train.csv", index=False, header=False)
    write("new.csv", "\n-3,0\n3,0\n")
    assert scored() == expected


def test_the_last_block_settles_the_decimal_mark_of_the_first(monkeypatch):
    monkeypatch.setattr(cells, "FEWEST_BLOCK_ROWS", 1)
    monkeypatch.setattr(cells, "BLOCK_CELLS", 0)
    write("new.csv", "x\ty\n-1,500\t0\n-1,5\t0\n")
    first, second = scored(f"{SCORE} --measures log_count_density")
    assert_close(float(first["log_count_density"]), float(second["log_count_density"]), 1e-9)


def test_a_shift_raises_the_alarm(capsys):
    (TRAIN[["x", "y"]] + 20).to_csv("new.csv")
    assert {row["set"] for row in scored()} == {""}
    assert "Alarm:" in capsys.readouterr().out


def test_labels_stay_text_in_the_output():
    TRAIN.replace({"A": "=1+1", "B": "@b"}).to_csv("train.csv", index=False)
    write("new.csv", "x,y,kind\n-3,0,+x\n")
    (row,) = scored()
    assert (row["prediction"], row["set"], row["label"]) == ("'=1+1", "'=1+1", "'+x")


def test_a_class_with_a_bar_is_one_member_of_a_set():
    TRAIN.replace({"A": "a|b", "B": "b"}).to_csv("train.csv", index=False)
    assert [row["set"] for row in scored(f"{SCORE} --alpha 0")] == ['"a|b"|b'] * 2


@pytest.mark.parametrize("command", [SCORE, "maps train.csv --out out.npz --estimator gaussian"])
def test_the_columns_that_were_used_are_named(command, capsys):
    TRAIN.assign(z=X.prod(axis=1), remark="none").to_csv("train.csv", index=False)
    write("new.csv", "x,y,z\n0,0,0\n")
    assert status(command) == 0
    assert "The label is kind, and the features are x, y, z." in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_need_not_be_utf_8():
    name = os.fsdecode("größe".encode("latin-1"))
    TRAIN[:30].to_csv(f"{name}.csv", index=False)
    assert status(f"maps {name}.csv --out {name}.html --estimator gaussian --members 2") == 0
    assert "<h1>gr\ufffd\ufffde.csv" in Path(f"{name}.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_memory_does_not_grow_with_the_new_rows(monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_CELLS", 1000)
    peaks = []
    for copies in (10, 10, 100):
        pd.concat([TRAIN] * copies).to_csv("new.csv", index=False)
        tracemalloc.start()
        assert status(SCORE) == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("inspect absent.csv", "cannot be read"),
        ("maps train.csv --label x --out maps.csv", "train.csv: Column x is continuous"),
        ("--port 0", "--port"),
        ("frobnicate", "invalid choice"),
        ("score train.csv new.csv", "--out"),
        (SCORE.replace("train.csv", "two-blob"), "two-blobs"),
        (SCORE.replace("train.csv", "two-blobs") + " --label x", "--label is for a table"),
        (SCORE.replace("train.csv", "iris"), "new.csv: The model needs the column petal length"),
        (SCORE.replace("new.csv", "gaps.csv"), "Most cells of column y are no numbers"),
        (f"{SCORE} --alpha 2", "--alpha must be"),
        (f"{SCORE} --members 1", "--members must be"),
        (f"{SCORE} --n-train 500", "only 120 rows"),
        (f"{SCORE} --bandwidth wide", "--bandwidth must be a number"),
        (f"{SCORE} --k 3", "--k needs --estimator knn"),
        (f"{SCORE} --width cv --scale 2", "--scale applies only with --width rule"),
        (f"{SCORE} --bandwidth 1 --scale 2", "applies only with --width"),
        (f"{SCORE} --out out.xlsx", "must end in .csv"),
        (f"{SCORE} --out absent/out.csv", "cannot be written"),
        (f"{SCORE} --out new.csv", "also an input"),
        ("maps train.csv --out maps.csv --with-ids", "Only the viewer lists rows"),
        ("maps cross --out maps.html --with-ids", "have no ids"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(command, words, capsys):
    write("gaps.csv", "x,y\n" + "1,5 kg\n" * 10)
    write("out.csv", "row,prediction,set,set_size,reason,remark\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert status(command) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert words in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_interruption_leaves_no_part_of_a_file():
    def interrupted():
        with whole_file("out.csv", SCORES) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert {path.name for path in Path().iterdir()} == {"train.csv", "new.csv"}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(is_terminal, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert status(SCORE) == 0
    assert ("Scoring row 1 of 2" in capsys.readouterr().err) == is_terminal


def test_help_offers_every_declared_setting(capsys):
    assert status("score --help") == 0
    text = capsys.readouterr().out
    assert all(f"--{s.id} " in text for one in ESTIMATORS.values() for s in one.settings)


@pytest.mark.slow
def test_a_command_does_not_load_streamlit():
    code = "import sys; from uncertainty.cli import main; main(); print('streamlit' in sys.modules)"
    command = [sys.executable, "-c", code, "inspect", Path("train.csv").resolve()]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert result.stdout.endswith("False\n")


def test_the_version_is_the_packages(capsys):
    assert status("--version") == 0
    assert capsys.readouterr().out == f"uncertainty-maps {__version__}\n"
