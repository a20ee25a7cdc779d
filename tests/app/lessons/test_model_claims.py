"""What the lessons on regression, noise, networks and labeling say."""

import numpy as np
import pytest

from tests.app.lessons.test_claims import CLAIMS, LESSONS, SEEDS, check_claims

approx = pytest.approx


def regression(n, again, settings, run):
    assert n.gap_variance > 3 * max(n.noisy_variance, again("gap_variance", of="left.variance"))
    curves = run(settings.fits[0][30]).along()
    assert 3 < curves["x"][curves["epistemic_variance"].idxmax()] < 7
    assert n.gap_variance_many < n.gap_variance / 10
    assert n.noise == n.noise_many > 10 * again("noise", of="left.noise")
    assert n.line_variance < 0.005 < 1 < n.line_bias
    assert n.process_variance > 10 * again("process_variance", of="right.variance")
    assert n.process_variance > n.gap_variance_many


def intervals(n, again, **_):
    assert min(n.quiet, again("quiet", n=2000)) > 0.99 > 0.85 > max(n.noisy, n.noisy_many)
    assert (n.quiet + n.noisy) / 2 == approx(0.9, abs=0.025)
    assert [n.quiet_scaled, n.noisy_scaled] == approx([0.9, 0.9], abs=0.035)


def label_noise(n, again, settings, run):
    assert n.jsd_many < n.jsd_few / 20
    assert n.aleatoric_few < n.aleatoric_many == approx(n.truth, rel=0.03)
    for name, noise in (
        ("aleatoric_many", 0.2),
        ("aleatoric_clean", 0),
    ):  # Without a sample's luck.
        assert again(name, resampling="fresh") == approx(again("truth", noise=noise), abs=0.01)
    assert n.aleatoric_clean < n.aleatoric_many / 3
    X = settings.source.test_rows().X
    said = run(settings.sweep.ensembles[5000]).scores(X).probabilities
    assert (said.argmax(axis=1) == (X[:, 0] > 0)).mean() > 0.97


def shift(n, again, **_):
    assert n.accuracy_after < 0.65 < 0.9 < n.accuracy_before
    assert n.doubt < 0.1 < n.disagreement < 0.25 < 0.6 < n.density
    for name in ("doubt", "disagreement", "density"):
        assert again(name, shift=0) == approx(0.1, abs=0.03)


def error_predictor(n, settings, run, **_):
    assert n.wrong_variance < n.wrong_true / 100
    assert n.wrong_predicted == approx(n.wrong_true, rel=1 / 3)
    assert n.right_variance == approx(n.right_true, rel=1 / 3)
    assert n.right_predicted > 5 * n.right_true

    def values(components, X):
        scores = run(settings.changed({"components": components}).sweep.ensembles[5000]).scores(X)
        return [scores[id_] for id_ in settings.maps]

    scenario = settings.source
    _, by_variance, by_predictor = np.corrcoef(values(1, scenario.test_rows().X))[0]
    assert by_predictor > 0.7 > 0.4 > by_variance
    _, by_variance, by_predictor = np.corrcoef(values("true", scenario.test_rows().X))[0]
    assert by_variance > 0.7 > 0.4 > by_predictor
    cells = scenario.window.points[::7]
    true, _, predicted = values(1, cells[scenario.is_far(cells)])
    assert np.median(predicted[true > 0.5]) < 0.1


def networks_far_away(n, settings, run, **_):
    assert min(n.ensemble_agrees, n.ensemble_agrees_many) > 0.5
    assert max(n.prior_agrees, n.process_agrees) < 0.005
    far = settings.source.is_far(settings.window.points)
    assert n.posterior_agrees < n.ensemble_agrees / 3
    ordinary, *others, counting = (
        run(sweep.fields(250, settings.window)).values["total_entropy"].ravel()[far]
        for sweep in settings.sweeps
    )
    assert np.median(ordinary) < 0.01
    assert min(np.min(others), np.median(counting)) > 0.9


def exact_posterior(n, again, **_):
    assert max(n.ensemble, n.dropout) < 0.5 < n.laplace < 2
    shapes = [again(name, of="exact.hmc_correlation") for name in ("laplace", "dropout")]
    assert shapes[0] > max(0.6, shapes[1])


def network_doubt(n, again, **_):
    assert n.separate_many < n.separate_few / 20
    assert n.process_many < n.process_few / 20
    assert n.separate_many < again("separate_many", n=1000) / 2
    for name in ("dropout_many", "evidential_many"):
        assert again(name) > 3 * n.separate_many
        assert again(name) == approx(again(name, n=1000), rel=0.3)
    assert n.dropout_low < 0.8 * n.dropout_many
    assert n.evidential_low < n.evidential_many / 3


def what_to_label(n, again, **_):
    assert n.jsd_wasted + 0.03 < n.random_wasted == approx(0.3, abs=0.03)
    assert min(n.total_wasted, n.aleatoric_wasted) > n.random_wasted + 0.1
    assert again("jsd_clean", row="a") + 0.01 < n.jsd_clean < n.total_clean - 0.01
    end = {"cloud": True, "labels": 70}
    assert again("total_clean", **end) == approx(again("jsd_clean", **end), abs=0.01)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("lesson_id", [id_ for id_ in LESSONS if id_ not in CLAIMS])
def test_the_figure_shows_what_the_lesson_says(lesson_id, seed):
    check_claims(globals()[lesson_id.replace("-", "_")], lesson_id, seed)
