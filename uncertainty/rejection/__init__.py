"""What is gained by not answering."""

from uncertainty.rejection.conformal import p_values
from uncertainty.rejection.curves import accuracy_rejection_curve, area_under_risk
from uncertainty.rejection.metrics import set_metrics

__all__ = ["accuracy_rejection_curve", "area_under_risk", "p_values", "set_metrics"]
