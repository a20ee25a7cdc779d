import json

import numpy as np
import pandas as pd
import pytest

from tests.figures.views.unpack import unpack_field
from uncertainty import (
    KDE,
    GenerativeClassifier,
    fit_ensemble,
    load_dataset,
    load_scenario,
    project,
)
from uncertainty.cli import main

MODEL = ["--estimator", "kde", "--bandwidth", "0.7", "--members", "3", "--seed", "2"]


def direct(source, n=None):
    return fit_ensemble(source, GenerativeClassifier(KDE(0.7)), n_train=n, n_members=3, seed=2)


def test_each_cell_of_the_csv_is_the_prediction_at_its_coordinates(tmp_path):
    out = tmp_path / "maps.csv"
    assert main(["maps", "cross", "--out", str(out), "--n-train", "80", *MODEL]) == 0
    table = pd.read_csv(out).iloc[::97]
    scores = direct(load_scenario("cross"), 80).scores(table[["x", "y"]])
    assert table["jsd"].to_numpy() == pytest.approx(scores["jsd"], abs=1e-10)


def test_a_wide_table_is_mapped_in_a_plane_with_a_note(tmp_path, capsys):
    out = tmp_path / "maps.npz"
    assert main(["maps", "breast-cancer", "--out", str(out), "--jobs", "2", *MODEL]) == 0
    saved, maps = np.load(out), direct(project(load_dataset("breast-cancer"), "pca")).maps()
    assert saved["version"] == 1
    assert (saved["x"] == maps.grid.xs).all()
    assert (saved["log_count_density"] == maps["log_count_density"]).all()
    assert "fitted in the plane" in capsys.readouterr().err


@pytest.mark.parametrize("n", [80, 20_000])
def test_the_viewer_opens_at_the_size_that_was_asked_for(n, tmp_path):
    command = [
        "maps",
        "two-blobs",
        "--estimator",
        "gaussian",
        "--members",
        "2",
        "--n-train",
        str(n),
    ]
    for name in ("maps.html", "maps.npz"):
        assert main([*command, "--measures", "jsd", "--out", str(tmp_path / name)]) == 0
    html = (tmp_path / "maps.html").read_text(encoding="utf-8")
    content = json.JSONDecoder().raw_decode(html, html.index('{"scene":'))[0]
    scene = content["scene"]
    assert scene["view"]["stop"] == n
    stop = scene["axis"]["values"].index(n)
    shown = unpack_field(content["payloads"][scene["rows"][0]["fields"]["jsd"][stop]])
    assert shown == pytest.approx(np.load(tmp_path / "maps.npz")["jsd"], rel=1e-4, abs=1e-12)


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("maps.jpg", [], "must end in"),
        ("maps.pdf", ["--figure-width", "900in"], "from 6cm to 100cm"),
        ("maps.csv", ["--figure-width", "column"], "is for a figure"),
        ("maps.pdf", ["--slider", "prior"], "a GIF have a slider"),
        ("maps.csv", ["--n-train", "1"], "at least 2"),
        ("maps.csv", ["--plane", "lda"], "a plane already"),
        ("maps.html", ["--members", "51"], "up to 50 members"),
        ("maps.html", ["--n-train", "100001"], "--n-train up to 100000"),
    ],
)
def test_bad_input_gives_one_sentence_and_no_file(name, flags, cause, tmp_path, capsys):
    assert main(["maps", "cross", "--out", str(tmp_path / name), *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == []


def test_the_viewers_slider_can_move_a_setting(tmp_path):
    out = tmp_path / "maps.html"
    flags = ["--out", str(out), "--n-train", "80", "--slider", "bandwidth", *MODEL]
    assert main(["maps", "cross", *flags]) == 0
    content = json.loads(out.read_text("utf-8").split('application/json">')[1].split("</script")[0])
    scene = content["scene"]
    assert (scene["axis"]["id"], scene["view"]["stop"]) == ("bandwidth", 0.7)
    key = scene["rows"][0]["fields"]["jsd"][scene["axis"]["values"].index(0.7)]
    expected = direct(load_scenario("cross"), 80).maps()["jsd"]
    assert unpack_field(content["payloads"][key]) == pytest.approx(expected, rel=1e-4, abs=1e-12)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--out a.html --slider k", "--slider must be one of n, scale, bandwidth"),
        ("--out a.csv --slider scale", "Only the viewer"),
        ("--out a.html --slider bandwidth --scale 2", "--scale applies only"),
        ("--out a.html --slider bandwidth --width rule", "only with --width number"),
    ],
)
def test_a_slider_that_cannot_work_is_refused(flags, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["maps", "cross", "--estimator", "kde", *flags.split()]) != 0
    assert words in capsys.readouterr().err


def test_label_noise_is_a_flag_for_scenarios_only(tmp_path, capsys):
    out = tmp_path / "maps.npz"
    flags = ["--out", str(out), "--noise", "0.2", *MODEL]
    assert main(["maps", "moons", *flags]) == 0
    expected = direct(load_scenario("moons").with_label_noise(0.2)).maps()["jsd"]
    assert np.load(out)["jsd"] == pytest.approx(expected, abs=1e-10)
    assert main(["maps", "iris", *flags]) == 2
    assert "--noise is for a scenario" in capsys.readouterr().err
