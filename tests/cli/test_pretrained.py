import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import NearestCentroid

from tests.data.images.generated import (
    bands,
    needs_transformers,
    write_backbone,
    write_files,
    write_idx,
)
from tests.support import assert_close
from uncertainty import CautiousClassifier, GaussianClassifier
from uncertainty.cli import main

pytestmark = needs_transformers


def table_of(source, *flags):
    out = source.with_suffix(".csv")
    assert main(["features", *map(str, [source, "--out", out, *flags])]) == 0
    return pd.read_csv(out, index_col="image")


def values(table):
    return table.filter(like="feature_").to_numpy()


@pytest.fixture
def refusal(tmp_path, capsys):
    def line_for(source, *flags):
        capsys.readouterr()
        out = tmp_path / "refused.csv"
        assert main(["features", *map(str, [source, "--out", out, *flags])]) == 2
        assert not out.exists()
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return line_for


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with ``model`` and ``images``, and the ``images.csv`` and ``net.npz`` from them."""
    place = tmp_path_factory.mktemp("pretrained")
    write_backbone(place / "model")
    flags = ["--pretrained", place / "model", "--save-network", place / "net.npz", "--seed", 3]
    table_of(write_files(place / "images", *bands(30)), *flags)
    return place


def test_all_images_go_into_a_table_that_scores_new_ones(made, tmp_path):
    assert values(pd.read_csv(made / "images.csv")).shape == (90, 64)
    source = write_files(tmp_path / "new", *bands(4, channels=1, seed=5))
    table_of(source, "--network", made / "net.npz")
    files = [made / "images.csv", tmp_path / "new.csv", "--out", tmp_path / "scores.csv"]
    assert main(["score", *map(str, files)]) == 0
    scored = pd.read_csv(tmp_path / "scores.csv")
    assert scored["prediction"].tolist() == scored["label"].tolist()


def test_an_images_features_depend_on_no_other_image(made, tmp_path):
    old = pd.read_csv(made / "images.csv", index_col="image")
    source = write_files(tmp_path / "new", *bands(2, side=20, channels=3, seed=1), classes=None)
    shutil.copy(made / "images" / old.index[7], source / "z.png")
    for flags in (["--network", made / "net.npz"], ["--pretrained", made / "model", "--seed", 3]):
        new = table_of(source, *flags)
        assert "class" not in new
        assert_close(values(new)[-1], values(old)[7], 1e-4)
    assert not np.allclose(values(table_of(source, "--pretrained", made / "model")), values(new))


def test_the_saved_file_keeps_the_bit_depth(made, tmp_path):
    both, alone = tmp_path / "both", tmp_path / "alone"
    for folder, levels in {both: (200, 4000), alone: (200,)}.items():
        folder.mkdir()
        for level in levels:
            Image.fromarray(np.full((8, 8), level, np.uint16)).save(folder / f"{level}.png")
    first = table_of(both, "--pretrained", made / "model", "--save-network", tmp_path / "n.npz")
    assert_close(values(table_of(alone, "--network", tmp_path / "n.npz")), values(first)[:1], 1e-4)


def test_principal_axes_come_from_other_images_which_no_table_holds(made, tmp_path, capsys):
    pixels, codes = bands(10)
    others = write_files(tmp_path / "others", pixels[:20], codes[:20], classes=None)
    source = write_idx(tmp_path / "source", "t10k", pixels[15:], codes[15:])
    backbone, file = ["--pretrained", made / "model"], tmp_path / "net.npz"
    flags = ["--pca-from", others, "--n-features", 3, "--save-network", file]
    table = table_of(source, *backbone, *flags)
    assert "fitted on the other 5" in capsys.readouterr().out
    assert table.equals(table_of(source, "--network", file))
    # All 96 random axes are a rotation, which a PCA does not mind.
    rotated = [values(table_of(one, *backbone, "--n-features", 96)) for one in (others, source)]
    expected, found = PCA(3).fit(rotated[0]).transform(rotated[1][5:]), values(table)
    assert_close(abs(found - found[0]), abs(expected - expected[0]), 1e-3)


def test_sets_keep_their_coverage_where_a_pca_of_the_table_would_not(made, tmp_path):
    def coverage(X, y, new_X, new_y):
        model = GaussianClassifier("EEE").fit(X[::2], y[::2])
        p = CautiousClassifier(model).calibrate(X[1::2], y[1::2]).p_values(new_X)
        return (p[np.arange(len(new_y)), new_y] > 0.25).mean()

    runs, file = [], tmp_path / "net.npz"
    for seed in range(0, 30, 3):
        # With 15 calibration rows a class, exact coverage is 12/16.
        parts = [bands(30, seed=seed + part) for part in range(3)]
        table, new, others = (write_idx(tmp_path / str(n), "t10k", *parts[n]) for n in range(3))
        y, run = parts[0][1], []
        for flags in (["--pca-from", others], [], ["--n-features", 96]):
            X = values(
                table_of(table, "--pretrained", made / "model", "--save-network", file, *flags)
            )
            new_X = values(table_of(new, "--network", file))
            if X.shape[1] == 96:
                X, new_X = map(PCA(32).fit(X).transform, (X, new_X))
            run.append(coverage(X, y, new_X, y))
        runs.append(run)
    # A run's standard deviation is 0.076, by the beta-binomial law of three classes.
    from_others, random, from_table = abs(np.mean(runs, axis=0) - 0.75) / (0.076 / len(runs) ** 0.5)
    assert max(from_others, random) < 3 < from_table


def test_a_backbone_may_move_but_not_change(made, tmp_path, refusal):
    source, file = write_files(tmp_path / "new", *bands(1)), tmp_path / "net.npz"
    first = shutil.copytree(made / "model", tmp_path / "first")
    table = table_of(source, "--pretrained", first, "--save-network", file)
    second = first.rename(tmp_path / "second")
    assert "is gone: give its new place with --pretrained" in refusal(source, "--network", file)
    assert table.equals(table_of(source, "--network", file, "--pretrained", second))
    write_backbone(first, seed=1)
    assert "a different backbone" in refusal(source, "--network", file)
    (second / "preprocessor_config.json").write_text(
        '{"image_processor_type": "ViTImageProcessor", "size": 8, "do_normalize": false}'
    )
    assert "a different backbone" in refusal(source, "--network", file, "--pretrained", second)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "has format version 3, and this program reads up to 2"),
        ({"axes": np.ones((5, 2))}, "is damaged"),
        ({"axes": np.full((96, 2), np.nan)}, "is damaged"),
        ({"backbone": ["name"]}, "is damaged"),
        ({"depths": [3, 3, 3]}, "is damaged"),
        ({"format": "uncertainty-maps network"}, "was not saved with --pretrained"),
    ],
)
def test_a_bad_saved_file_is_refused(made, tmp_path, refusal, change, message):
    with np.load(made / "net.npz") as saved:
        np.savez(file := tmp_path / "net.npz", **dict(saved) | change)
    assert message in refusal(made / "images", "--network", file, "--pretrained", made / "model")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        *(
            (f"--pretrained model {flag}", f"{flag.split()[0]} is for training, and --pretrained")
            for flag in ("--epochs 2", "--patience 2", "--size 8", "--held-out 0.5")
        ),
        ("--pca-from images", "add --pretrained"),
        ("--pca-from images --network net.npz", "--network has its own"),
        ("--pretrained model --pca-from images --seed 1", "--seed draws random axes"),
        ("--pretrained model --pca-from images", "fitted on every one of these images"),
        ("--pretrained model --pca-from images --n-features 90", "more than 90 different images"),
        ("--pretrained model --pca-from nowhere", "There is no nowhere"),
        ("--pretrained model --n-features 97", "--n-features must be at most 96"),
        ("--pretrained images", "images has no config.json"),
    ],
)
def test_flags_that_do_not_apply_are_refused(made, monkeypatch, refusal, flags, message):
    monkeypatch.chdir(made)
    assert message in refusal("images", *flags.split())


def test_without_transformers_the_command_says_how_to_get_it(made, monkeypatch, refusal):
    monkeypatch.setitem(sys.modules, "transformers", None)
    monkeypatch.delitem(sys.modules, "uncertainty.data.images.backbone")
    assert 'pip install ".[images]"' in refusal(made / "images", "--pretrained")


@pytest.mark.skipif(not os.environ.get("CI"), reason="It downloads 88 MB: set CI=true to run it.")
def test_the_default_backbone_tells_real_pictures_apart(tmp_path, monkeypatch):
    from benchmarks.images_pretrained import pictures

    images, codes = pictures(5)
    source = write_files(tmp_path / "images", images.pixels, codes, classes="abcdefghij")
    table = table_of(source, "--pretrained", "--save-network", tmp_path / "net.npz")
    assert values(table).shape == (50, 64)
    accuracy = cross_val_score(NearestCentroid(), values(table), table["class"], cv=5).mean()
    assert accuracy > 0.55  # With four labels a class, where guessing gets 0.1.

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    again = table_of(
        shutil.copytree(source / "a", tmp_path / "new"), "--network", tmp_path / "net.npz"
    )
    assert_close(values(again), values(table)[:5], 1e-3)
