"""`benchmark`: every model on every source, size and seed."""

import warnings
from collections.abc import Mapping, Sequence

import pandas as pd
from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.ensemble.resampling import RESAMPLINGS
from uncertainty.errors import InputError, one_of, whole_number
from uncertainty.evaluation.benchmark.metrics import metrics_with
from uncertainty.evaluation.benchmark.running import failures, long_table, outcomes_of
from uncertainty.evaluation.benchmark.trials import Trial, checked_seeds, checked_sizes


def benchmark(
    sources: Mapping[str, Source],
    classifiers: Mapping[str, BaseEstimator],
    *,
    sizes: Sequence[int] | None = None,
    seeds: int | Sequence[int] = 5,
    n_members: int = 25,
    n_jobs: int | None = None,
    measures: Sequence[str] = (),
    resampling: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Fit and test an ensemble of each classifier, for each source, size and seed.

    A seed gives every classifier the same training points and the same test points. A scenario
    draws 2,000 test points for each seed. A table sets aside a third of its rows, up to 2,000.

    Parameters
    ----------
    sources, classifiers
        Scenarios or datasets, and unfitted classifiers, under the names that the result will use.
    sizes
        Numbers of training points. By default 250 for a scenario, and for a table all rows that
        are not set aside. A table's larger sizes become that number too.
    seeds
        How many, counted from 0, or else a list of them.
    n_jobs
        As in joblib, for whole runs. It does not change the result.
    measures
        Ids of measures to judge, your registered ones too. Each adds its mean and the columns of
        `scorecard`, such as ``mean.jsd`` and ``error_auroc.jsd``.
    resampling
        For some of the classifiers' names, how they get members: see `fit_ensemble`. A deep
        ensemble is a `Network` with ``"same"``.

    Returns
    -------
    DataFrame
        A row for each ``source``, ``model``, ``n`` and ``seed``, with ``accuracy``, ``log_loss``
        in bits, ``brier``, the ``aurc`` of total entropy, and the mean ``jsd`` and
        ``expected_entropy``. A run that fails has NaN, and the reason in ``error``.

    Examples
    --------
    >>> import uncertainty as um
    >>> models = {"Gaussian": um.GaussianClassifier(), "KDE": um.GenerativeClassifier(um.KDE(0.3))}
    >>> runs = um.benchmark({"rings": um.load_scenario("rings")}, models, seeds=2, n_members=3)
    >>> runs.groupby("model")["log_loss"].mean().idxmin()
    'KDE'
    """
    for name, given in (("sources", sources), ("classifiers", classifiers)):
        if not isinstance(given, Mapping) or not given:
            raise InputError(f"{name} must be a dict from names to {name}, with at least one.")
    if not isinstance(ways := resampling or {}, Mapping) or ways.keys() - classifiers.keys():
        raise InputError("resampling must be a dict whose keys are among those of classifiers.")
    for way in ways.values():
        one_of("resampling", way, tuple(RESAMPLINGS))
    for name, classifier in classifiers.items():
        if not hasattr(classifier, "get_params") or isinstance(classifier, type):
            raise InputError(f"{name} must be a scikit-learn classifier, not {classifier!r}.")
    measures = [measures] if isinstance(measures, str) else list(measures)
    metrics_with(measures)
    seeds, count = checked_seeds(seeds), whole_number("n_members", n_members, least=2)
    trials = [
        Trial((title, name), source, classifier, n, seed, count, ways.get(name))
        for title, source in sources.items()
        for own_sizes in [checked_sizes(source, sizes, seeds)]
        for name, classifier in classifiers.items()
        for n in own_sizes
        for seed in seeds
    ]
    outcomes = dict(outcomes_of(trials, measures, n_jobs))
    table = long_table(trials, [outcomes[place] for place in range(len(trials))], measures)
    for sentence in failures(table):
        warnings.warn(sentence, stacklevel=2)
    return table
