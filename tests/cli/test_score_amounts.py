"""`score` on a measured target."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import uncertainty as um
from uncertainty.cli import main

DIABETES = load_diabetes(as_frame=True, scaled=False).frame
QUICK = "--estimator", "ridge", "--members", "5"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DIABETES[:300].to_csv("train.csv", index=False)
    DIABETES[300:].to_csv("new.csv", index=False)


def score(*flags):
    return main(["score", "train.csv", "new.csv", "--out", "out.csv", *flags])


@pytest.mark.slow
def test_without_flags_it_is_as_good_as_ridge_and_its_intervals_cover(capsys):
    assert score() == 0
    assert "target was taken as a number" in "".join(capsys.readouterr())
    out, X, y = pd.read_csv("out.csv"), DIABETES.drop(columns="target"), DIABETES["target"]
    ridge = make_pipeline(StandardScaler(), RidgeCV()).fit(X[:300], y[:300]).predict(X[300:])
    excess = (out["prediction"] - out["label"]) ** 2 - (ridge - out["label"]) ** 2
    assert excess.mean() < 2 * excess.sem()
    assert out["label"].between(out["lower"], out["upper"]).mean() > 0.85
    assert (out["aleatoric_variance"] > out["epistemic_variance"]).all()


def test_it_writes_the_librarys_numbers_over_its_own_file_and_remarks_on_odd_rows():
    new = DIABETES[300:].copy()
    new.iloc[0, 2], new.iloc[1, 2] = np.nan, 500
    new.to_csv("new.csv", index=False)
    assert score(*QUICK) == score(*QUICK, "--alpha", "0.2") == 0
    out, model = pd.read_csv("out.csv"), RidgeCV(np.geomspace(0.01, 1000, 6))
    fit = um.fit_regression(um.read_table("train.csv"), model, n_members=5, standardize=True)
    np.testing.assert_allclose(out[["lower", "upper"]], fit.interval(new, 0.2))
    assert "bmi" in out["remark"][0]
    assert "unlike the training rows" in out["remark"][1]


@pytest.mark.parametrize(
    ("flags", "column"),
    [
        (["--label", "sex", "--estimator", "logistic", "--members", "5"], "set"),
        (["--label", "sex", "--task", "regression", *QUICK], "lower"),
        (["--label", "age", *QUICK], "lower"),
    ],
)
def test_the_task_is_guessed_or_told(flags, column):
    assert score(*flags) == 0
    assert column in pd.read_csv("out.csv")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--target-accuracy", "0.9"], "--target-accuracy is for classes"),
        (["--estimator", "kde"], "kde is not for regression"),
        (["--bandwidth", "1"], "--bandwidth is not for regression"),
        (["--label", "sex", "--degree", "2"], "--degree is not for classification"),
    ],
)
def test_flags_of_the_other_task_are_refused(flags, words, capsys):
    assert score(*flags) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("sex,size,price", "price"),
        ("sex,size,Y", "Y"),
        ("kind,x,y", "kind"),
        ("class,size,price", "class"),
    ],
)
def test_a_last_column_with_a_targets_name_is_the_label(header, label):
    rows = (f"{k % 2},{k * 1.37 % 5:.2f},{k * 7.1}" for k in range(40))
    table = um.read_table("\n".join([header, *rows]).encode())
    assert (table.label_name, table.is_measured) == (label, header.endswith(label))


def test_rows_without_a_measured_target_are_dropped():
    cells = ["", "-999", "-999", "n/a", *(f"{k * 1.5}" for k in range(40))]
    text = "\n".join(["size,target", *(f"{k**2 % 17},{cell}" for k, cell in enumerate(cells))])
    assert um.read_table(text.encode()).y.tolist() == [k * 1.5 for k in range(40)]
