import numpy as np
import pytest

from tests.support import assert_close
from uncertainty.figures.views.sweep.probe import CORNERS, members_payload
from uncertainty.figures.views.sweep.results import ProbeValues


def drawn(members, row=0, n_rows=1):
    payload = members_payload(ProbeValues(np.array(members), None, {}), row, n_rows)
    return [
        np.array([payload[name]["x"], payload[name]["y"]], float).T
        for name in ("members", "credal")
    ]


def test_the_hull_joins_the_outer_members():
    outer = np.array([[0.8, 0.1, 0.1], [0.1, 0.6, 0.3], [0.3, 0.1, 0.6]])
    _, outline = drawn([outer.mean(axis=0), *outer])
    assert np.array_equal(outline[0], outline[-1])
    assert_close(sorted(outline[:-1].tolist()), sorted((outer @ CORNERS).tolist()), 1e-5)


@pytest.mark.parametrize("shares", [[0.3, 0.1, 0.9, 0.5], [0.2, 0.7], [1.0, 1.0, 1.0]])
def test_members_on_a_line_give_a_segment(shares):
    _, outline = drawn([[1 - share, share, 0] for share in shares])
    assert outline.tolist() == [[min(shares), 0], [max(shares), 0], [min(shares), 0]]


@pytest.mark.parametrize(("n_classes", "n_strips"), [(2, 1), (5, 5)])
def test_each_strip_has_a_box_that_just_holds_its_members(n_classes, n_strips):
    members = np.random.default_rng(0).dirichlet([1] * n_classes, 7)
    dots, outline = drawn(members, 1, 3)
    boxes = np.vstack([outline, [np.nan] * 2]).reshape(n_strips, 6, 2)[:, :5]
    for box, own in zip(boxes, dots.reshape(7, n_strips, 2).swapaxes(0, 1), strict=True):
        assert (box[:, 0].min(), box[:, 0].max()) == (own[:, 0].min(), own[:, 0].max())
        assert box[:, 1].min() < own[:, 1].min() < own[:, 1].max() < box[:, 1].max()
    assert np.nanmin(drawn(members, 0, 3)[1][:5, 1]) > boxes[0, :, 1].max()
