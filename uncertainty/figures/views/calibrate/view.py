"""Registers the Calibrate page, with its table, its script and its numbers for lessons."""

from functools import partial

from uncertainty.figures.jobs import Job
from uncertainty.figures.views.calibrate.charts import SCORES
from uncertainty.figures.views.calibrate.scene import calibrate_scene
from uncertainty.figures.views.calibrate.settings import CalibrateSettings
from uncertainty.figures.views.view import CsvFile, Numbers, Program, Quantity, View
from uncertainty.settings import Query

_BODY = """
tables = [um.calibration_study(source, classifier, n_train=n, **arguments) for n in sizes]
save(pd.concat(tables), "calibration.csv")
"""
_NUMBERS = CsvFile[CalibrateSettings](
    "calibration.csv",
    "Scores and bins at every size",
    lambda one, run: one.judged_study.numbers(run),
)


def _program(one: CalibrateSettings) -> Program:
    arguments = {"n_members": one.members, "resampling": one.resampling, "seed": one.seed}
    arguments |= {"n_calibration": one.n_calibration, "alpha": one.alpha}
    arguments |= {"standardize": True} if one.whole_table else {}
    study, whole = one.judged_study, one.whole if one.judge == "all" else None
    classifier = study.sweep.recipes[one.n].chosen.classifier
    sizes = [min(n, study.partition.fitting.n_rows or n) for n in one.sizes]
    return Program({"classifier": classifier, "arguments": arguments, "sizes": sizes}, _BODY, whole)


def _score(stage: str, query: Query, _: str) -> Job[Numbers]:
    settings = CalibrateSettings.read(query)
    return Job(
        getattr,
        settings.judged_study.assessments(settings.n)[stage or settings.calibrator],
        "scores",
    )


_STAGES = {"before": "none", "after": "", "truth": "truth"}
CALIBRATE = View(
    "calibrate",
    CalibrateSettings,
    calibrate_scene,
    title="Calibrate",
    place=40,
    tables=[_NUMBERS],
    program=_program,
    quantities={kind: Quantity(partial(_score, stage), SCORES) for kind, stage in _STAGES.items()},
)
