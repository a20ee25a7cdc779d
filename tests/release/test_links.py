"""A link of the release is accepted whole, and shows what it showed then."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pytest

from tests.release import internals
from tests.release.pins import (
    COUNTED,
    REFITTED,
    SCENARIO,
    TABLE,
    assert_kept,
    digest,
    digests,
    recorded,
)

OWN_SCENARIO, OWN_TABLE = "own-6674a40b", "own-d13ad984"
# Each link, and what is read from it besides the view: exports, "map:ID" and "curve:ID".
LINKS = {
    "explore?estimator=kde": "maps.csv curves.csv",
    "explore?scenario=three-in-a-row&estimator=kde&bandwidth=0.7&kernel=t7&seed=3&n=65&members=3"
    "&member=2&prior=0.5&maps=jsd,dirichlet_entropy,predicted&only=2&wide=1&zoom=-2,3,-1,2"
    "&probe=0.5,1&show=boundary,boundaries,truth,counts&present=1&resampling=bootstrap"
    "&regions=-1,1,0,2,2,3,-1,0&curves=variance_epistemic": "maps.csv curves.csv",
    "explore?scenario=wine&x=hue&y=proline&estimator=adaptive-kde&scale=1.5&adaptive=0.3"
    "&members=4&show=none": "maps.csv sizes.csv",
    "explore?scenario=iris&plane=lda&estimator=gaussian&resampling=posterior&members=4": "maps.csv",
    "explore?scenario=wine&plane=pca&estimator=kde&width=number&members=2": "maps.csv",
    f"explore?scenario={OWN_SCENARIO}&estimator=knn&k=4&members=2": "maps.csv",
    f"explore?scenario={OWN_TABLE}&estimator=gaussian&covariance=EEE&members=2": "maps.csv",
    "compare?scenario=cross&rows=4&a=knn&a.k=5&b.bandwidth=2&b.kernel=t7&b.resampling=bootstrap"
    "&c.scale=0.5&c.adaptive=0.4&d=gaussian&d.covariance=VVI&by=jsd&seed=2&n=45&members=3&member=3"
    "&prior=2&maps=total_entropy,dirichlet_entropy&only=1&wide=1&zoom=-2,2,-3,1&probe=0,1"
    "&show=truth&present=1": "maps.csv curves.csv",
    "compare?scenario=iris&plane=pca&rows=2&a=kde&a.width=number&b=forest&members=2": "maps.csv",
    "reject?estimator=gaussian": "rejection.csv curve:metric map:sets",
    "reject?scenario=three-in-a-row&estimator=kde&scale=2&seed=4&alpha=0.2&train=200&metric=f_beta"
    "&beta=2&along=rate&against=gaussian&aleatoric=rescaled_error&new.share=0.2&new.x=1&new.y=4"
    "&new.spread=0.5&wide=1&zoom=-4,4,-3,5&probe=1,1&show=none&present=1": (
        "rejection.csv curve:metric"
    ),
    "reject?scenario=wine&plane=lda&estimator=knn&k=5&hide=2&conformity=probability"
    "&against=none": "rejection.csv map:sets",
    f"calibrate?scenario={OWN_TABLE}&estimator=gaussian&members=2": (
        "calibration.csv curve:score map:probability map:venn_abers_width map:probability_sets"
    ),
    "calibrate?scenario=three-in-a-row&estimator=gaussian&covariance=EEE&resampling=bootstrap"
    "&calibrator=isotonic&calibration=60&class=2&alpha=0.3&score=brier&seed=5&n=45&members=2"
    "&member=2&prior=2&maps=calibrated_error,calibrated_probability,dirichlet_entropy&only=3&wide=1"
    "&zoom=-4,4,-2,2&probe=1,0&show=points,truth&present=1": (
        "calibration.csv curve:score map:calibrated_error map:calibrated_probability"
        " map:dirichlet_entropy"
    ),
    "calibrate?scenario=two-blobs&estimator=gaussian&calibrator=temperature&members=2"
    "&maps=calibrated_probability,venn_abers_low,venn_abers_high": (
        "map:calibrated_probability map:venn_abers_low map:venn_abers_high"
    ),
}
# These fit iteratively, so only the means of bounded numbers are held, and loosely.
REFITTED_LINKS = {
    "explore?": "maps.csv curves.csv",
    "compare?": "curves.csv",
    "reject?": "rejection.csv",
    "calibrate?": "map:error map:calibrated_error",
    "explore?scenario=cross&components=2&covariance=EEE&n=500&members=3": "curves.csv",
    "explore?scenario=two-blobs&components=auto&criterion=icl&members=2": "curves.csv",
    "explore?scenario=iris&plane=pursuit&estimator=logistic&members=5": "curves.csv",
    "compare?scenario=two-blobs&rows=4&a.components=1&b=gaussian&b.covariance=auto&b.criterion=icl"
    "&c=network&n=500&members=2": "curves.csv",
}
UNBOUNDED = ("dirichlet_entropy", "log_count_density", "n_kept")
LESSONS = (
    "two-kinds",
    "more-data",
    "bias-variance-noise",
    "far-from-the-data",
    "dirichlet-prior",
    "bootstrap",
    "what-to-reject",
    "new-class",
    "credal-sets",
    "calibrated",
    "loss",
    "real-images",
)


def read(page, what, is_refitted):
    kind, _, id_ = what.partition(":")
    if kind == "curve":
        return [digest(np.array(values, float)) for values in page.curve(id_)]
    if kind == "map":
        values = page.shown_map(id_)
        return np.abs(values).mean() if is_refitted else digest(values)
    table = pd.read_csv(io.StringIO(page.export(what)))
    if not is_refitted:
        return digests(table)
    means = table.select_dtypes("number").mean().items()
    held = {name: True if name in UNBOUNDED else mean for name, mean in means}
    return held | {"estimator": table["estimator"].unique().tolist()}


def observe(link, wanted, is_refitted=False):
    page = internals.open_link(*link.split("?"), files=(SCENARIO, TABLE))
    numbers = {what: read(page, what, is_refitted) for what in wanted.split()}
    return {"problems": page.problems, "view": page.view} | numbers


CASES = {link: partial(observe, link, wanted) for link, wanted in LINKS.items()}
CASES |= {link: partial(observe, link, wanted, True) for link, wanted in REFITTED_LINKS.items()}


@pytest.mark.parametrize("link", recorded("links"), ids=lambda link: link[:60])
def test_a_link_shows_what_it_showed(link):
    now = CASES[link]()
    assert now["problems"] == []
    then = recorded("links")[link]
    if "estimator=logistic" in link and link.startswith("explore"):
        # The release left the last two panels blank, since this model has no counts.
        filled = [*then["view"]["maps"][:2], "total_entropy", "predicted"]
        then = then | {"view": then["view"] | {"maps": filled}}
    if link.startswith("calibrate") and "venn_abers_width" in then["view"]["maps"]:
        # Two classes also get a map after calibration, behind those that they had.
        more = [*then["view"]["maps"], "calibrated_probability"]
        then = then | {"view": then["view"] | {"maps": more}}
    assert_kept(now, then, REFITTED if link in REFITTED_LINKS else COUNTED)


@pytest.mark.parametrize(("path", "id_"), [(SCENARIO, OWN_SCENARIO), (TABLE, OWN_TABLE)])
def test_a_visitors_file_keeps_its_id(path, id_):
    assert internals.link_id(path) == id_


@pytest.mark.parametrize("id_", LESSONS)
def test_a_lesson_keeps_its_link(id_):
    assert internals.open_lessons(f"lesson={id_}") == ([], id_)


def test_lessons_open_on_their_contents_and_are_presented_from_the_same_one():
    assert internals.open_lessons("") == ([], "all")
    assert internals.open_lessons("present=1") == ([], LESSONS[0])


@pytest.mark.parametrize(
    ("query", "is_editor"), [("", False), ("bring=table", False), ("bring=scenario", True)]
)
def test_the_data_page_keeps_its_links(query, is_editor):
    assert internals.open_data(query) == ([], is_editor)
