"""A link of the release is accepted whole, and with its upgrade step shows what it showed then."""

import io
import re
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
    WITHOUT_GAP,
    assert_kept,
    digest,
    digests,
    recorded,
)

OWN_SCENARIO, OWN_TABLE = "own-6674a40b", "own-d13ad984"
FRESH = "&resampling=fresh"
# Each link, its upgrade step, and what is read from it besides the view: exports, "map:ID" and
# "curve:ID". Accuracies and Calibrate's numbers are now those of the prediction, and are not held.
LINKS = {
    "explore?estimator=kde": (f"{FRESH}&width=rule", "maps.csv"),
    "explore?scenario=three-in-a-row&estimator=kde&bandwidth=0.7&kernel=t7&seed=3&n=65&members=3"
    "&member=2&prior=0.5&maps=jsd,dirichlet_entropy,predicted&only=2&wide=1&zoom=-2,3,-1,2"
    "&probe=0.5,1&show=boundary,boundaries,truth,counts&present=1"
    "&regions=-1,1,0,2,2,3,-1,0&curves=variance_epistemic": (FRESH, "maps.csv"),
    "explore?scenario=wine&x=hue&y=proline&estimator=adaptive-kde&scale=1.5&adaptive=0.3"
    "&members=4&show=none": ("&judge=plane", "maps.csv curve:means"),
    "explore?scenario=iris&plane=lda&estimator=gaussian&resampling=posterior&members=4": (
        "",
        "maps.csv",
    ),
    "explore?scenario=wine&plane=pca&estimator=kde&width=number&members=2": ("", "maps.csv"),
    "explore?scenario=moons&estimator=gaussian-process&slider=length&length=2&noise=0.1&log=1"
    "&target=0.9&members=2": ("&amplitude=fixed", "maps.csv"),
    f"explore?scenario={OWN_SCENARIO}&estimator=knn&k=4&members=2": (FRESH, "maps.csv"),
    f"explore?scenario={OWN_TABLE}&estimator=gaussian&covariance=EEE&members=2": ("", "maps.csv"),
    "compare?scenario=cross&rows=4&a=knn&a.k=5&b.bandwidth=2&b.kernel=t7&b.resampling=bootstrap"
    "&c.scale=0.5&c.adaptive=0.4&d=gaussian&d.covariance=VVI&by=jsd&seed=2&n=45&members=3&member=3"
    "&prior=2&maps=total_entropy,dirichlet_entropy&only=1&wide=1&zoom=-2,2,-3,1&probe=0,1"
    "&show=truth&present=1": (
        "&a.resampling=fresh&c.resampling=fresh&d.resampling=fresh",
        "maps.csv",
    ),
    "compare?scenario=iris&plane=pca&rows=2&a=kde&a.width=number&b=forest&members=2": (
        "",
        "maps.csv",
    ),
    "reject?estimator=gaussian": ("&against=knn", "rejection.csv curve:metric map:sets"),
    "reject?scenario=three-in-a-row&estimator=kde&scale=2&seed=4&alpha=0.2&train=200&metric=f_beta"
    "&beta=2&along=rate&against=gaussian&aleatoric=rescaled_error&new.share=0.2&new.x=1&new.y=4"
    "&new.spread=0.5&wide=1&zoom=-4,4,-3,5&probe=1,1&show=none&present=1": (
        "",
        "rejection.csv curve:metric",
    ),
    "reject?scenario=wine&plane=lda&estimator=knn&k=5&hide=2&conformity=probability&against=none": (
        "",
        "rejection.csv",
    ),
    f"calibrate?scenario={OWN_TABLE}&estimator=gaussian&members=2": ("", ""),
    "calibrate?scenario=three-in-a-row&estimator=gaussian&covariance=EEE&resampling=bootstrap"
    "&calibrator=isotonic&calibration=60&class=2&alpha=0.3&score=brier&seed=5&n=45&members=2"
    "&member=2&prior=2&maps=calibrated_error,calibrated_probability,dirichlet_entropy&only=3&wide=1"
    "&zoom=-4,4,-2,2&probe=1,0&show=points,truth&present=1": ("", "map:dirichlet_entropy"),
    "calibrate?scenario=two-blobs&estimator=gaussian&calibrator=temperature&members=2"
    "&maps=calibrated_probability,venn_abers_low,venn_abers_high": ("", ""),
    "compare?": ("", ""),
    "reject?": ("", ""),
    "calibrate?": ("", ""),
}
# These fit iteratively, so only the means of bounded numbers are held.
REFITTED_LINKS = {
    "explore?": (FRESH, "maps.csv"),
    "explore?scenario=cross&components=2&covariance=EEE&n=500&members=3": (FRESH, "maps.csv"),
    "explore?scenario=two-blobs&components=auto&criterion=icl&members=2": (FRESH, "maps.csv"),
    "explore?scenario=iris&plane=pursuit&estimator=logistic&members=5": ("", "maps.csv"),
    "compare?scenario=two-blobs&rows=3&a.components=1&b=gaussian&b.covariance=auto&b.criterion=icl"
    "&c=network&n=500&members=2": (
        "&a.resampling=fresh&b.resampling=fresh&c.resampling=fresh",
        "maps.csv",
    ),
}
BOUNDED = ["expected_entropy", "jsd"]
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
        return digest(page.shown_map(id_))
    table = pd.read_csv(io.StringIO(page.export(what)))
    if is_refitted:
        return table[BOUNDED].mean().to_dict()
    return digests(table.drop(columns=["estimator", "no_shift_limit"], errors="ignore"))


def observe(link, upgrade, wanted, is_refitted=False):
    link = link.replace(OWN_TABLE, internals.link_id(WITHOUT_GAP))
    opening = "&n=100" * bool(re.search("^(?!reject).*scenario=(iris|wine)", link))
    as_it_is, upgraded = (
        internals.open_link(*one.split("?"), files=(SCENARIO, WITHOUT_GAP))
        for one in (link + opening, link + opening + upgrade)
    )
    numbers = {what: read(upgraded, what, is_refitted) for what in wanted.split()}
    return {"problems": as_it_is.problems + upgraded.problems, "view": as_it_is.view} | numbers


CASES = {link: partial(observe, link, *read_) for link, read_ in LINKS.items()}
CASES |= {link: partial(observe, link, *read_, True) for link, read_ in REFITTED_LINKS.items()}


@pytest.mark.slow
@pytest.mark.parametrize("link", recorded("links"), ids=lambda link: link[:60])
def test_a_link_opens_and_with_its_upgrade_step_shows_what_it_showed(link):
    now = CASES[link]()
    assert now["problems"] == []
    assert_kept(now, recorded("links")[link], REFITTED if link in REFITTED_LINKS else COUNTED)


def test_a_visitors_file_keeps_its_id_if_it_is_read_as_it_was(tmp_path):
    (path := tmp_path / TABLE.name).write_bytes(b"".join(TABLE.read_bytes().splitlines(True)[:41]))
    assert internals.link_id(path) == "own-9f1506c6"
    assert internals.link_id(SCENARIO) == OWN_SCENARIO


@pytest.mark.slow
@pytest.mark.parametrize("id_", LESSONS)
def test_a_lesson_keeps_its_link(id_):
    assert internals.open_lessons(f"lesson={id_}") == ([], id_)


def test_lessons_open_on_their_contents_and_are_presented_from_the_same_one():
    assert internals.open_lessons("") == ([], "all")
    assert internals.open_lessons("present=1") == ([], LESSONS[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "is_editor"), [("", False), ("bring=table", False), ("bring=scenario", True)]
)
def test_the_data_page_keeps_its_links(query, is_editor):
    assert internals.open_data(query) == ([], is_editor)
