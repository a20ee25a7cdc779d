"""How well an ensemble's prediction is calibrated, as one table."""

from collections.abc import Mapping
from typing import cast

import pandas as pd
from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.data.rows import N_HELD_OUT
from uncertainty.data.source import check_source
from uncertainty.ensemble import fit_ensemble
from uncertainty.errors import share, whole_number
from uncertainty.evaluation.calibration import assessment as steps
from uncertainty.evaluation.calibration.calibrators import METHODS
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.limits import FLOAT, Work
from uncertainty.models.cost import COPIES_OF_SCORES
from uncertainty.models.inputs import choose_inputs


def calibration_table(
    n: int,
    assessments: Mapping[str, steps.Assessment],
    sets: Mapping[str, Mapping[str, float]],
    interval_width: float | None,
) -> pd.DataFrame:
    rows: list[tuple[int, str, str, int | None, float]] = []
    for method, assessment in assessments.items():
        rows += [(n, method, name, None, value) for name, value in assessment.scores.items()]
        for name in ("counts", "confidence", "accuracy"):
            bins = enumerate(getattr(assessment.bins, name).tolist(), start=1)
            rows += [(n, method, name, place, value) for place, value in bins]
    for conformity, numbers in sets.items():
        rows += [(n, f"{conformity}_sets", name, None, value) for name, value in numbers.items()]
    if interval_width is not None:
        rows.append((n, "venn_abers", "width", None, interval_width))
    table = pd.DataFrame(rows, columns=["n", "method", "quantity", "bin", "value"])
    return table.astype({"bin": "Int64"})


def calibration_study(
    source: Source,
    classifier: BaseEstimator,
    *,
    n_train: int | None = None,
    n_members: int = 25,
    resampling: str | None = None,
    seed: int = 0,
    n_calibration: int = 500,
    alpha: float = 0.1,
    standardize: bool | None = None,
) -> pd.DataFrame:
    """Scores and reliability bins of an ensemble's prediction, before and after each calibrator.

    The columns are ``n``, ``method``, ``quantity``, ``bin`` and ``value``. A scenario gives
    ``n_calibration`` more points; a table trains on half its rows, and calibrates and tests
    on a quarter each. ``alpha`` is the conformal sets' level. The rest is as in `fit_ensemble`,
    whose notes are in the table's ``attrs["notes"]``.

    Examples
    --------
    >>> import uncertainty as um
    >>> blobs = um.load_scenario("two-blobs")
    >>> table = um.calibration_study(blobs, um.GaussianClassifier(), n_members=2)
    >>> table.query("method == 'truth'").quantity.head(3).tolist()
    ['brier', 'log_loss', 'ece']
    """
    check_source(source)
    count = whole_number("n_calibration", n_calibration, least=len(source.classes))
    source = cast(Source, choose_inputs(source, classifier, standardize)[0].source)
    partition = Partition(source, count, whole_number("seed", seed, least=0))
    n_asked = source.n_rows // 2 if source.n_rows else count + N_HELD_OUT
    Work(memory=FLOAT * n_asked * (len(source.classes) + 1) * 2 * COPIES_OF_SCORES).require(
        f"Calibrating and testing on {n_asked:,} points", "use fewer calibration points"
    )
    ensemble = fit_ensemble(
        partition.fitting,
        classifier,
        n_train=n_train,
        n_members=n_members,
        resampling=resampling,
        seed=seed,
        standardize=standardize,
    )
    answers = steps.ask_ensemble(ensemble, partition)
    assessments = {name: steps.assess(answers, name) for name in (steps.UNCALIBRATED, *METHODS)}
    if source.truth:
        assessments["truth"] = steps.assess_truth(partition)
    sets = steps.assess_sets(answers, share("alpha", alpha))
    width = steps.mean_interval_width(answers) if len(source.classes) == 2 else None
    table = calibration_table(ensemble.draws.n, assessments, sets, width)
    table.attrs["notes"] = ensemble.notes
    return table
