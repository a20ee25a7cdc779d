"""A classifier from any density."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

from sklearn.base import BaseEstimator

from uncertainty.arrays import Labels
from uncertainty.data.density import Fitted
from uncertainty.data.weights import Sample, WeightedPoints
from uncertainty.errors import InputError, listed
from uncertainty.models.base import BayesClassifier, Fit
from uncertainty.models.density import capacity
from uncertainty.models.density.base import Context, Density, fit_many
from uncertainty.models.gaussian_posterior import draw_gaussians
from uncertainty.models.seeding import seeded


class GenerativeClassifier(BayesClassifier):
    """Bayes' rule over a density per class, p(k|x) = N_k f_k(x) / Σ_c N_c f_c(x).

    Parameters
    ----------
    density
        One density for all classes, or a mapping from label to density. Anything with ``fit`` and
        ``score_samples`` will do.

    Attributes
    ----------
    classes_, priors_ : (classes,)
        The sorted labels, and their shares of the training rows.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.GenerativeClassifier(um.KDE()).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    def __init__(self, density: BaseEstimator | Mapping[Any, BaseEstimator]) -> None:
        self.density = density

    def _fit_densities(
        self, samples: list[WeightedPoints], contexts: list[Context], classes: Labels
    ) -> list[tuple[Fitted, ...]]:
        densities = self.densities_for(classes)
        for density, context in zip(densities, contexts, strict=True):
            if getattr(density, "rests_on_distances", False):
                capacity.note_distances(context)
        per_class = map(fit_many, densities, samples, contexts)
        return list(zip(*per_class, strict=True))

    def draw_members(self, sample: Sample, count: int, seed: int) -> Fit | None:
        """See `members.py`. Only one free Gaussian for each class has a posterior."""
        densities = self.densities_for(sample.classes)
        are_gaussians = all(getattr(one, "is_one_free_gaussian", False) for one in densities)
        return draw_gaussians(sample, count, seed) if are_gaussians else None

    def _repeatable(self) -> Self:
        # A batch of members shares one density, so the seed cannot depend on the member.
        densities = self.density.values() if isinstance(self.density, Mapping) else [self.density]
        for one in densities:  # A seeded copy costs as much as a small fit, so ours go without.
            seed = getattr(one, "random_state", 0)
            if not (isinstance(one, Density) and isinstance(seed, Integral)):
                return seeded(self, 0)
        return self

    def densities_for(self, classes: Labels) -> list[BaseEstimator]:
        """The unfitted density of each class."""
        if not isinstance(self.density, Mapping):
            return [self.density] * len(classes)
        if missing := [label for label in classes.tolist() if label not in self.density]:
            raise InputError(f"The mapping has no density for class {listed(missing)}: add one.")
        return [self.density[label] for label in classes.tolist()]
