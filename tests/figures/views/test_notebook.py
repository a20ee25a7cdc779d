import json
import re
from html.parser import HTMLParser
from operator import call

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import uncertainty as um
from tests.figures.views.unpack import unpack_field
from uncertainty.figures.exports import notebook
from uncertainty.figures.jobs import Job, Runner, Unique
from uncertainty.figures.views.sweep import own

BLOBS = um.load_scenario("two-blobs")
PLANE = ["u", "v"]


class Cell(HTMLParser):
    """What a browser makes of a viewer's output."""

    def __init__(self, viewer):
        super().__init__()
        self.tags = []
        self.feed(viewer._repr_html_())
        content = json.loads(re.search(r'type="application/json">(.*?)</script>', self.page)[1])
        self.scene, self.payloads = content["scene"], content["payloads"]
        self.stops, self.opening = self.scene["axis"]["values"], self.scene["view"]["maps"]

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.page = dict(attributes).get("srcdoc")

    def map(self, layer, stop):
        key = self.scene["rows"][0]["fields"][layer][self.stops.index(stop)]
        return unpack_field(self.payloads[key])

    @property
    def words(self):
        return " ".join(s for one in self.payloads.values() for s in one.get("sentences", []))


def to_four_digits(values):
    return pytest.approx(values, rel=1e-4, abs=1e-12)


@pytest.fixture(scope="module")
def table():
    rng, codes = np.random.default_rng(0), np.arange(60) % 2
    X = pd.DataFrame(rng.normal(size=(60, 3)) + codes[:, None], columns=["u", "v", "w"])
    X = X.assign(w=X["w"].mask(rng.random(60) < 0.2), site=rng.choice(["x", "y"], 60))
    return um.Dataset(X, np.array(["no", "yes"])[codes])


def pipeline(model):
    encoder = OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((encoder, ["site"]), remainder=SimpleImputer())
    return make_pipeline(columns, FunctionTransformer(lambda X: X), model)  # It has no digest.


@pytest.mark.slow
def test_each_stop_shows_the_ensemble_of_that_size():
    cell = Cell(um.explore(BLOBS, n_members=3, n_train=50, seed=4))
    assert cell.stops == [30, 45, 50]
    assert cell.opening == ["expected_entropy", "jsd", "dirichlet_entropy", "log_count_density"]
    for n in cell.stops:
        model = um.GenerativeClassifier(um.KDE())
        maps = um.fit_ensemble(BLOBS, model, n_train=n, n_members=3, seed=4).maps()
        for layer in cell.opening:
            assert cell.map(layer, n) == to_four_digits(maps[layer])


def test_a_pipeline_on_text_and_gaps_is_sliced_and_opens_on_maps_that_it_has(table):
    model, where = pipeline(LogisticRegression()), {"features": PLANE, "at": table.X.iloc[3]}
    cell = Cell(um.explore(table, model, n_members=4, **where))
    maps = um.fit_ensemble(table, model, n_members=4).maps(**where)
    assert cell.opening == ["expected_entropy", "jsd", "total_entropy", "predicted"]
    assert cell.map("jsd", 60) == to_four_digits(maps["jsd"])
    assert cell.scene["frame"]["titles"] == PLANE
    assert maps.caption
    assert maps.caption in cell.words


def test_a_wide_slice_names_every_value_that_it_holds():
    wine = um.load_dataset("wine", features=range(13))
    ensemble = um.fit_ensemble(wine, um.GaussianClassifier(), n_members=2)
    assert "proline = 777" in Cell(um.explore(ensemble, features=[0, 1], at={"proline": 777})).words


def test_a_fitted_forest_is_not_refitted_and_its_slider_counts_trees(table, monkeypatch):
    forest = RandomForestClassifier(7, min_samples_leaf=4, random_state=0)
    model = pipeline(forest).fit(table.X, table.y)
    monkeypatch.setattr(DecisionTreeClassifier, "_fit", None)
    cell = Cell(um.explore(um.as_ensemble(model, table), features=PLANE))
    assert cell.stops == [2, 3, 5, 7]
    p = um.as_ensemble(model, table).maps(features=PLANE).predictions.p
    for count in cell.stops:
        assert cell.map("jsd", count).ravel() == to_four_digits(um.measures.jsd(p[:count]))


def test_fewer_members_are_the_smaller_ensemble():
    def fitted(count):
        return um.fit_ensemble(BLOBS, um.GaussianClassifier(), n_members=count)

    cell = Cell(um.explore(fitted(4), measures=["variance_epistemic"]))
    expected = fitted(3).maps()["variance_epistemic"]
    assert cell.map("variance_epistemic", 3) == to_four_digits(expected)
    assert list(cell.scene["layers"]) == ["variance_epistemic", "predicted"]


def test_one_fitted_classifier_has_one_stop_and_no_epistemic_map(table):
    model = pipeline(LogisticRegression()).fit(table.X, table.y)
    cell = Cell(um.explore(um.as_ensemble(model, table), features=PLANE))
    assert (cell.stops, cell.opening) == ([1], ["total_entropy", "predicted"])


def test_a_size_that_the_model_refuses_is_left_out_with_its_reason():
    cell = Cell(um.explore(BLOBS, KNeighborsClassifier(40), n_members=2, n_train=45))
    assert cell.stops == [45]
    assert re.search("leaves out N = 30: .*n_neighbors", cell.words)


def test_names_stay_text_and_the_file_is_the_cells_page(tmp_path):
    X, hostile = np.random.default_rng(0).normal(size=(20, 2)), '"></iframe></script><img {é}&lt;'
    table = um.Dataset(
        X, np.resize([hostile, "b"], 20), feature_names=[hostile, "$v"], title=hostile
    )
    viewer = um.explore(table, n_members=5)
    cell = Cell(viewer)
    assert cell.tags == ["div", "p", "iframe"]
    assert "<img" not in cell.page
    assert cell.scene["classes"][0]["name"] == hostile
    assert viewer.save(str(tmp_path / "maps.html")).read_text(encoding="utf-8") == cell.page


def test_the_default_output_is_under_four_megabytes():
    viewer = um.explore(um.load_scenario("six-three-one"), n_members=3)
    assert len(Cell(viewer).stops) == 8
    assert len(viewer._repr_html_().encode()) < 4_000_000


def test_what_cannot_be_shown_is_refused_with_the_cause(table):
    ensemble = um.fit_ensemble(BLOBS, LogisticRegression(), n_members=2)
    for cause, given, options in [
        ("fitted already, so classifier", ensemble, {"classifier": LogisticRegression()}),
        ("fitted already, so seed", ensemble, {"seed": 1}),
        ("needs a density", ensemble, {"measures": ["log_count_density"]}),
        ("no measure 'jds'", ensemble, {"measures": "jds"}),
        ("one to 4 maps, not 0", ensemble, {"measures": []}),
        ("features must be two of the columns u, v", table, {}),
        ("Scenario or a Dataset", table.X, {}),
        ("as_ensemble", LogisticRegression(), {}),
    ]:
        with pytest.raises(um.InputError, match=cause):
            um.explore(given, **options)


def test_the_slider_runs_through_a_parameter_on_the_same_training_sets():
    options = {"n_members": 3, "n_train": 40, "seed": 2}
    model = um.GenerativeClassifier(um.KDE(2.0))
    cell = Cell(um.explore(BLOBS, model, slider={"bandwidth": np.array([2, 0.1, 0.5])}, **options))
    assert (cell.stops, cell.scene["view"]["stop"], model.density.bandwidth) == (
        [0.1, 0.5, 2],
        2,
        2,
    )
    for width in cell.stops:
        direct = um.fit_ensemble(BLOBS, um.GenerativeClassifier(um.KDE(width)), **options)
        assert cell.map("jsd", width) == to_four_digits(direct.maps()["jsd"])


def test_a_fitted_ensemble_can_have_the_prior_on_its_slider():
    ensemble = um.fit_ensemble(BLOBS, um.GaussianClassifier(), n_members=3)
    cell = Cell(um.explore(ensemble, slider={"dirichlet_prior": [0.1, 1, 5]}))
    for prior in (0.1, 1, 5):
        expected = ensemble.maps(dirichlet_prior=prior)["dirichlet_entropy"]
        assert cell.map("dirichlet_entropy", prior) == to_four_digits(expected)
    with pytest.raises(um.InputError, match="fitted already"):
        um.explore(ensemble, slider={"C": [1, 2]})


def test_a_value_that_the_classifier_refuses_loses_its_stop():
    slider = {"n_neighbors": [0, 1, 5]}
    cell = Cell(um.explore(BLOBS, KNeighborsClassifier(), slider=slider, n_members=2, n_train=30))
    assert cell.stops == [1, 5]
    assert "leaves out n_neighbors = 0" in cell.words


@pytest.mark.parametrize(
    ("slider", "words"),
    [
        ("bandwidth", "one parameter"),
        ({"bandwidth": [1, 1.0]}, "different finite"),
        ({"bandwidth": [1, np.nan]}, "different finite"),
        ({"bandwidth": range(10**12)}, "2 to 25"),
        ({"depth": [1, 2]}, "cannot set 'depth'"),
        ({"dirichlet_prior": [0, 1]}, "dirichlet_prior"),
    ],
)
def test_a_bad_slider_is_refused(slider, words):
    with pytest.raises(um.InputError, match=words):
        um.explore(BLOBS, slider=slider, n_members=2)


def test_the_maps_stay_where_no_row_is_held_out(monkeypatch):
    def refuse(*_, **__):
        raise um.InputError("Every member has seen every row.")

    monkeypatch.setattr(um.Ensemble, "held_out", refuse)
    cell = Cell(um.explore(BLOBS, n_members=2, n_train=45))
    assert (cell.stops, cell.scene["charts"]) == ([30, 45], [])
    assert "There are no curves here. Every member has seen every row." in cell.words


def test_each_stop_is_fitted_once_and_no_fit_is_kept(monkeypatch):
    sizes, run = [], Runner()

    def fit(*arguments, **options):
        sizes.append(options["n_train"])
        return um.fit_ensemble(*arguments, **options)

    monkeypatch.setattr(own, "fit_ensemble", fit)
    monkeypatch.setattr(notebook, "Runner", lambda: run)
    um.explore(BLOBS, n_members=2, n_train=50)
    assert sorted(sizes) == [30, 45, 50]
    assert not any(isinstance(one, um.Ensemble) for one in run.results.values())


def test_two_models_without_a_digest_never_share_a_result():
    run, jobs = Runner(), [Job(call, Unique(lambda k=k: k)) for k in range(2)]
    assert list(map(run, jobs)) == [0, 1]
