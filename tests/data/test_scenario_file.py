import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import uncertainty.data
from uncertainty import Component, Grid, Group, InputError, Scenario, load_scenario
from uncertainty.data import SCENARIOS
from uncertainty.data.scenarios.file import parse_scenario, scenario_text

FILE = """
version = 1
window = { x = [-1, 1], y = [0, 2] }
[[classes]]
name = "Été"
prior = 2
components = [{ mean = [0, 1], weight = 3 }]
[[classes]]
name = "B"
components = [{ mean = [1, 1], covariance = [[2, 1], [1, 2]] }]
"""


def load_text(folder, text, encoding="utf-8"):
    path = folder / "mine.toml"
    path.write_text(text, encoding=encoding)
    return load_scenario(path)


def test_every_shipped_file_is_listed():
    folder = Path(uncertainty.data.__file__).with_name("scenarios") / "builtin"
    assert {path.stem for path in folder.iterdir()} == set(SCENARIOS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_gives_the_scenario_built_in_code(tmp_path, encoding):
    summer = Group("Été", (Component((0, 1), weight=3),), prior=2)
    other = Group("B", (Component((1, 1), ((2, 1), (1, 2))),))
    assert load_text(tmp_path, FILE, encoding) == Scenario((summer, other), Grid((-1, 1), (0, 2)))


def test_a_changed_file_is_read_again(tmp_path):
    assert load_text(tmp_path, FILE) != load_text(tmp_path, FILE.replace("prior = 2", "prior = 5"))


def test_the_documented_example_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert load_text(tmp_path, example).unseen.prior == 0.05


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 3", "version 3"),
        ("version = 1", "", "version missing"),
        ("version = 1", "version = ", "not TOML"),
        ("prior", "priors", "unknown key priors"),
        ("prior = 2", "prior = true", "prior of class Été"),
        ("mean = [0, 1], ", "", "Component 1 of class Été lacks the key mean"),
        ("mean = [0, 1]", 'mean = "left"', "mean of component 1"),
        ("mean = [0, 1]", "mean = [0, 1, 2]", "two numbers"),
        ("[[2, 1], [1, 2]]", "[[2, 1], [1]]", "covariance of component 1 of class B"),
        ("[{ mean = [0, 1], weight = 3 }]", "3", "list of tables"),
        ('name = "B"', "name = 2", "name in text"),
        ("x = [-1, 1]", "x = [1, -1]", "low, high"),
        ("x = [-1, 1]", "x = [-1e300, 1]", "window's x must lie between"),
        ("x = [-1, 1]", "x = [1e8, 100000000.01]", "too narrow"),
        ("y = [0, 2]", "y = [0, 2], shape = [9, 99999]", "shape must lie between"),
        ("mean = [0, 1]", "mean = [0, 1e12]", "mean of component 1 of class Été must lie"),
        ("[[2, 1], [1, 2]]", "[[1e-30, 0], [0, 1]]", "variance of component 1 of class B"),
        ("prior = 2", "prior = 1e308", "prior of class Été must lie"),
        pytest.param("prior = 2", "prior = " + "9" * 400, "unusable value", id="overflow"),
        pytest.param("prior = 2", "prior = " + "[" * 5000, "not TOML", id="nesting"),
        pytest.param("prior = 2", "#" * 10**6, "over 1 MB", id="size"),
        pytest.param(
            "[{ mean", "[" + "{ mean = [0, 0] }," * 50 + "{ mean", "limit is 50", id="parts"
        ),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, words):
    with pytest.raises(InputError, match=words):
        load_text(tmp_path, FILE.replace(old, new))


def test_too_many_classes_are_refused(tmp_path):
    extra = (f'[[classes]]\nname = "{n}"\ncomponents = [{{ mean = [0, 0] }}]\n' for n in range(99))
    with pytest.raises(InputError, match="101 classes, and the limit is 100"):
        load_text(tmp_path, FILE + "".join(extra))


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_built_in_scenario_is_written_and_read_back(name):
    assert parse_scenario(scenario_text(load_scenario(name)).encode()) == load_scenario(name)


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.text() | st.text("\"'\\\n\r\x00\x7f#[é😀"), st.floats(-1e9, 1e9), st.floats(1e-9, 1e9))
def test_any_names_and_numbers_are_written_and_read_back(text, place, size):
    component = Component((place, 0), ((size, size / 3), (size / 3, size)), size)
    groups = Group(f"a{text}", (component,), size), Group(f"{text}B", (component,) * 2)
    scenario = Scenario(groups, Grid((0, size), (0, 1), (9, 7)), title=text, description=text)
    assert parse_scenario(scenario_text(scenario).encode()) == scenario


def test_an_unknown_id_lists_the_known_ones():
    with pytest.raises(InputError, match="six-three-one"):
        load_scenario("six-three-two")
