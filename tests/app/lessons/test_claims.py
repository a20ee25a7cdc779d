"""What each lesson says about its figure, and its keyed answer at the ends of what it offers.

``LESSON_SEEDS=3`` tries more samples than the one that students see.
"""

import os
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import digamma

from tools.lesson_answers import ANSWERS
from tools.lesson_states import Figure, offered, states_of
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.quantities import number
from uncertainty.figures.jobs import Runner
from uncertainty.figures.plots.scales import position, under_prior
from uncertainty.figures.views.coin.beliefs import BELIEFS, LOSS_SIZES, PENALTY, Beta
from uncertainty.figures.views.registry import VIEWS
from uncertainty.measures.catalog import MEASURES

LESSONS, _ = load_lessons()
SEEDS = range(int(os.environ.get("LESSON_SEEDS", "1")))
approx = pytest.approx


def two_kinds(n, **_):
    assert n.total_before == n.total_after == approx(1)
    assert (n.aleatoric_before, n.epistemic_before) == approx((0.721, 0.279), abs=5e-4)
    assert n.epistemic_after < 0.001
    table = np.array([list(bits.values()) for bits in BELIEFS.values()])
    published = [[1, 0.721, 0.279], [1, 0.931, 0.069], [0.764, 0.691, 0.073], [1, 1, 0], [1, 0, 1]]
    assert table == approx(np.array(published), abs=5e-4)


def more_data(n, again, settings, run):
    assert n.jsd_few > 50 * n.jsd_many
    assert n.aleatoric_few == approx(n.truth, rel=0.4)  # One small sample's guess.
    assert n.aleatoric_many == approx(n.truth, rel=0.1)
    assert again("aleatoric_many", resampling="fresh") == approx(n.truth, abs=0.01)
    scenario = settings.source
    jsd = run(settings.sweep.fields(5000, scenario.window)).values["jsd"].ravel()
    density = np.exp(scenario.log_joint(scenario.window.points)).sum(axis=0)
    assert (jsd > 0.1).mean() > 0.02
    assert density[jsd > 0.1].sum() < 0.001 * density.sum()


def bias_variance_noise(n, again, **_):
    assert again("noise", row="b") == n.noise
    assert n.narrow_variance > 10 * n.narrow_bias
    assert n.wide_bias > 20 * n.wide_variance
    assert n.wrong_bias > 100 * n.wrong_variance
    assert n.wrong_bias > 0.9 * again("wrong_bias", n=250)


def far_from_the_data(n, again, **_):
    assert n.mixture_agrees > 0.4
    assert n.adaptive_agrees < 0.15
    assert again("mixture_agrees", n=250) < 0.15
    assert again("mixture_agrees", of="far.count") < 0.01
    assert again("adaptive_agrees", of="far.count") < 0.01


def dirichlet_prior(n, **_):
    for prior, empty, crowded, contrast in (
        (1, n.flat_empty, n.flat_crowded, 1),
        (0.01, n.faint_empty, n.faint_crowded, -1),
    ):
        scale = under_prior(MEASURES["dirichlet_entropy"], 3, prior).scale(3)
        assert contrast * np.subtract(*position(scale, np.array([empty, crowded]))) > 0.8
    assert n.flat_empty == approx(-np.log(2), abs=1e-3)
    assert n.flat_crowded < n.flat_empty - 2
    assert n.faint_empty < n.faint_crowded - 100


def bootstrap(n, settings, run, **_):
    many = [n.fresh_many, n.bootstrap_many, n.posterior_many]
    assert max(many) < 1.25 * min(many)
    assert n.bootstrap_few > 1.25 * n.posterior_few
    assert n.bayesian_many == approx(n.bootstrap_many, rel=0.25)
    assert n.bayesian_few < n.bootstrap_few

    def log_area(sweep):
        members = run(sweep.ensembles[30]).members
        return np.mean([np.linalg.slogdet(f.covariances)[1] for m in members for f in m.densities])

    _, resampled, _, posterior = (sweep for _, sweep in settings.named_sweeps)
    assert log_area(resampled) < min(0, log_area(posterior)) - 0.1  # The truth's is 0.


def what_to_reject(n, again, settings, run, **_):
    assert n.unusual_gone < n.all_kept - 0.05
    assert again("by_entropy", of="rule.density") < n.all_kept - 0.02
    assert n.by_entropy > n.all_kept + 0.05
    study = run(settings.plan.job)
    unusual, reach = study.p_values.max(axis=1) <= 0.2, np.abs(study.test.X).max(axis=1)
    assert np.median(reach[unusual]) > 2 * np.median(reach[~unusual])


def new_class(n, again, **_):
    assert n.with_new > 4 * n.limit
    assert max(n.without, n.hidden) < 0.01 < n.limit
    assert [again(name, of="sets.alarm") for name in ("with_new", "without", "hidden")] == [1, 0, 0]
    for faint in ({"new.share": 0.01}, {"alpha": 0.3}):
        assert again("with_new", **faint) < again("with_new", of="sets.limit", **faint)


def credal_sets(n, **_):
    """One sample's luck moves these gains, so their size is checked on the mean, below."""
    assert abs(n.shannon - n.random) < (min(n.upper, n.hartley) - n.random) / 2
    assert n.shannon_many == approx(n.upper_many, abs=0.01)


def calibrated(n, settings, run, **_):
    assert max(n.line_ece, n.bell_ece) < 0.03
    assert n.line_accuracy == approx(0.5, abs=3 * 0.5 / 2000**0.5)  # 2,000 coin flips.
    assert n.bell_accuracy > 0.75
    assert n.line_brier > n.bell_brier + 0.2
    assert n.bell_brier == approx(n.true_brier, abs=0.005)
    scenario = settings.source
    maps = run(settings.study.maps(1000, scenario.window))
    x, y = np.abs(scenario.window.points).T
    on_arms = (np.minimum(x, y) < 1) & (np.abs(np.maximum(x, y) - 5) < 1)
    errors = np.abs(maps.error("sigmoid", 0, scenario)).ravel()[on_arms]
    assert errors.mean() == approx(0.5, abs=0.02)
    density = np.exp(scenario.log_joint(scenario.window.points)).sum(axis=0)
    is_far_off = np.abs(maps.error("sigmoid", 0, scenario)).ravel() > 0.25
    assert density[is_far_off].sum() > density.sum() / 2


def loss(n, again, **_):
    assert n.learned == again("learned", tosses=1024) == approx(n.bayes_few)
    assert n.bayes_many < n.learned / 100
    assert n.faint < n.bayes_few / 100
    for penalty in PENALTY.stops:
        meets = [Beta.of_least_loss(0.75, penalty) == Beta.posterior(0.75, s) for s in LOSS_SIZES]
        assert meets == [size * penalty == 1 for size in LOSS_SIZES]


def real_images(n, again, **_):
    assert n.by_entropy > n.by_density + 0.03
    assert n.by_entropy > n.all_kept + 0.05
    assert n.bags_noticed > 0.6
    assert again("by_density", hide=2) > again("by_entropy", hide=2)
    assert n.shirts_noticed < n.bags_noticed / 2


# `test_model_claims.py` takes all other lessons.
CLAIMS = {id_: claims for id_ in LESSONS if (claims := globals().get(id_.replace("-", "_")))}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("lesson_id", CLAIMS)
def test_the_figure_shows_what_the_lesson_says(lesson_id, seed):
    check_claims(CLAIMS[lesson_id], lesson_id, seed)


def test_on_average_the_credal_remainder_rejects_like_chance():
    lesson, run = LESSONS["credal-sets"], Runner()
    upper, hartley, shannon, random = (
        np.mean([number(lesson, name, run, seed=seed) for seed in range(5)])
        for name in ("upper", "hartley", "shannon", "random")
    )
    assert min(upper, hartley) > random + 0.06
    assert shannon == approx(random, abs=0.02)


def check_claims(claims, lesson_id, seed):
    lesson, run = LESSONS[lesson_id], Runner()

    def again(name, of=None, **changes):
        entry = dict(lesson.numbers[name], **({"of": of} if of else {}))
        changed = type(lesson)(**vars(lesson) | {"numbers": {name: entry}})
        return number(changed, name, run, seed=seed, **changes)

    numbers = SimpleNamespace(**{name: again(name) for name in lesson.numbers})
    settings = VIEWS[lesson.figure].settings.from_query({**lesson.settings, "seed": seed})
    claims(numbers, again=again, settings=settings, run=run)
    holds, conditions = ANSWERS[lesson_id]  # Here, since it needs the same fits.
    for state in states_of(lesson, ends_of(lesson, conditions)):
        assert holds(Figure(lesson, {"seed": seed, **state}, run)), state


def ends_of(lesson, conditions):
    """The first and last value that the question allows for each setting, and its start."""
    starts = {name: entry.value for name, entry in lesson.start.entries.items()}
    return {
        name: [one for one in values if one in (values[0], values[-1], starts[name])]
        for name, values in offered(lesson, conditions).items()
    }


@pytest.mark.parametrize(("heads", "penalty"), [(0.75, 0.25), (0.5, 0.02), (0.25, 1.0)])
def test_the_formula_is_the_minimum_of_the_loss(heads, penalty):
    def loss_of(logs):
        a, b = np.exp(logs)
        cross_entropy = digamma(a + b) - heads * digamma(a) - (1 - heads) * digamma(b)
        return cross_entropy - penalty * stats.beta(a, b).entropy()

    found = optimize.minimize(loss_of, [0, 0], method="Nelder-Mead", tol=1e-9)
    best = Beta.of_least_loss(heads, penalty)
    assert np.exp(found.x) == approx([best.a, best.b], rel=1e-4)
