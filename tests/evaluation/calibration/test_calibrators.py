import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator

from tests.evaluation.calibration.twin import fit_twin
from tests.support import assert_close, logistic_regression
from uncertainty import load_scenario
from uncertainty.evaluation.calibration import calibrators
from uncertainty.evaluation.calibration.calibrators import METHODS


def fit_calibrator(method, p, codes):
    def log(values):
        return np.log(values, out=np.full(values.shape, -np.inf), where=values > 0)

    mend = calibrators.fit_calibrator(method, log(p), codes)
    return lambda queries: mend(log(queries))


@pytest.mark.parametrize(
    ("scenario", "method"),
    [*(("two-blobs", method) for method in METHODS), ("three-in-a-row", "temperature")],
)
def test_it_is_what_scikit_learn_does_to_a_model_with_log_odds(scenario, method):
    source = load_scenario(scenario)
    model = logistic_regression(C=0.02).fit(*source.sample(40))
    (X, y), queries = source.sample(300, seed=1), source.sample_test(50)[0]
    theirs = CalibratedClassifierCV(FrozenEstimator(model), method=method).fit(X, y)
    ours = fit_calibrator(method, model.predict_proba(X), np.searchsorted(source.classes, y))
    assert_close(ours(model.predict_proba(queries)), theirs.predict_proba(queries), 1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scenario", ["two-blobs", "three-in-a-row"])
def test_it_mends_overconfidence_and_leaves_the_truth_alone(scenario, method):
    source = load_scenario(scenario)
    X, y = source.sample(3000)
    truth, codes = source.predict_proba(X), np.searchsorted(source.classes, y)
    bold = truth**2 / (truth**2).sum(axis=1, keepdims=True)
    for p in (bold, truth):
        mended = fit_calibrator(method, p, codes)(p)
        assert np.abs(mended - truth).mean() < 0.4 * np.abs(bold - truth).mean()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("codes", [[0, 1, 2], [0, 2, 2], [1, 1, 1]], ids=str)
def test_few_points_sure_answers_and_absent_classes_give_probabilities(method, codes):
    queries = np.vstack([np.eye(3), [[0.2, 0.5, 0.3], [1e-300, 0.5, 0.5]]])
    p = fit_calibrator(method, np.eye(3), np.array(codes))(queries)
    absent = np.setdiff1d(range(3), codes)
    assert p.min() >= 0
    assert_close(p.sum(axis=1), 1, 1e-12)
    assert np.allclose(p[:, absent], queries[:, absent], rtol=1e-12, atol=0)


DISTORTIONS = {
    "none": lambda p: p,
    "bold": lambda p: p**30,
    "timid": lambda p: p**0.01,
    "tied": lambda p: p.round(1),
    "reversed": lambda p: 1 - p,
    "constant": lambda p: np.ones_like(p) + np.arange(p.shape[1]),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("distortion", DISTORTIONS)
@pytest.mark.parametrize(("n", "n_classes"), [(12, 2), (400, 2), (25, 3), (400, 5)])
def test_it_is_scikit_learns_calibrator_on_any_probabilities(method, distortion, n, n_classes):
    rng = np.random.default_rng(1)
    truth = rng.dirichlet(np.ones(n_classes), n + 200)
    codes = rng.multinomial(1, truth[:n]).argmax(axis=1)
    p = DISTORTIONS[distortion](truth)
    p = p / p.sum(axis=1, keepdims=True)
    assert_close(fit_calibrator(method, p[:n], codes)(p), fit_twin(method, p[:n], codes)(p), 1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_it_is_scikit_learns_calibrator_when_every_point_is_right(method):
    codes, sure = np.arange(40) % 2, np.linspace(0.6, 1, 40)
    p = np.where(np.eye(2)[codes], sure[:, None], 1 - sure[:, None])
    close = 0.5 + np.geomspace(1e-6, 0.5, 30)[:, None] * [1, -1]
    assert_close(fit_calibrator(method, p, codes)(close), fit_twin(method, p, codes)(close), 1e-6)
