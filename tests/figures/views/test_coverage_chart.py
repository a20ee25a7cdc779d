import numpy as np

from tests.support import assert_close, opened
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.reject.charts import STOPS, coverage_payload
from uncertainty.figures.views.reject.settings import RejectSettings


def test_coverage_is_drawn_as_its_distance_from_the_promise():
    settings = opened(RejectSettings, {"estimator": "gaussian", "train": 400})
    study = Runner()(settings.plan.job)
    payload, codes = coverage_payload(study), study.test.codes
    assert payload["promise"]["y"] == [0, 0]
    steps = zip(STOPS, payload["observed"]["steps"], payload["chance"]["steps"], strict=True)
    for alpha, dots, bars in steps:
        shares = [(study.p_values[codes == k, k] > alpha).mean() for k in range(len(study.classes))]
        covered = study.p_values[np.arange(len(codes)), codes] > alpha
        top = study.probabilities.max(axis=1)
        known, sure = codes >= 0, top >= np.sort(top)[len(top) // 4 - 1]
        shares += [covered[part].mean() for part in (known, known & sure, known & ~sure)]
        assert_close(dots["y"], np.subtract(shares, 1 - alpha), 1e-5)
        assert_close(dots["customdata"], shares, 1e-5)
        level = study.alphas.tolist().index(alpha)
        reach = study.coverage.expected[:, level] + 2 * study.coverage.standard_error[:, level]
        assert_close(bars["y"][1:12:3], np.minimum(reach, 1) - (1 - alpha), 1e-5)
