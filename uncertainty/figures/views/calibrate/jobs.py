"""One model's calibration on one source, at every training size: the settings and the jobs."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from uncertainty.data import Source
from uncertainty.data.grid import Grid
from uncertainty.evaluation.calibration import assessment
from uncertainty.evaluation.calibration.calibrators import METHODS
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.evaluation.calibration.study import calibration_table
from uncertainty.figures.jobs import Given, Job, Run
from uncertainty.figures.views.calibrate.cells import Cells, ask_cells
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.settings import Choice, Count, Number

CALIBRATOR = Choice(
    "calibrator",
    "Calibrator",
    "Sigmoid and temperature rescale the odds; isotonic fits any rising curve, from more points.",
    "sigmoid",
    {method: method.capitalize() for method in METHODS},
)
CALIBRATION_POINTS = Count(
    "calibration",
    "Calibration points",
    "Labeled points beyond the training points; a table spares a quarter of its rows.",
    500,
    10,
    5000,
)
ALPHA = Number(
    "alpha",
    "Level α",
    "The share of each class that the sets may miss.",
    0.1,
    (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9),
)


def class_setting(source: Source) -> Choice:
    """The class whose probability is mapped, by its place, so that it outlasts the source."""
    titles = {str(place): str(label) for place, label in enumerate(source.classes, start=1)}
    return Choice("class", "Class", "The class whose probability the maps show.", "1", titles)


@dataclass(frozen=True)
class CalibrationSweep:
    """The jobs that a page, a lesson or an export can ask for, size by size."""

    sweep: Sweep
    partition: Partition
    method: str
    alpha: float
    code: int

    @property
    def has_two_classes(self) -> bool:
        return len(self.partition.source.classes) == 2

    @cached_property
    def partition_job(self) -> Job[Partition]:
        return Given(self.partition)

    @cached_property
    def truth_job(self) -> Job[object]:
        return Given(self.partition.source)

    @cached_property
    def answers(self) -> dict[int, Job[assessment.Answers]]:
        fits = self.sweep.ensembles
        return {n: Job(assessment.ask_ensemble, fit, self.partition_job) for n, fit in fits.items()}

    def assessments(self, n: int) -> dict[str, Job[assessment.Assessment]]:
        """Under ``"none"``, each calibrator's name and, for a scenario, ``"truth"``."""
        methods = assessment.UNCALIBRATED, *METHODS
        jobs = {method: Job(assessment.assess, self.answers[n], method) for method in methods}
        if self.partition.source.truth:
            jobs["truth"] = Job(assessment.assess_truth, self.partition_job)
        return jobs

    def sets(self, n: int) -> Job[dict[str, dict[str, float]]]:
        return Job(assessment.assess_sets, self.answers[n], self.alpha)

    def maps(self, n: int, grid: Grid) -> Job[Cells]:
        return Job(ask_cells, self.sweep.ensembles[n], self.answers[n], grid)

    def numbers(self, run: Run) -> pd.DataFrame:
        tables = [
            calibration_table(
                n,
                {method: run(job) for method, job in self.assessments(n).items()},
                run(self.sets(n)),
                run(Job(assessment.mean_interval_width, answers)) if self.has_two_classes else None,
            )
            for n, answers in self.answers.items()
        ]
        return pd.concat(tables, ignore_index=True)
