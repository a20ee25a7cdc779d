import numpy as np
import pytest
from hypothesis import given

from tests.measures import naive
from tests.measures.test_information import CASES, ensembles, seeded
from tests.support import assert_close
from uncertainty import InputError, measures
from uncertainty.measures import credal, hull_entropy

CREDAL = ("lower_entropy", "upper_entropy", "entropy_gap")
HARTLEY = ("generalized_hartley", "generalized_shannon")
INTERVAL = ("tp_total", "tp_aleatoric", "tp_epistemic")
VARIANCE = ("variance_total", "variance_aleatoric", "variance_epistemic")
ALL = CREDAL + HARTLEY + INTERVAL + VARIANCE


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_every_reference_value(case):
    p = np.array(case["probabilities"])
    for name in case.keys() - {"name", "probabilities", "rescaled_error_of_mean"}:
        assert_close(getattr(measures, name)(p), case[name], 1e-10)
    assert_close(measures.rescaled_error([p.mean(axis=0)]), case["rescaled_error_of_mean"], 1e-10)
    upper = np.array(case["upper_entropy"])
    assert_close(measures.entropy_gap(p), upper - case["lower_entropy"], 1e-10)
    assert_close(measures.generalized_shannon(p), upper - case["generalized_hartley"], 1e-10)


@seeded
@given(ensembles())
def test_the_entropies_are_ordered(p):
    names = "lower_entropy", "expected_entropy", "total_entropy", "upper_entropy"
    ladder = [getattr(measures, name)(p) for name in names]
    assert np.diff(ladder, axis=0, prepend=0, append=np.log2(p.shape[-1])).min() >= -1e-14
    assert measures.entropy_gap(p).min() >= 0


@seeded
@given(ensembles())
def test_the_splits_add_up(p):
    pair = np.stack([p[..., 0], p[..., 1:].sum(axis=-1)], axis=-1)
    for names, values in ((VARIANCE, p), (INTERVAL, pair)):
        total, aleatoric, epistemic = (getattr(measures, name)(values) for name in names)
        assert min(aleatoric.min(), epistemic.min()) >= 0
        assert_close(aleatoric + epistemic, total, 1e-14)
    assert_close(measures.generalized_hartley(pair), measures.tp_epistemic(pair), 1e-14)


@seeded
@given(ensembles())
def test_a_mixture_of_members_adds_nothing_to_the_set(p):
    mixtures = np.tensordot(np.random.default_rng(0).dirichlet([0.3] * len(p), 4), p, 1)
    for name in CREDAL + (HARTLEY if p.shape[-1] <= 10 else ()):
        measure = getattr(measures, name)
        assert_close(measure(np.concatenate([mixtures, p[::-1]])), measure(p), 1e-9)


@pytest.mark.parametrize(("n_members", "n_classes"), [(2, 3), (25, 3), (4, 6), (9, 5)])
def test_against_the_naive_twins(n_members, n_classes):
    shares = np.linspace(0.5, 4, n_classes)
    p = np.random.default_rng(0).dirichlet(shares, (n_members, 6))
    for name in ("upper_entropy", "generalized_hartley"):
        expected = [getattr(naive, name)(members) for members in p.swapaxes(0, 1)]
        assert_close(getattr(measures, name)(p), expected, 1e-9)


@pytest.mark.parametrize("tiny", [0.0, 1e-320, 1e-40, 1e-12, 1e-5])
def test_upper_entropy_when_a_class_is_nearly_absent(tiny):
    # The second member is worth mixing in, but only just.
    members = np.array([[0.6, 0.4 - tiny, tiny], [0.97, 0.0, 0.03], [1 - tiny, tiny, 0.0]])
    assert_close(measures.upper_entropy(members), naive.upper_entropy_on_edges(members), 1e-9)


def test_upper_entropy_is_over_the_hull_and_not_the_intervals_around_it():
    # Each class's interval holds 1/3, and the segment between the members misses the center.
    members = np.array([[0.9, 0.05, 0.05], [0.0, 0.65, 0.35]])
    assert measures.upper_entropy(members) < np.log2(3) - 0.03


@pytest.mark.parametrize("name", ALL)
def test_any_axes_between_members_and_classes_are_kept(name, monkeypatch):
    p = np.random.default_rng(1).dirichlet([1] * (2 if name in INTERVAL else 4), (5, 4, 3))
    measure = getattr(measures, name)
    singly = [[measure(p[:, row, column]) for column in range(3)] for row in range(4)]
    for module in (credal, hull_entropy):
        monkeypatch.setattr(module, "CACHED_VALUES", 150)
    assert_close(measure(p), singly, 1e-12)
    assert measure(p[:, :0]).shape == (0, 3)
    with pytest.raises(InputError, match="adding up to 1"):
        measure(2 * p)


@pytest.mark.parametrize("name", HARTLEY + INTERVAL)
def test_too_many_classes_are_refused(name):
    with pytest.raises(InputError, match="classes, not 11"):
        getattr(measures, name)(np.eye(11))


@pytest.mark.parametrize("n_members", [500, 2000])
def test_the_upper_entropy_of_hundreds_of_trees_that_nearly_all_agree(n_members):
    others = [[0, 0.75, 0.25], [0, 1, 0], [0, 1, 0], [0.25, 0, 0.75], [0.5, 0, 0.5]]
    p = np.array([[0, 0, 1]] * (n_members - 5) + others)
    assert_close(measures.upper_entropy(p[:, None]), [np.log2(3)], 1e-9)
    rng, many = np.random.default_rng(0), np.tile(np.eye(5)[0], (n_members, 60, 1))
    many[:8] = rng.multinomial(4, rng.dirichlet([0.5] * 5, 60), (8, 60)) / 4
    assert_close(measures.upper_entropy(many), measures.upper_entropy(many[:9]), 1e-9)
