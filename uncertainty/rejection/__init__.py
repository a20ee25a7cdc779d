"""What is gained by not answering."""

from uncertainty.rejection.conformal import p_values
from uncertainty.rejection.curves import accuracy_rejection_curve, area_under_risk
from uncertainty.rejection.metrics import set_metrics
from uncertainty.rejection.threshold import threshold_for

__all__ = [
    "accuracy_rejection_curve",
    "area_under_risk",
    "p_values",
    "set_metrics",
    "threshold_for",
]
