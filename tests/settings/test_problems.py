from uncertainty.settings.kinds import Query
from uncertainty.views.explore.settings import ExploreSettings


def test_a_note_names_a_parameter_once():
    query = Query({"members": "many", "seed": "any"})
    ExploreSettings.read(query)
    assert sorted(one.split(" must")[0] for one in query.problems) == [
        "Models (members)",
        "Seed (seed)",
    ]
