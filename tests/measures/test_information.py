import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import assert_close, load_reference
from uncertainty import InputError, measures

NAMES = ("total_entropy", "expected_entropy", "jsd", "rescaled_error")
CASES = load_reference("measures")["cases"]
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@st.composite
def ensembles(draw):
    """From nearly uniform members to ones whose probabilities underflow."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(2, 8)), 6, draw(st.integers(2, 12))
    logits = rng.normal(size=shape[1:]) * draw(st.sampled_from([0, 1, 30, 1000]))
    logits = logits + rng.normal(size=shape) * draw(st.sampled_from([0, 1e-9, 1, 1000]))
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_values(case):
    for name in NAMES:
        assert_close(getattr(measures, name)(case["probabilities"]), case[name], 1e-10)


@seeded
@given(ensembles())
def test_the_split_is_ordered_and_adds_up(p):
    total, epistemic = measures.total_entropy(p), measures.jsd(p)
    assert np.all((epistemic >= 0) & (epistemic <= total) & (total <= np.log2(p.shape[-1])))
    assert np.all(epistemic <= np.log2(len(p)) + 1e-12)
    assert_close(measures.expected_entropy(p) + epistemic, total, 1e-14)
    assert np.all((measures.rescaled_error(p) >= 0) & (measures.rescaled_error(p) <= 1))


@seeded
@given(ensembles())
def test_order_and_repetition_of_members_and_order_of_classes_do_not_matter(p):
    rearranged = np.roll(np.concatenate([p[::-1], p]), 1, axis=-1)
    for name in NAMES:
        measure = getattr(measures, name)
        assert_close(measure(rearranged), measure(p), 1e-12)


@seeded
@given(ensembles())
def test_members_that_agree_have_no_epistemic_uncertainty(p):
    assert_close(measures.jsd(np.repeat(p[:1], 7, axis=0)), 0, 1e-14)


def test_sure_members_that_disagree_have_only_epistemic_uncertainty():
    p = np.eye(4)[:, None, :]
    assert [getattr(measures, name)(p)[0] for name in NAMES] == [2, 0, 2, 0]


def test_axes_between_members_and_classes_are_kept():
    p = np.random.default_rng(0).dirichlet([1, 1, 1], size=(5, 4, 2))
    for name in NAMES:
        measure = getattr(measures, name)
        assert_close(measure(p), measure(p.reshape(5, 8, 3)).reshape(4, 2), 1e-15)
        assert_close(measure(p[:, 0, 0]), measure(p)[0, 0], 1e-15)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("p", "words"),
    [
        ([[[0.5, np.nan]]], "NaN"),
        ([[[0.5, 0.6]]], "adding up to 1"),
        ([[[1.5, -0.5]]], "not negative"),
        ([[[1.0]]], "one class"),
        ([0.5, 0.5], "shape"),
    ],
)
def test_refusals(name, p, words):
    with pytest.raises(InputError, match=words):
        getattr(measures, name)(p)
