"""A user's scenario travels in the link. A table's link names the file and its corrections."""

import base64
import zlib
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest

from tests.support import opened
from uncertainty import Component, Group, InputError, load_scenario, read_table
from uncertainty.data import SCENARIOS
from uncertainty.figures.settings.own import linked_scenario, own_scenario, scenario_file_name
from uncertainty.figures.settings.sources import FileNeeded
from uncertainty.figures.settings.uploads import LABEL, Upload
from uncertainty.figures.views.explore.settings import ExploreSettings

CROSS = load_scenario("cross")
ROWS = (f"{i % 7}.5;{i % 5};{i % 11};{i % 13};{i % 3};{'xy'[i % 2]}" for i in range(60))
CONTENT = "\n".join(['a,1;"b""";c;d;group;kind', *ROWS]).encode()
UPLOAD = Upload("mine.csv", CONTENT).read({})


def link_of(own):
    query = ExploreSettings.from_query(own.choice, [own]).to_query()
    return dict(parse_qsl(urlencode(query)))


@pytest.mark.parametrize("id_", SCENARIOS)
def test_a_stranger_gets_the_scenario_from_the_link(id_):
    scenario = replace(load_scenario(id_), title="Größe & <b>")
    link = link_of(own_scenario(scenario))
    assert len(urlencode(link)) < 1000
    assert opened(ExploreSettings, link).whole == scenario


def test_a_large_scenarios_link_asks_for_its_file():
    means = np.random.default_rng(0).normal(size=(6, 50, 2))
    groups = tuple(Group(str(k), tuple(map(Component, one))) for k, one in enumerate(means))
    link = link_of(own_scenario(replace(CROSS, groups=groups, title="Many blobs")))
    with pytest.raises(FileNeeded, match=r"many-blobs\.toml"):
        ExploreSettings.from_query(link)


def test_a_link_that_is_cut_short_or_unpacks_to_too_much_is_refused():
    drawn = own_scenario(CROSS).link["drawn"]
    for text in (*(drawn[:end] for end in range(0, len(drawn) - 1, 7)), "ü", "*"):
        with pytest.raises(InputError, match="cut short"):
            linked_scenario(text)
    with pytest.raises(InputError, match="over 1 MB"):
        linked_scenario(base64.urlsafe_b64encode(zlib.compress(b" " * 10**7)).decode())


@pytest.mark.parametrize(
    ("title", "name"),
    [("Week 3: Größe", "week-3-größe.toml"), ("../..", "scenario.toml"), ("", "scenario.toml")],
)
def test_a_file_is_named_after_the_title(title, name):
    assert scenario_file_name(replace(CROSS, title=title)) == name


@pytest.mark.parametrize("features", [["a,1", 'b"'], ["c", "a,1"], ["a,1", 'b"', "c"]])
def test_a_tables_link_reads_the_file_as_it_was_corrected(features):
    upload = UPLOAD.corrected("table.separator", ";").corrected(LABEL, "group")
    link = link_of(upload.with_features(features).own)
    assert (link["file"], link["table.label"]) == ("mine.csv", "group")
    again = Upload("mine.csv", CONTENT).read(link).own
    assert again.id == link["scenario"]
    expected = read_table(CONTENT, features=features, label="group")
    assert again.source.feature_names == expected.feature_names
    assert np.array_equal(again.source.X, expected.X)
    assert np.array_equal(again.source.y, expected.y)


def test_a_wide_tables_link_lists_the_few_columns_that_are_left_out():
    X = np.random.default_rng(0).normal(size=(6, 400)).round(2)
    lines = [
        [*(f"f{j}" for j in range(400)), "class"],
        *([*x, "ab"[i % 2]] for i, x in enumerate(X)),
    ]
    upload = Upload("wide.csv", "\n".join(",".join(map(str, line)) for line in lines).encode())
    upload = upload.read({})
    assert upload.with_features(upload.features[1:]).own.link["table.without"] == "f0"


def test_a_refused_correction_keeps_the_last_table_and_can_be_taken_back():
    assert UPLOAD.with_features([]).refusal.startswith("No feature is chosen")
    for refused in (UPLOAD.with_features([]), UPLOAD.read({"table.skip": "many"})):
        assert refused.refusal
        assert refused.own is UPLOAD.own
        assert refused.read({}).refusal == ""


def test_a_new_label_leaves_the_chosen_features():
    upload = UPLOAD.with_features(["c", "d", "group"]).corrected(LABEL, "group")
    assert upload.own.source.feature_names == ("c", "d")


def test_chosen_columns_are_dropped_when_the_columns_change():
    upload = UPLOAD.corrected(LABEL, "group").corrected("table.header", "0")
    assert upload.corrections == {"table.header": "0"}
