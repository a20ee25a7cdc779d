"""What is gained by not answering."""

from uncertainty.evaluation.conformal.p_values import p_values
from uncertainty.evaluation.rejection.metrics import set_metrics
from uncertainty.evaluation.rejection.threshold import threshold_for
from uncertainty.measures.curves import accuracy_rejection_curve, area_under_risk

__all__ = [
    "accuracy_rejection_curve",
    "area_under_risk",
    "p_values",
    "set_metrics",
    "threshold_for",
]
