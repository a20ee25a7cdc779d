from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.settings import Query


def test_a_note_names_a_parameter_once():
    query = Query({"members": "many", "seed": "any"})
    ExploreSettings.read(query)
    assert sorted(one.split(" must")[0] for one in query.problems) == [
        "Models (members)",
        "Seed (seed)",
    ]
