"""Which predictions a person should review, and why."""

import numpy as np

from uncertainty.arrays import Rows
from uncertainty.data import Source
from uncertainty.data.scenarios.scenario import STUDY_SIZE
from uncertainty.ensemble.scores import Scores
from uncertainty.evaluation.unusual import Unusual

UNLIKE = "unlike the training rows"
# The members disagree if that accounts for this share of the total entropy.
DISAGREEMENT = 1 / 3
# A runner-up below this probability would be printed as 0.0%.
LEAST_DOUBT = 0.0005
NOTABLE_DOUBT = 0.1  # Of 1 − the top probability.


def reasons(scores: Scores, X: Rows, training: Source) -> list[str]:
    """For each row of ``X``, in the source's own units, its main cause for doubt in plain words."""
    known = training.draw(training.n_rows or STUDY_SIZE, 0).X
    unusual = Unusual(known, training.feature_names).describe(training.features_of(X))
    return worded(scores, list(map(str, training.classes.tolist())), unusual)


def worded(scores: Scores, classes: list[str], unusual: list[str]) -> list[str]:
    """`reasons`, given what is unusual about each row."""
    p = scores.probabilities
    leading = np.argsort(-p, axis=1, kind="stable")[:, :2]
    disagree = np.zeros(len(p), bool)
    if "jsd" in scores:
        disagree = scores["jsd"] > DISAGREEMENT * scores["total_entropy"]
    phrases = []
    for row, ((first, second), shares) in enumerate(zip(leading.tolist(), p.tolist(), strict=True)):
        if unusual[row]:
            phrases.append(f"{UNLIKE}: {unusual[row]}")
        elif shares[second] < LEAST_DOUBT:
            phrases.append(f"next to no doubt about {classes[first]}")
        else:
            pair = " and ".join(f"{classes[k]} ({_percent(shares[k])})" for k in (first, second))
            torn = "torn" if shares[first] <= 1 - NOTABLE_DOUBT else "slightly torn"
            phrases.append(f"{'the members disagree' if disagree[row] else torn} between {pair}")
    return phrases


def _percent(probability: float) -> str:
    return f"{probability:.0%}" if 0.01 <= probability <= 0.99 else f"{probability:.1%}"
