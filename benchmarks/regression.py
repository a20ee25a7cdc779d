"""How well regression recovers the noise, and how accurate and honest it is on a real table."""

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import uncertainty as um
from benchmarks.common import print_header, print_row
from uncertainty.models.regressors.choice import AutoRegressor

GAP, SIDES = um.load_curve("gap"), (np.linspace(0, 3, 31), np.linspace(7, 10, 31))
SEEDS = range(5)


def on_the_gap() -> None:
    print_header(
        "model",
        "N",
        "noise left",
        "right",
        "one width covers left",
        "right",
        "scaled left",
        "right",
    )
    for regressor, n in ((um.NetworkRegressor(), 2000), (um.PolynomialRegressor(6), 2000)):
        found = []
        for fit in (um.fit_regression(GAP, regressor, n_train=n, seed=seed) for seed in SEEDS):
            own = [fit.scores(x).aleatoric_variance.mean() ** 0.5 for x in SIDES]
            for method in ("absolute", "normalized"):
                own += [GAP.coverage(x, fit.interval(x, method=method)).mean() for x in SIDES]
            found.append(own)
        print_row([type(regressor).__name__, n, *np.mean(found, axis=0)])


def on_diabetes() -> None:
    X, y = load_diabetes(return_X_y=True, scaled=False)
    ours, theirs, hits = np.empty((3, len(y)))
    for train, test in KFold(10, shuffle=True, random_state=0).split(X):
        fit = um.fit_regression(um.Dataset(X[train], y[train], task="regression"), AutoRegressor())
        ridge = make_pipeline(StandardScaler(), RidgeCV()).fit(X[train], y[train])
        ours[test], theirs[test] = fit.scores(X[test]).mean, ridge.predict(X[test])
        low, high = fit.interval(X[test]).T
        hits[test] = (low <= y[test]) & (y[test] <= high)
    errors = (ours - y) ** 2, (theirs - y) ** 2
    rmses = np.sqrt(np.mean(errors, axis=1))
    error = np.subtract(*errors).std() / len(y) ** 0.5 / rmses.sum()
    print_header("RMSE", "ridge's", "standard error of the difference", "covered")
    print_row([*rmses, error, hits.mean()])


if __name__ == "__main__":
    with threadpool_limits(1):
        on_the_gap()
        on_diabetes()
