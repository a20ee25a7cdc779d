"""How many rows a model needs for its features. With fewer, it is sure of itself and often wrong.

The notes name no class and no count of rows, so that an ensemble has each of them once.
"""

from collections.abc import Sequence

from uncertainty.models.density.base import Context
from uncertainty.models.density.mixture.covariance import MODELS

# In the plane, shrinkage and borrowed spreads carry any sample.
MOST_FEATURES_ALWAYS_CARRIED = 2
# Rows per feature for each full covariance: to be chosen at all, and to go without a note.
ROWS_TO_CHOOSE, ROWS_TO_TRUST = 2, 4
# Up to this many features, densities from distances stay about as sure as they are right.
MOST_FEATURES_FOR_DISTANCES = 15


def carries(model: str, sizes: Sequence[float], d: int, rows_per_feature: int) -> bool:
    """Whether classes or components of these ``sizes`` can learn the model's orientations."""
    if d <= MOST_FEATURES_ALWAYS_CARRIED or model[2] == "I":
        return True
    return (sum(sizes) if model[2] == "E" else min(sizes)) >= rows_per_feature * d


def models_to_try(covariance: str, sizes: Sequence[float], d: int) -> list[str]:
    """The model that is named, or for ``"auto"`` all that the rows can carry."""
    if covariance != "auto":
        return [covariance]
    return [model for model in MODELS if carries(model, sizes, d, ROWS_TO_CHOOSE)]


def note_covariance(context: Context, asked: str, fitted: str, sizes: Sequence[float]) -> None:
    """Say so if the ``fitted`` model is short of rows, or an automatic choice was narrowed."""
    d = context.spread.shape[-1]
    if not carries(fitted, sizes, d, ROWS_TO_TRUST):
        context.note_for_all(
            f"There are too few rows to learn how {d:,} features vary together, so probabilities "
            "can be far too sure: use a simpler covariance, such as VVI, or fewer features."
        )
    elif asked == "auto" and not carries("VVV", sizes, d, ROWS_TO_CHOOSE):
        context.note_for_all(
            f"There are too few rows for a full covariance of {d:,} features in every class or "
            "component, so the automatic choice was among simpler ones."
        )


def note_distances(context: Context) -> None:
    """Say so if a KDE or kNN has too many features. The rows needed grow exponentially in them."""
    if (d := context.spread.shape[-1]) > MOST_FEATURES_FOR_DISTANCES:
        context.note_for_all(
            f"With {d:,} features, kernels and neighbors can give probabilities that are far too "
            "sure: use fewer features, or one Gaussian per class with an automatic covariance."
        )
