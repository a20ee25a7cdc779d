"""`score` on tables with categories, gaps, groups and time."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import blobs, episodes, visits
from uncertainty.cli import main

RNG = np.random.default_rng(0)


@pytest.fixture
def score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(train, new, flags=""):
        train.to_csv("train.csv", index=False)
        new.to_csv("new.csv", index=False)
        assert main(f"score train.csv new.csv --out out.csv {flags}".split()) == 0
        return pd.read_csv("out.csv").fillna({"set": "", "remark": ""})

    return run


def coverage(out):
    return np.mean(
        [label in held.split("|") for label, held in zip(out["label"], out["set"], strict=True)]
    )


def test_by_default_it_chooses_a_model_and_says_how_each_did(score, capsys):
    def crossed(n, seed):
        frame = blobs(n, seed, gap=0).assign(smoker=RNG.choice(["yes", "no"], n))
        return frame.assign(
            label=np.where((frame["a"] > 0) == (frame["smoker"] == "yes"), "ill", "well")
        )

    out = score(crossed(300, 0), crossed(200, 1), "--members 5")
    assert (out["prediction"] == out["label"]).mean() > 0.95
    chosen, others = capsys.readouterr().err.split("Cross-validation chose ")[1].split("The others")
    assert "logistic" not in chosen
    assert "logistic regression (" in others
    assert list(out)[-5:] == ["total_entropy", "expected_entropy", "jsd", "reason", "remark"]


def test_other_measures_on_request(score, capsys):
    flags = "--members 3 --estimator gaussian --measures"
    assert list(score(blobs(90), blobs(9), f"{flags} log_count_density"))[-3] == "log_count_density"
    assert {"jsd", "upper_entropy"} < set(score(blobs(90), blobs(9), f"{flags} all"))
    assert (
        main(
            ["score", "train.csv", "new.csv", "--out", "out.csv", "--measures", "log_count_density"]
        )
        == 2
    )
    assert "--estimator auto has no log_count_density" in capsys.readouterr().err


def test_every_row_is_answered_and_its_gaps_are_named(score):
    train = blobs(300).assign(ward=RNG.choice(["East", "West"], 300))
    new = pd.DataFrame(
        {"ward": [" east", "North", "", "West", "West"], "b": 0, "a": [6, 6, "", -999, "n.d."]}
    )
    out = score(train, new, "--estimator logistic")
    assert (out["probability_ill"][:2] > 0.95).all()
    assert out["probability_ill"][2:].between(0.25, 0.75).all()
    remarks = out["remark"].str.split(";").str[0]
    assert remarks.tolist() == [
        "",
        "column ward has the new value “North”",
        "column a has no value, column ward has no value",
        "column a has no value",
        "column a holds “n.d.”, which is not a number",
    ]


def test_sets_cover_new_patients(score):
    flags = "--estimator kde --bandwidth 0.05 --members 2"
    assert coverage(score(visits(200), visits(200, seed=1), flags)) > 0.84
    assert coverage(score(visits(200), visits(200, seed=1), f"{flags} --groups none")) < 0.4


def test_copies_count_once(score):
    train, flags = (
        pd.concat([blobs(200, gap=0)] * 5),
        "--estimator kde --bandwidth 0.05 --members 2",
    )
    assert coverage(score(train, blobs(600, seed=1, gap=0), flags)) > 0.84


def test_no_promise_rests_on_neighbors_in_time(score):
    table, flags = (
        episodes(2400),
        "--estimator forest --trees deep --members 3 --target-accuracy 0.9",
    )
    assert score(table[:2000], table[2000:], flags)["review"].all()
    assert not score(table[:2000], table[2000:], f"{flags} --time none")["review"].all()


def test_next_years_rows_are_not_unfamiliar(score, capsys):
    train = blobs(600).assign(year=np.repeat([2021, 2022, 2023], 200))
    assert (
        coverage(score(train, blobs(300, seed=1).assign(year=2026), "--estimator gaussian")) > 0.85
    )
    assert "No alarm" in capsys.readouterr().out


def test_a_promise_shows_the_class_that_is_always_missed(score, capsys):
    train = blobs(1500, gap=0).assign(label=np.where(np.arange(1500) % 40, "usual", "rare"))
    score(train, train[:50], "--estimator logistic --members 2 --target-accuracy 0.9")
    lines = capsys.readouterr().out.splitlines()
    assert next(line for line in lines if line.startswith("  rare")).endswith(" 0.0% of them right")
    assert next(line for line in lines if line.startswith("  usual")).endswith(
        "100.0% of them right"
    )
