"""Files that the release saved open whole, and give what they gave then."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest

import uncertainty as um
from tests.data.images.generated import needs_torch, write_files
from tests.release import internals
from tests.release.pins import (
    EXACT,
    FILES,
    SCENARIO,
    arrays_in,
    assert_kept,
    plain,
    recorded,
    written,
)

NETWORK, FEATURES, MAPS = (FILES / name for name in ("network.npz", "features.csv", "maps.npz"))
NETWORK_2, FEATURES_2 = FILES / "network-2.npz", FILES / "features-2.csv"
SCENARIO_2, REDUCTION = FILES / "scenario-2.toml", FILES / "reduction.npz"
MAPS_COMMAND = (
    "maps",
    SCENARIO,
    "--estimator",
    "kde",
    "--members",
    3,
    "--width",
    "rule",
    "--resampling",
    "fresh",
)
SINGLE_PRECISION = 1e-4

FRUIT = um.Scenario(
    (
        um.Group("apple", (um.Component((0, 0), ((2, 0.5), (0.5, 1))),), prior=2),
        um.Group("pêche", (um.Component((3, 0), weight=3), um.Component((-2, 3)))),
    ),
    um.Grid((-4, 5), (-3, 5), (7, 9)),
    title='Fruit, "ripe"',
    description="Peaches come in two sizes.",
    unseen=um.Group("quince", (um.Component((5, 5)),), prior=0.05),
)


CURVES = um.Scenario(
    (
        um.Group("arc", (um.Arc((0, 0), (1, 3), (0, 270), spread=0.4),)),
        um.Group("path", (um.Polyline(((-4, 0), (0, -3), (4, 0)), spread=0.3),), prior=2),
    ),
    um.Grid((-5, 5), (-4, 4)),
).with_label_noise(0.1)


def write_images(folder):
    """Three classes of 4 × 4 images, which differ in their bright row. No generator is used."""
    codes = np.arange(30) % 3
    pixels = (np.arange(30 * 16) ** 2 % 101).reshape(30, 4, 4, 1)
    pixels[np.arange(30), codes] += 150
    return write_files(folder, pixels.astype(np.uint8), codes)


def feature_table():
    table = um.read_table(FEATURES)
    return {"features": table.feature_names, "X": table.X, "y": table.y}


def lesson():
    """Accuracies and calibration scores were a member's, and are now those of the prediction."""
    opened = internals.open_lesson_file(FILES / "lesson.md")
    for name in ("row", "curve", "before", "after"):
        opened["values"][name] = 0 < opened["values"][name] < 1
    return opened


CASES = {
    "lesson": lesson,
    "reduction": lambda: internals.open_reduction(REDUCTION),
    "feature table": feature_table,
}


@pytest.mark.parametrize("name", recorded("files"))
def test_a_file_opens_whole(name):
    assert_kept(CASES[name](), recorded("files")[name], EXACT)


@pytest.mark.parametrize(("path", "saved"), [(SCENARIO, FRUIT), (SCENARIO_2, CURVES)])
def test_a_scenario_opens_whole(path, saved):
    scenario = um.load_scenario(path)
    assert scenario == saved
    assert (scenario.title, scenario.description) == (saved.title, saved.description)


def test_saved_maps_are_what_the_command_still_writes():
    saved = arrays_in(MAPS)
    assert saved.pop("version") == 1
    assert_kept(written(".npz", *MAPS_COMMAND), plain(saved), EXACT)


@needs_torch
@pytest.mark.parametrize(("network", "table"), [(NETWORK, FEATURES), (NETWORK_2, FEATURES_2)])
def test_a_network_gives_its_table_and_still_leaves_out_what_it_saw(network, table):
    with TemporaryDirectory() as folder:
        now = written(".csv", "features", write_images(Path(folder)), "--network", network)
    saved = pd.read_csv(table)
    assert_kept(now.to_dict("list"), saved.to_dict("list"), SINGLE_PRECISION)
