"""What is gained by not answering."""

from uncertainty.rejection.curves import accuracy_rejection_curve

__all__ = ["accuracy_rejection_curve"]
