import pickle

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from uncertainty import Dataset, Grid, InputError, fit_ensemble, load_scenario
from uncertainty.data.sampling import model_seed
from uncertainty.models import forest
from uncertainty.models.catalog import SLOT
from uncertainty.models.forest import ForestMember, fit_forest
from uncertainty.models.scoring import ForeignMember, log_probabilities
from uncertainty.models.seeding import fit_seeded
from uncertainty.settings import Query

ROW = load_scenario("three-in-a-row")


class Subclass(RandomForestClassifier):
    pass


def assert_members_are_scikit_learns(source, model, n, kind):
    ensemble = fit_ensemble(source, model, n_train=n, n_members=2, seed=3)
    queries = ensemble.draws.inputs.points(source.test_rows().X)
    for number, (X, y) in enumerate(ensemble.training_sets):
        member = pickle.loads(pickle.dumps(ensemble.members[number]))
        twin = fit_seeded(model, model_seed(3, number), ensemble.draws.inputs.points(X), y)
        assert type(member) is kind
        assert np.array_equal(member.log_joint(queries), log_probabilities(twin, queries))
        if queries.shape[1] == 2:
            grid = Grid(source.window.x, source.window.y, (37, 52))
            on_grid = member.log_joint_grid(grid, len(source.classes))
            assert np.array_equal(on_grid, log_probabilities(twin, grid.points))


@pytest.mark.parametrize("n", [3, 45, 5000])
def test_the_dashboards_forest_is_scikit_learns_to_the_last_bit(n):
    assert_members_are_scikit_learns(
        ROW, SLOT.read(Query({"estimator": "forest"})).build(ROW), n, ForestMember
    )


@pytest.mark.parametrize("d", [2, 10])
@pytest.mark.parametrize("settings", [{}, {"max_depth": 3}, {"random_state": 7}], ids=str)
def test_so_is_a_users_forest_on_a_table_with_ties(d, settings):
    rng = np.random.default_rng(0)
    table = Dataset(rng.normal(size=(200, d)).round(1), rng.choice(["b", "a", "c"], 200))
    model = RandomForestClassifier(4, **settings)
    assert_members_are_scikit_learns(table, model, 200, ForestMember)


@pytest.mark.parametrize(
    "model",
    [
        Subclass(2),
        ExtraTreesClassifier(2),
        RandomForestClassifier(2, class_weight="balanced"),
        RandomForestClassifier(2, min_samples_leaf=0.1),
        RandomForestClassifier(2, random_state=np.random.RandomState(0)),
    ],
    ids=["subclass", "extra", "weights", "share", "generator"],
)
def test_any_other_forest_fits_itself(model):
    assert_members_are_scikit_learns(ROW, model, 50, ForeignMember)


def test_so_does_every_forest_if_scikit_learn_changes_its_builder(monkeypatch):
    monkeypatch.setattr(forest, "internals", None)
    monkeypatch.setattr(forest, "_builder_is_known", forest._builder_is_known.__wrapped__)
    assert_members_are_scikit_learns(ROW, RandomForestClassifier(2), 50, ForeignMember)


@pytest.mark.parametrize("offset", [0, 1e-9, -1e-9, 2.0**23])
def test_cells_on_a_threshold_or_rounded_onto_one_go_scikit_learns_way(offset):
    rng = np.random.default_rng(0)
    X, codes = rng.integers(0, 9, (150, 2)) + offset, rng.integers(0, 2, 150)
    grid = Grid((offset, offset + 8), (offset, offset + 8), (17, 33))
    model = RandomForestClassifier(5, random_state=0)
    ours = fit_forest(model, 0, X, codes).log_joint_grid(grid, 2)
    assert np.array_equal(ours, log_probabilities(model.fit(X, codes), grid.points))


def test_a_bad_setting_is_refused_by_name():
    with pytest.raises(InputError, match="max_depth"):
        fit_ensemble(ROW, RandomForestClassifier(max_depth=0))
