from itertools import pairwise

import numpy as np
import pytest

from tests.browser.test_explore import numbers
from uncertainty.cli import main


@pytest.mark.parametrize(("middle", "spread"), [(1e9, 1), (-2.3, 1e-5), (52_340, 900), (0, 1e-7)])
def test_tick_labels_are_right_and_readable_in_any_units(visit, tmp_path, middle, spread):
    X = middle + spread * np.random.default_rng(0).normal(size=(30, 2))
    table, page = tmp_path / "table.csv", tmp_path / "maps.html"
    rows = (f"{x!r},{y!r},{'ab'[i % 2]}" for i, (x, y) in enumerate(X.tolist()))
    table.write_text("\n".join(["u,v,label", *rows]))
    flags = ["--estimator", "gaussian", "--members", "2"]
    assert main(["maps", str(table), "--out", str(page), *flags]) == 0
    panel = visit(page.as_uri(), phone=True).complete().maps.first

    labels = panel.locator(".xtick text").all()
    boxes = [label.bounding_box() for label in labels]
    assert len(boxes) >= 2
    assert all(one["x"] + one["width"] < next_["x"] for one, next_ in pairwise(boxes))
    edge = panel.locator(".ytitle").bounding_box()
    assert edge["x"] >= panel.locator(".stage").bounding_box()["x"] - 1
    for label in panel.locator(".ytick text").all():
        assert label.bounding_box()["x"] >= edge["x"] + edge["width"]

    left, right = panel.locator(".plot").evaluate("plot => plot.layout.xaxis.range")
    canvas = panel.locator("canvas").bounding_box()
    shift = sum(numbers(panel.locator(".xtitle").text_content().replace(" ", "")))
    for label, box in zip(labels, boxes, strict=True):
        share = (numbers(label.text_content())[0] - shift - left) / (right - left)
        middle_of_label = box["x"] + box["width"] / 2
        assert middle_of_label == pytest.approx(canvas["x"] + share * canvas["width"], abs=1.5)
