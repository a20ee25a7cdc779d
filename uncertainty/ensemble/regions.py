"""Extra labeled points in rectangles that the user chooses, and which models can use them."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn import discriminant_analysis, naive_bayes
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.classifiers import GaussianClassifier, GenerativeClassifier
from uncertainty.data import Scenario, Source
from uncertainty.density import KDE, KNNDensity, Mixture
from uncertainty.errors import InputError

Region = tuple[float, float, float, float]  # left, right, bottom, top
REGION_POINTS = 40

_GAUSSIAN_MODELS = (
    GaussianClassifier,
    discriminant_analysis.LinearDiscriminantAnalysis,
    discriminant_analysis.QuadraticDiscriminantAnalysis,
    naive_bayes.GaussianNB,
)


def checked_regions(source: Source, regions: Sequence[Sequence[float]]) -> tuple[Region, ...]:
    corners = finite_array("regions", regions)
    if corners.shape[:1] == (0,):
        return ()
    if not source.truth:
        raise InputError("Only a scenario can label new points: a table has no truth to ask.")
    if corners.ndim != 2 or corners.shape[1] != 4:
        raise InputError("regions must be a list of (left, right, bottom, top).")
    checked = tuple(map(tuple, corners.tolist()))
    for number, (left, right, bottom, top) in enumerate(checked, start=1):
        if not (0 < right - left < np.inf and 0 < top - bottom < np.inf):
            raise InputError(f"Region {number} needs left below right, and bottom below top.")
    return checked


def region_points(
    scenario: Scenario, regions: Sequence[Region], rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """Uniform points, labeled by the truth. A region's do not depend on the regions after it."""
    corners = np.repeat(regions, REGION_POINTS, axis=0)
    low, high = corners[:, ::2], corners[:, 1::2]
    uniform = rng.random((len(corners), 3))
    X = low + uniform[:, :2] * (high - low)
    thresholds = scenario.with_label_noise(0).predict_proba(X).cumsum(axis=1)[:, :-1]
    return X, scenario.labels_of((thresholds <= uniform[:, 2:]).sum(axis=1), rng)


def why_no_regions(classifier: BaseEstimator) -> str | None:
    """A sentence, if points from chosen regions would bias ``classifier`` or a model inside it.

    Such points change where the data lies, but not p(k|x). That cancels in a model of p(k|x), and
    in a ratio of kernel sums whose one kernel does not depend on the data.
    """
    inner = classifier.get_params().values() if isinstance(classifier, BaseEstimator) else ()
    for bias in map(_bias, (classifier, *inner)):
        if bias:
            return (
                f"Points collected in a region would {bias}: use a fixed KDE with a numeric "
                "bandwidth, or a model without a density, such as logistic regression."
            )
    return None


def _bias(model: object) -> str | None:
    if isinstance(model, _GAUSSIAN_MODELS):
        return "pull each class's Gaussian toward it, and so bias the map everywhere"
    if not isinstance(model, GenerativeClassifier):
        return None
    given = model.density
    densities = list(given.values()) if isinstance(given, Mapping) else [given]
    if bias := next(filter(None, map(_density_bias, densities)), None):
        return bias
    kernels = {(kde.kernel, kde.scale, *np.resize(kde.bandwidth, 2)) for kde in densities}
    if len(kernels) > 1:
        return "be blurred differently for each class, and so bias the map around it"
    return None


def _density_bias(density: object) -> str | None:
    if isinstance(density, Mixture):
        return "pull a mixture's components toward it, and so bias the map everywhere"
    if isinstance(density, KNNDensity):
        return "count as near neighbors from far outside it, and so bias the kNN densities there"
    if not isinstance(density, KDE):
        return "be taken for a random sample of each class, and so bias its density"
    if density.adaptive:
        return "change an adaptive KDE's kernel widths, and so bias the map everywhere"
    if isinstance(density.bandwidth, str):
        return "change the bandwidth that the rule picks, and so bias the map everywhere"
    return None
