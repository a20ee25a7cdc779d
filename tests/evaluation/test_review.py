import numpy as np
import pandas as pd
import pytest

from uncertainty import Dataset, load_scenario
from uncertainty.ensemble.scores import Scores
from uncertainty.evaluation.review import reasons
from uncertainty.evaluation.unusual import Unusual
from uncertainty.measures.predictions import Predictions

RNG = np.random.default_rng(0)
HEIGHT = np.linspace(150, 200, 300)
PEOPLE = pd.DataFrame(
    {
        "height": HEIGHT,
        "span": HEIGHT + RNG.normal(size=300),
        "reach": HEIGHT + RNG.normal(size=300),
        "age": pd.array([None, *RNG.integers(20, 60, 299)], "Int64"),
        "town": RNG.choice(["Ayr", "Ely"], 300),
        "name": [f"person {number}" for number in range(300)],
    }
)
TABLE = Dataset(PEOPLE, np.resize(["a", "b", "c"], 300))
USUAL = {"height": 160, "span": 160, "reach": 160, "age": 40, "town": "Ely", "name": "new"}


def said(*members):
    """Scores for one row, from each member's probabilities."""
    return Scores(Predictions.of(np.array(members)[:, None]))


@pytest.mark.parametrize(
    ("members", "why"),
    [
        ([[0.1, 0.4, 0.5]] * 2, "torn between c (50%) and b (40%)"),
        (
            [[0.98, 0.01, 0.01], [0.1, 0.01, 0.89]],
            "the members disagree between a (54%) and c (45%)",
        ),
        ([[0.95, 0.01, 0.04]] * 2, "slightly torn between a (95%) and c (4%)"),
        ([[1e-9, 1, 1e-9]] * 2, "next to no doubt about b"),
    ],
)
def test_a_usual_row_is_explained_by_its_probabilities(members, why):
    assert reasons(said(*members), pd.DataFrame([USUAL]), TABLE) == [why]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"height": 1.6}, "height is 1.6, outside their range of 150 to 200"),
        ({"height": 1e308}, "height is 1e+308, outside their range of 150 to 200"),
        ({"span": 195}, "span is 195, which is high for such a row"),
        ({"town": "Rye"}, "town is “Rye”, which it never is in training"),
        ({"span": None}, "span is missing, which it never is in training"),
    ],
)
def test_an_unusual_row_names_its_feature(change, why):
    row = pd.DataFrame([USUAL | change]).iloc[:, ::-1]
    found = reasons(said([0.1, 0.4, 0.5], [0.1, 0.4, 0.5]), row, TABLE)
    assert found == [f"unlike the training rows: {why}"]


def test_a_gap_is_usual_where_training_has_gaps():
    row = pd.DataFrame([USUAL | {"age": None}])
    assert Unusual(PEOPLE, TABLE.feature_names).describe(row) == [""]


def test_scenarios_and_texts_have_reasons():
    blobs, even = load_scenario("two-blobs"), said([0.5, 0.5], [0.5, 0.5])
    assert f"rows: {blobs.feature_names[1]} is 90, outside" in reasons(even, [[0, 90]], blobs)[0]
    texts = Dataset(["red sky", "blue sea", "red sea"], ["a", "b", "a"])
    assert reasons(even, ["green sea"], texts) == ["torn between a (50%) and b (50%)"]


@pytest.mark.parametrize("n_features", [1, 2, 30])
def test_few_rows_from_the_training_distribution_are_unusual(n_features):
    training, new = np.random.default_rng(1).normal(size=(2, 1500, n_features))
    assert Unusual(training, ["x"] * n_features).describe(new).count("") > 0.985 * len(new)
