"""Gaussian mixtures."""

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.data.density import Fitted
from uncertainty.data.gaussians import unpacked
from uncertainty.data.spread import count_distinct
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError, as_input_error, one_of, whole_number
from uncertainty.models.density import capacity
from uncertainty.models.density.base import Context, Density
from uncertainty.models.density.mixture.covariance import MODELS, n_covariance_parameters
from uncertainty.models.density.mixture.em import Fits, Shrinkage, run_em
from uncertainty.models.density.mixture.moments import Moments, moments_of, without_unused
from uncertainty.models.density.mixture.selection import CRITERIA, Candidate, Selected, best_index
from uncertainty.models.density.mixture.slant import measure_slant
from uncertainty.models.density.mixture.starts import best_start, starting_model

DISTINCT_POINTS_PER_COMPONENT = 5
MOST_AUTOMATIC_COMPONENTS = 9
# The automatic search ends after this many counts in a row that were no improvement.
PATIENCE = 2

Trial = tuple[Candidate, Fits, int]  # The scores, and where the parameters are.


@dataclass(eq=False, repr=False)
class Mixture(Density):
    """Gaussian mixture, f(x) = Σ_g π_g N(x; μ_g, Σ_g), fitted by EM.

    Parameters
    ----------
    n_components
        A count, or ``"auto"`` to try 1, 2, … 9 until two in a row bring no improvement.
    at_most
        Take the count as a ceiling: a sample that is too small for it gets fewer without a note.
    covariance
        One of mclust's 14 models, such as ``"VVV"`` (unconstrained), or ``"auto"`` to try all
        that there are enough rows for.
    criterion
        ``"bic"`` (2ℓ − m ln n) or ``"icl"`` (BIC + 2 Σ_i ln max_g z_ig). Higher is better.
    regularize
        Allow one component per five distinct points, and shrink covariances toward the data's
        spread with the weight of half a point. ``False`` is plain maximum likelihood.
    init
        Starting responsibilities, (points, components). By default, the best of five short runs.
    tol, max_iter
        EM stops when the mean log-likelihood changes by at most ``tol``, or after ``max_iter``.
    random_state
        Seeds the short runs.

    Attributes
    ----------
    weights_, means_, covariances_, n_components_, covariance_, converged_, n_iter_
        The chosen model.
    log_likelihood_, n_parameters_, bic_, icl_
        Its scores.
    candidates_
        The scores and status of every model that was tried.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal([[0, 0]] * 100 + [[8, 8]] * 100)
    >>> Mixture("auto").fit(X).n_components_
    2
    """

    n_components: int | str = 1
    _: KW_ONLY
    at_most: bool = False
    covariance: str = "VVV"
    criterion: str = "bic"
    regularize: bool = True
    init: ArrayLike | None = None
    tol: float = 0.0001
    max_iter: int = 500
    random_state: int | np.random.RandomState | None = 0

    @property
    def is_one_free_gaussian(self) -> bool:
        """With one component, all models with an orientation are the same."""
        return self.n_components == 1 and self.covariance in MODELS and self.covariance[2] != "I"

    def fit_many(self, sets: WeightedPoints, context: Context) -> list[Fitted]:
        one_of("covariance", self.covariance, (*MODELS, "auto"))
        one_of("criterion", self.criterion, CRITERIA)
        whole_number("max_iter", self.max_iter, least=1)
        if (tol := finite_array("tol", self.tol)).ndim or tol < 0:
            raise InputError(f"tol must be one number, 0 or more, not {self.tol!r}.")
        with as_input_error():
            seed = int(check_random_state(self.random_state).randint(2**31))
        is_used = context.inliers | ((sets.weights > 0) & (not self.regularize))
        weights = sets.weights * is_used
        centers = weights[:, None, :] @ sets.points / weights.sum(axis=1)[:, None, None]
        points = sets.points - centers
        points[~is_used] = 0.0
        resample = Moments(
            replace(sets, points=points).resampled, sets.picked(is_used).astype(float)
        )

        fewest, most = self._fewest_and_most_components(resample.data, context)
        counting = self.n_components == "auto"
        slant = measure_slant(
            resample.data, resample.weights, context.spread, most > 1, counting=counting
        )
        whole = Shrinkage(context.spread[:, None] ** 2, context.rounding_error[:, None] ** 2, slant)
        trials: list[list[Trial]] = [[] for _ in points]
        everything = [(np.arange(len(points)), points, weights)]  # A given start names every row.
        for group, rows, shares in (
            without_unused(points, weights) if self.init is None else everything
        ):
            moments = moments_of(rows, shares, shrunk=self.regularize)
            for count in range(fewest.min(), most.max() + 1):
                improving = [self._may_improve(tried, count) for tried in trials]
                if (is_open := ((fewest <= count) & (count <= most) & improving)[group]).any():
                    own = moments if is_open.all() else moments[is_open]
                    self._try_count(count, group[is_open], resample, own, whole, seed, trials)
        return [
            self._choose(tried, center, context)
            for tried, center in zip(trials, centers, strict=True)
        ]

    def _fewest_and_most_components(self, samples: Floats, context: Context) -> tuple[Ints, Ints]:
        automatic = isinstance(self.n_components, str) and self.n_components == "auto"
        if automatic and self.init is not None:
            raise InputError("init fixes the number of components: give it as n_components.")
        wanted = MOST_AUTOMATIC_COMPONENTS
        if not automatic:
            wanted = whole_number('n_components, unless "auto",', self.n_components, least=1)
        most = np.full(len(samples), wanted)
        if self.init is None and (self.regularize or automatic):
            most = _affordable_components(samples, wanted)
        elif wanted > samples.shape[1]:
            raise InputError(
                f"{context.subject} has {samples.shape[1]} sample(s) for {wanted} components: "
                "ask for fewer, or set regularize=True."
            )
        if automatic:
            _, n, d = samples.shape
            while self.covariance != "auto" and wanted > 1 and not self._carried(n, d, wanted):
                wanted -= 1
            most = np.minimum(most, wanted)
            return np.ones_like(most), most
        if (most < wanted).any() and not self.at_most:
            context.note(f"has too few distinct points for {wanted} components, so it gets fewer")
        return most, most

    def _carried(self, n: int, d: int, count: int) -> bool:
        shares = [n / count] * count
        return capacity.carries(self.covariance, shares, d, capacity.ROWS_TO_CHOOSE)

    def _may_improve(self, tried: list[Trial], count: int) -> bool:
        if not tried:
            return True
        candidates = [trial[0] for trial in tried]
        return count - candidates[best_index(candidates, self.criterion)].n_components <= PATIENCE

    def _try_count(
        self,
        count: int,
        sets: Ints,
        resample: Moments,
        moments: Moments,
        whole: Shrinkage,
        seed: int,
        trials: list[list[Trial]],
    ) -> None:
        """Fit every wanted model with ``count`` components to ``sets``, and add to their trials."""
        if len(sets) < len(trials):
            resample, whole = resample[sets], whole[sets]
        _, n_rows, d = resample.data.shape
        # Each of G components fills about 1/G of the data's volume.
        shrinkage = replace(whole, target=whole.target / count ** (2 / d))
        models = capacity.models_to_try(self.covariance, [n_rows / count] * count, d)
        if self.init is None and count > 1:
            start = best_start(resample, moments, count, starting_model(models, d), shrinkage, seed)
        else:
            shares = (
                1.0 if self.init is None else self._given_start(moments.weights.shape[1], count)
            )
            start = moments.reduced(moments.weights[:, None] * shares)
        n = moments.weights.sum(axis=1)
        for model in models:
            prior = shrinkage if self.regularize else None
            fits = run_em(moments, start, model, prior, tol=self.tol, max_iter=self.max_iter)
            n_parameters = count * (d + 1) - 1 + n_covariance_parameters(model, count, d)
            log_likelihood = np.where(fits.singular, np.nan, fits.mean_log_likelihood * n)
            bic = 2 * log_likelihood - n_parameters * np.log(n)
            icl = bic + 2 * fits.log_certainty
            for row, index in enumerate(sets):
                status = "converged" if fits.converged[row] else "not converged"
                status = "singular" if fits.singular[row] else status
                scores = float(log_likelihood[row]), float(bic[row]), float(icl[row])
                candidate = Candidate(model, count, n_parameters, *scores, status)
                trials[index].append((candidate, fits, row))

    def _given_start(self, n_points: int, count: int) -> Floats:
        assert self.init is not None
        init = finite_array("init", self.init)
        fits = init.shape == (n_points, count) and (init >= 0).all()
        if not (fits and init.sum(axis=0).all() and init.sum(axis=1).all()):
            raise InputError(
                f"init must hold responsibilities of shape ({n_points}, {count}): "
                "no negative values, and no row or column of zeros."
            )
        return np.asarray(init / init.sum(axis=1, keepdims=True)).T

    def _choose(self, tried: list[Trial], center: Floats, context: Context) -> Selected:
        candidates = tuple(trial[0] for trial in tried)
        chosen, fits, row = tried[best_index(candidates, self.criterion)]
        if chosen.status == "singular":
            raise InputError(
                f"{context.subject} gives a singular {chosen.covariance} covariance on its "
                f"{context.size} sample(s): set regularize=True, "
                "or use a simpler model."
            )
        if chosen.status != "converged":
            context.note(f"has a mixture that did not converge in {fits.n_iter[row]} EM steps")
        elif any(candidate.status != "converged" for candidate in candidates):
            context.note("has candidate models that failed to converge and were passed over")
        count = chosen.n_components
        shares = [context.size / count] * count
        capacity.note_covariance(context, self.covariance, chosen.covariance, shares)
        parameters = fits.weights[row], fits.means[row] + center, fits.covariances[row]
        return Selected(*parameters, chosen, candidates, int(fits.n_iter[row]))

    @property
    def covariances_(self) -> Floats:
        """Built on demand, since a wide table's diagonal ones would fill memory."""
        assert isinstance(self._fitted, Selected)
        return unpacked(self._fitted.covariances)

    def _publish(self, fitted: Fitted) -> None:
        assert isinstance(fitted, Selected)
        self.weights_, self.means_ = fitted.weights, fitted.means
        self.n_components_, self.n_iter_ = fitted.chosen.n_components, fitted.n_iter
        remedy = "raise max_iter or tol" if self.n_iter_ == self.max_iter else "try another model"
        advice = f"EM did not converge in {self.n_iter_} steps: {remedy}."
        fitted.publish(self, advice)


def _affordable_components(samples: Floats, wanted: int) -> Ints:
    needed = wanted * DISTINCT_POINTS_PER_COMPONENT
    distinct = count_distinct(samples[:, : 4 * needed])  # The first rows nearly always settle it.
    if min(distinct) < needed:
        distinct = count_distinct(samples)
    affordable: Ints = np.array(distinct) // DISTINCT_POINTS_PER_COMPONENT
    return affordable.clip(1, wanted)
