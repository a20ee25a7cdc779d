"""Which points fit, calibrate and test an ensemble. No point has two of these jobs."""

from dataclasses import dataclass

from uncertainty.data import Source
from uncertainty.data.rows import LabeledRows


@dataclass(frozen=True)
class Partition:
    source: Source
    n_calibration: int
    seed: int

    @property
    def fitting(self) -> Source:
        """What the members' training sets are drawn from."""
        return self.source.training_source(self.seed)

    def held_back(self) -> tuple[LabeledRows, LabeledRows]:
        """The calibration points and the test points."""
        return self.source.held_back(self.n_calibration, self.seed)
