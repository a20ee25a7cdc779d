import numpy as np
import pytest

from tests.support import assert_close, load_reference
from uncertainty import InputError
from uncertainty.evaluation.rejection.metrics import levels_passed, set_metric_curves
from uncertainty.rejection import set_metrics


@pytest.mark.parametrize("case", load_reference("conformal")["cases"], ids=lambda c: c["name"])
def test_reference_metrics_level_by_level_and_all_at_once(case):
    y, predicted = np.array(case["test_labels"]), np.array(case["predicted"])
    alphas = np.array([level["alpha"] for level in case["levels"]])
    passed = levels_passed(np.array(case["p_values"]), alphas)
    curves = set_metric_curves(passed, y, predicted, len(alphas))
    for index, level in enumerate(case["levels"]):
        metrics = set_metrics(level["sets"], y, predicted)
        for name in level.keys() - {"alpha", "sets"}:
            values = [getattr(metrics, name), getattr(curves, name)[index]]
            if level[name] is None:
                assert np.isnan(values).all()
            else:
                assert_close(values, level[name], 1e-15)


def test_an_unseen_class_is_never_right():
    metrics = set_metrics([[0, 1], [1, 1], [0, 0], [1, 1]], [-1, -1, -1, 1], [1, 1, 1, 1])
    assert (metrics.rejection_rate, metrics.n_kept) == (1 / 4, 3)
    assert (metrics.set_accuracy, metrics.kept_accuracy) == (1 / 3, 1 / 3)
    assert (metrics.label_precision, metrics.discounted_accuracy) == (1 / 5, 1 / 6)


@pytest.mark.parametrize("beta", [0.5, 1, 3])
def test_f_beta(beta):
    metrics = set_metrics([[1, 1], [1, 0], [0, 1]], [0, 0, 0], [0, 0, 1])
    assert_close(metrics.f_beta(beta), (1 + beta**2) / (4 / 2 + beta**2 * 3 / 2), 1e-15)
    assert set_metrics([[0, 1]], [0], [1]).f_beta(beta) == 0
    assert np.isnan(set_metrics([[0, 0]], [0], [1]).f_beta(beta))


@pytest.mark.parametrize(
    ("sets", "y", "predicted", "words"),
    [
        ([[0.3, 0.9]], [0], [0], "booleans"),
        ([[1, 0]], ["A"], [0], "y must hold a column position"),
        ([[1, 0]], [2], [0], "from -1 to 1"),
        ([[1, 0]], [0.5], [0], "column position"),
        ([[1, 0]], [0, 1], [0], "each of the 1"),
        ([[1, 0]], [-1], [-1], "predicted must"),
    ],
)
def test_refusals(sets, y, predicted, words):
    with pytest.raises(InputError, match=words):
        set_metrics(sets, y, predicted)
