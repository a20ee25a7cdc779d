"""The settings of the Calibrate page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uncertainty.data import Source
from uncertainty.errors import InputError
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.figures.settings.page import parameter
from uncertainty.figures.views.calibrate import charts
from uncertainty.figures.views.calibrate import jobs as calibration
from uncertainty.figures.views.calibrate.jobs import CalibrationSweep
from uncertainty.figures.views.calibrate.maps import (
    calibration_layers,
    default_maps,
    lacking_layers,
)
from uncertainty.figures.views.sweep.jobs import resampling_setting
from uncertainty.figures.views.sweep.settings import SweepSettings
from uncertainty.models.catalog import SLOT, Model
from uncertainty.settings import Choice, Choices

SCORE = Choice("score", "Score", "What is drawn against the training size.", "ece", charts.SCORES)


@dataclass(frozen=True)
class CalibrateSettings(SweepSettings):
    """One model, its calibrator, and the class whose probability is mapped."""

    model: Model = parameter(SLOT)
    resampling: str = parameter(lambda self: resampling_setting(self.whole, SLOT, self.model))
    calibrator: str = parameter(calibration.CALIBRATOR)
    n_calibration: int = parameter(calibration.CALIBRATION_POINTS)
    class_number: str = parameter(lambda self: calibration.class_setting(self.whole))
    alpha: float = parameter(calibration.ALPHA)
    score: str = parameter(SCORE)

    @property
    def sizes(self) -> Sequence[int]:
        """A table trains on half of its rows only."""
        try:
            return self.sizes_from(Partition(self.whole, 0, self.seed).fitting)
        except InputError:  # There are too few rows, which the scene will say.
            return super().sizes

    @cached_property
    def lacking(self) -> set[str]:
        has_density = self.model.estimator.has_density
        return super().lacking | lacking_layers(self.whole, has_density=has_density)

    @property
    def maps_setting(self) -> Choices:
        usual = super().maps_setting
        own = {id_: layer.title for id_, layer in calibration_layers().items()}
        default = default_maps(self.whole, has_density=self.has_counts)
        return replace(usual, default=default, options={**own, **usual.options}, most=5)

    @cached_property
    def study(self) -> CalibrationSweep:
        """That of the maps."""
        return self._study_of(self.source)

    @cached_property
    def judged_study(self) -> CalibrationSweep:
        """That of the charts and scores."""
        return self._study_of(self.whole) if self.judge == "all" else self.study

    def _study_of(self, source: Source) -> CalibrationSweep:
        partition = Partition(source, self.n_calibration, self.seed)
        recipe = replace(self.recipe_of(self.model, self.resampling), source=partition.fitting)
        code = int(self.class_number) - 1
        return CalibrationSweep(self.sweep_of(recipe), partition, self.calibrator, self.alpha, code)
