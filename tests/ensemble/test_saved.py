import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import entropy
from sklearn import metrics

from tests.support import assert_close
from uncertainty import InputError, from_predictions, plot_rejection, scorecard
from uncertainty.data import outputs
from uncertainty.evaluation.calibration.scores import reliability
from uncertainty.evaluation.judgment import assessed

RNG = np.random.default_rng(0)
Y = np.arange(300) % 3
LOGITS = RNG.normal(size=(4, 300, 3)) + RNG.normal(size=(300, 3)) + 3 * np.eye(3)[Y]
P = softmax(LOGITS, axis=2)
NAMES = np.array(["cat", "dog", "fox"])


@pytest.mark.parametrize("block", [100, 2**20])
@pytest.mark.parametrize("values", [P, LOGITS, LOGITS.astype(np.float16)])
def test_every_number_is_that_of_the_plain_formula(values, block, monkeypatch):
    monkeypatch.setattr(outputs, "BLOCK_VALUES", block)
    held = from_predictions(values, NAMES[Y], logits=values is not P)
    p = P if values is P else softmax(values.astype(float), axis=2)
    mean, wrong = p.mean(axis=0), p.mean(axis=0).argmax(axis=1) != Y
    jsd = entropy(mean, base=2, axis=1) - entropy(p, base=2, axis=2).mean(axis=0)
    assert_close(held.scores["jsd"], jsd, 1e-10)
    assert held.predicted.tolist() == NAMES[mean.argmax(axis=1)].tolist()
    assert_close(held.members_correct, (p.argmax(axis=2) == Y).mean(axis=0), 1e-12)
    issues = held.label_issues()
    assert issues["suspicion"].is_monotonic_decreasing
    assert_close(issues["suspicion"].sort_index(), 1 - mean[np.arange(300), Y], 1e-12)
    assert_close(scorecard(held)["error_auroc"]["jsd"], metrics.roc_auc_score(wrong, jsd), 1e-12)
    scores = metrics.brier_score_loss(Y, mean), metrics.log_loss(Y, mean) / np.log(2)
    expected = [*scores, reliability(mean, Y).ece]
    assert_close(list(assessed(held.scores, Y).scores.values()), expected, 1e-12)
    assert pickle.loads(pickle.dumps(held)).label_issues().equals(issues)


def test_one_member_without_labels_has_only_what_needs_neither():
    held = from_predictions(values := P[0].copy())
    values[:] = 1 / 3
    assert held.to_frame()["predicted"].tolist() == P[0].argmax(axis=1).tolist()
    assert "jsd" not in held.scores
    for ask in (scorecard, plot_rejection, lambda one: one.label_issues()):
        with pytest.raises(InputError, match="needs labels"):
            ask(held)
    assert len(plot_rejection(from_predictions(P, Y)).data) == 5


@pytest.mark.parametrize("prefix", ["", "probability_"])
def test_a_frame_names_its_classes_and_rows(prefix):
    frame = pd.DataFrame(P[0], [f"r{k}" for k in range(300)], prefix + NAMES).iloc[:, ::-1]
    table = from_predictions(frame, NAMES[Y]).to_frame()
    assert table.index.equals(frame.index)
    assert table["predicted"].tolist() == NAMES[P[0].argmax(axis=1)].tolist()
    with pytest.raises(InputError, match="different indexes"):
        from_predictions(frame, pd.Series(Y, frame.index[::-1]))


@pytest.mark.parametrize(("y", "classes"), [(Y + 1, None), (Y, NAMES), (Y + 1.0, ["1", "2", "3"])])
def test_labels_may_be_names_or_positions(y, classes):
    correct = from_predictions(P, y, classes=classes).correct
    assert correct.tolist() == (P.mean(axis=0).argmax(axis=1) == Y).tolist()


def test_suspicions_that_round_to_one_keep_their_order():
    held = from_predictions([[0, -50], [0, -90], [0, -70]], [1, 1, 1], logits=True)
    assert held.label_issues().index.tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("values", "y", "options", "cause"),
    [
        (LOGITS, Y, {}, "For logits"),
        (P, Y, {"logits": True}, "leave out logits"),
        (100 * P, Y, {}, "percentages"),
        (P[..., :2], None, {}, "Every class needs a column"),
        (P.swapaxes(1, 2), None, {}, "swap the last two axes"),
        (P.swapaxes(0, 1), Y, {}, "put the axes in the order"),
        (P[0, :, 0], Y, {}, "stack 1 − p and p"),
        ([P[0], P[1, 1:]], Y, {}, "not one array"),
        (np.where(np.arange(300)[:, None] == 7, np.nan, P), Y, {}, "NaN or infinity in row 7"),
        (P, Y[1:], {}, "299 labels"),
        (P, np.eye(3)[Y], {}, "one-hot"),
        (P, np.arange(300) % 4, {}, "neither 0 to 2"),
        (P, NAMES[Y], {"classes": ["cat", "dog", "owl"]}, "labels hold fox"),
        (P, NAMES[::-1][Y], {}, "if they are fox, dog, cat"),
        (P, Y, {"index": [1, 2]}, "as many ids"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(values, y, options, cause):
    with pytest.raises(InputError, match=cause):
        from_predictions(values, y, **options)
