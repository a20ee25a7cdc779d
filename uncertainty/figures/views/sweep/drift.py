"""The curves of Explore and Compare while the slider shifts the test points."""

from collections.abc import Sequence

from uncertainty.evaluation.drift import ALPHA
from uncertainty.figures.plots.colors import measure_strokes
from uncertainty.figures.scene.payloads import Curves
from uncertainty.figures.scene.style import MUTED, ROW_COLORS
from uncertainty.figures.scene.types import Chart, Series, Steps
from uncertainty.figures.views import drift
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.measures.catalog import MEASURES
from uncertainty.models.catalog import SLOTS


def _steps(sweep: Sweep, measure: str = "jsd") -> Steps[Curves]:
    return drift.drift_steps([sweep.drift(at, measure) for at in sweep.stops], ALPHA)


def _name(measure: str) -> str:
    return MEASURES[measure].plain or MEASURES[measure].title


def model_charts(sweep: Sweep, measures: Sequence[str]) -> list[Chart]:
    """What one model loses, and which of its measures notice."""
    flagged = [
        drift.curve(_steps(sweep, id_), f"flagged_{id_}", _name(id_), color, dash, id_)
        for id_, (_, color, dash) in measure_strokes(measures).items()
    ]
    notices = drift.flagged_chart("flagged", "Which uncertainty notices?", flagged, _steps(sweep))
    return [drift.quality_chart(_steps(sweep)), notices]


def compared_charts(named: Sequence[tuple[str, Sweep]], measures: Sequence[str]) -> list[Chart]:
    """A chart for each number, with a curve for each model."""

    def curves(pick: str, measure: str = "jsd") -> list[Series]:
        return [
            drift.curve(_steps(sweep, measure), pick, title, color, id_=slot.name)
            for (title, sweep), color, slot in zip(named, ROW_COLORS, SLOTS, strict=False)
        ]

    rows = [(slot.name, t, _steps(sweep)) for (t, sweep), slot in zip(named, SLOTS, strict=False)]
    first = rows[0][2]
    promised = drift.curve(first, "promised", "Promised", MUTED, "dot")
    return [
        drift.shares_chart("accuracy", "Test accuracy", curves("accuracy")),
        drift.shares_chart("calibration_error", "Calibration error", curves("calibration_error")),
        drift.shares_chart("coverage", "Coverage of the sets", [*curves("coverage"), promised]),
        drift.alarm_chart(rows),
        *(
            drift.flagged_chart(f"flagged_{id_}", _name(id_), curves(f"flagged_{id_}", id_), first)
            for id_ in measures
        ),
    ]
