import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tests.data.images.generated import bands, needs_torch, write_cifar, write_files, write_idx
from tests.support import assert_close
from uncertainty import GaussianClassifier, read_table
from uncertainty.cli import main


def features(*arguments):
    return main(["features", *map(str, arguments)])


def idx_source(folder):
    write_idx(folder, "train", *bands(20), packed=True)
    return write_idx(folder, "t10k", *bands(12, seed=1), packed=True)


def cifar_source(folder):
    write_cifar(folder, "data_batch_1", *bands(10, side=32, channels=3))
    return write_cifar(folder, "test_batch", *bands(12, side=32, channels=3, seed=1))


def folder_source(folder):
    return write_files(folder, *bands(30))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A folder with ``images``, and the ``table.csv`` and ``net.npz`` made from them."""
    place = tmp_path_factory.mktemp("trained")
    flags = ["--size", 8, "--n-features", 2, "--save-network", place / "net.npz"]
    assert features(folder_source(place / "images"), "--out", place / "table.csv", *flags) == 0
    return place


@needs_torch
@pytest.mark.parametrize(
    ("write", "n_features", "classes"),
    [
        (idx_source, 8, ["0", "1", "2"]),
        (cifar_source, 16, ["airplane", "automobile", "bird"]),
        (folder_source, 8, ["bottom", "middle", "top"]),
    ],
)
def test_each_format_gives_a_table_that_separates_its_classes(
    tmp_path, capsys, write, n_features, classes
):
    assert features(write(tmp_path / "images"), "--out", tmp_path / "t.csv", "--epochs", 3) == 0
    said = capsys.readouterr()
    assert "Epoch 3: loss" in said.err
    assert f"Wrote {n_features} features of 36 images" in said.out
    table = read_table(tmp_path / "t.csv")
    assert table.feature_names == tuple(f"feature_{n + 1}" for n in range(n_features))
    assert list(map(str, table.classes)) == classes
    model = GaussianClassifier("EII").fit(table.X[::2], table.y[::2])
    assert model.score(table.X[1::2], table.y[1::2]) == 1


@needs_torch
def test_a_saved_network_leaves_out_what_it_has_seen(trained, tmp_path, capsys):
    out = tmp_path / "again.csv"
    assert features(trained / "images", "--network", trained / "net.npz", "--out", out) == 0
    assert out.read_bytes() == (trained / "table.csv").read_bytes()
    assert "trained or stopped on the other 54" in capsys.readouterr().out


@needs_torch
def test_renamed_images_without_classes_keep_their_features(trained, tmp_path):
    loose, out = write_files(tmp_path / "new", *bands(30), classes=None), tmp_path / "new.csv"
    assert features(loose, "--network", trained / "net.npz", "--out", out) == 0
    new, old = pd.read_csv(out, index_col="image"), pd.read_csv(trained / "table.csv")
    assert list(new) == ["feature_1", "feature_2"]
    assert len(new) == len(old)
    assert_close(new.loc[[Path(name).name for name in old["image"]]], old[list(new)], 1e-4)


@needs_torch
def test_new_images_of_another_shape_can_be_scored(trained, tmp_path):
    source = write_files(tmp_path / "new", *bands(4, side=24, channels=3, seed=5))
    new, scores = tmp_path / "new.csv", tmp_path / "scores.csv"
    assert features(source, "--network", trained / "net.npz", "--out", new) == 0
    assert main(["score", str(trained / "table.csv"), str(new), "--out", str(scores)]) == 0
    scored = pd.read_csv(scores)
    assert scored["prediction"].tolist() == pd.read_csv(new)["class"].tolist()


@needs_torch
def test_a_network_reads_a_dark_image_alone_as_among_its_neighbors(tmp_path):
    source, net, out = tmp_path / "images", tmp_path / "net.npz", tmp_path / "t.csv"
    for path in write_files(source, *bands(5)).glob("*/*.png"):
        with Image.open(path) as image:
            Image.fromarray(np.asarray(image, np.uint16) * 16).save(path)
    assert features(source, "--out", out, "--save-network", net, "--size", 8, "--epochs", 1) == 0
    (alone := tmp_path / "alone").mkdir()
    for folder in (alone, source / "top"):
        Image.fromarray(np.full((8, 8), 250, np.uint16)).save(folder / "z.png")

    def last_row(folder, *flags):
        assert features(folder, "--network", net, "--out", out, *flags) == 0
        return pd.read_csv(out).filter(like="feature").to_numpy()[-1]

    assert_close(last_row(alone), last_row(source), 1e-4)
    assert not np.allclose(last_row(alone), last_row(alone, "--bits", 8), atol=1e-4)


@needs_torch
def test_a_name_cannot_become_a_spreadsheet_formula(trained, tmp_path):
    source = write_files(tmp_path / "new", *bands(1, seed=5), classes=["=1+1", "b,c", "é"])
    assert features(source, "--network", trained / "net.npz", "--out", tmp_path / "t.csv") == 0
    assert pd.read_csv(tmp_path / "t.csv")["class"].tolist() == ["'=1+1", "b,c", "é"]


@needs_torch
def test_a_failure_names_the_file_and_leaves_the_outputs_alone(tmp_path, capsys):
    source, out = idx_source(tmp_path / "images"), tmp_path / "t.csv"
    broken = source / "t10k-images-idx3-ubyte.gz"
    broken.write_bytes(broken.read_bytes()[:100])
    out.write_text(earlier := "image,feature_1\n")
    assert features(source, "--out", out, "--save-network", tmp_path / "net.npz") == 2
    assert f"{broken} is truncated" in capsys.readouterr().err
    assert out.read_text() == earlier
    assert sorted(tmp_path.iterdir()) == [source, out]


@needs_torch
def test_an_unwritable_network_file_is_refused_before_training(trained, tmp_path, capsys):
    flags = ["--out", tmp_path / "t.csv", "--save-network", tmp_path / "missing" / "net.npz"]
    assert features(trained / "images", *flags) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "net.npz cannot be written" in line


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--epochs 0", "--epochs must be a whole number of at least 1"),
        ("--seed -1", "--seed must be a whole number of at least 0"),
        ("--size 5000", "--size must be at most 128"),
        ("--bits 4", "--bits must be from 8 to 16"),
        ("--jobs 0", "--jobs must not be 0"),
        ("--save-network net.pt", "--save-network must end in .npz"),
        ("--network net.npz --seed 0", "--seed is for training"),
    ],
)
def test_bad_flags_are_refused(tmp_path, capsys, flags, message):
    assert features(tmp_path, "--out", tmp_path / "t.csv", *flags.split()) == 2
    assert message in capsys.readouterr().err


def test_without_torch_the_command_says_how_to_get_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert features(tmp_path, "--out", tmp_path / "t.csv") == 2
    assert 'pip install ".[images]"' in capsys.readouterr().err


def test_nothing_else_loads_torch():
    script = "import sys, uncertainty.cli; sys.exit('torch' in sys.modules)"
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", script], cwd=root, check=False).returncode == 0


@needs_torch
def test_a_foreign_table_or_archive_is_replaced_only_by_force(trained, tmp_path):
    out, network = tmp_path / "o.csv", tmp_path / "n.npz"
    words = [
        trained / "images",
        "--size",
        4,
        "--epochs",
        1,
        "--out",
        out,
        "--save-network",
        network,
    ]
    np.savez(network, mine=[1])
    assert (features(*words), list(tmp_path.iterdir())) == (2, [network])
    assert [features(*words, "--force"), features(*words)] == [0, 0]
    out.write_text("image,class\n")
    assert features(*words) == 2
