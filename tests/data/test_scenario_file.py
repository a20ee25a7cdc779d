import re
from pathlib import Path

import pytest

import uncertainty.data
from uncertainty import Component, Grid, Group, InputError, Scenario, load_scenario
from uncertainty.data import SCENARIOS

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
    folder = Path(uncertainty.data.__file__).with_name("scenarios")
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
        ("version = 1", "version = 2", "version 2"),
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
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, words):
    with pytest.raises(InputError, match=words):
        load_text(tmp_path, FILE.replace(old, new))


def test_an_unknown_id_lists_the_known_ones():
    with pytest.raises(InputError, match="six-three-one"):
        load_scenario("six-three-two")
