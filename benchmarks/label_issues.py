"""The share of planted label errors among as many top rows, beside cleanlab and the entropy.

It needs `pip install cleanlab`. Every ranking gets the same model, a logistic regression.
"""

from collections import defaultdict
from importlib import import_module
from importlib.metadata import version

import numpy as np
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

from benchmarks.common import print_header, print_row
from uncertainty import Dataset, fit_ensemble, from_predictions
from uncertainty.arrays import Floats, Ints

NOISE, SEEDS = 0.05, 5
COLUMNS = ("ours, out of bag", "ours, 5 folds", "cleanlab's score", "cleanlab's filter", "entropy")


def rankings(X: Floats, y: Ints, seed: int) -> list[Ints]:
    """Rows, the most suspect first. All but the first use the same cross-validated predictions."""
    cleanlab, model = import_module("cleanlab"), LogisticRegression(C=0.1, max_iter=500)
    ensemble = fit_ensemble(Dataset(X, y), model, seed=seed, n_jobs=1)
    p = cross_val_predict(model, X, y, method="predict_proba")
    held, by_score = (
        from_predictions(p, y),
        np.argsort(cleanlab.rank.get_label_quality_scores(y, p)),
    )
    is_flagged = cleanlab.filter.find_label_issues(y, p, n_jobs=1)
    return [
        ensemble.held_out().label_issues().index.to_numpy(),
        held.label_issues().index.to_numpy(),
        by_score,
        by_score[np.argsort(~is_flagged[by_score], kind="stable")],
        np.argsort(-held.scores["total_entropy"]),
    ]


def main() -> None:
    print(f"cleanlab {version('cleanlab')}")
    print_header("table", "errors", *COLUMNS)
    for name in ("wine", "breast_cancer", "digits"):
        X, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
        count, n_classes, found = round(NOISE * len(X)), truth.max() + 1, defaultdict(list)
        for seed in range(SEEDS):
            rng = np.random.default_rng(seed)
            order, wrong = rng.permutation(len(X)), rng.choice(len(X), count, replace=False)
            y = truth[order]
            y[wrong] = (y[wrong] + rng.integers(1, n_classes, count)) % n_classes
            for column, rows in zip(COLUMNS, rankings(scale(X[order]), y, seed), strict=True):
                found[column].append(np.isin(rows[:count], wrong).mean())
        print_row([name, count, *(f"{np.mean(found[column]):.0%}" for column in COLUMNS)])


if __name__ == "__main__":
    main()
