import numpy as np
import pytest

from uncertainty.figures.plots.scales import position
from uncertainty.figures.views.registry import VIEWS
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.declaration import Scale


@pytest.mark.parametrize("page", ["explore", "compare"])
def test_the_log_scale_recolors_the_epistemic_maps_and_computes_nothing_anew(page):
    view = VIEWS[page]
    usual, log = (view.scene(view.settings.from_query(link)) for link in ({}, {"log": 1}))
    assert [job.key for job in log.jobs] == [job.key for job in usual.jobs]
    changed = {id_ for id_, layer in log.layers.items() if layer != usual.layers[id_]}
    assert changed == {id_ for id_ in MEASURES if MEASURES[id_].kind == "epistemic"} & {*log.layers}
    bar = log.layers["jsd"].bar
    assert bar.labels == ["≤1e−4", "0.001", "0.01", "0.1", "1"]
    assert bar.positions == pytest.approx(np.arange(5) / (4 + np.log10(np.log2(3))))
    assert position(Scale(bar.low, bar.high, bar.warp), np.array([-1e-17, 0, 9])) == pytest.approx(
        [0, 0, 1]
    )
