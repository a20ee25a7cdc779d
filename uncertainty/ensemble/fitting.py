"""Fit the members of an ensemble."""

from collections.abc import Sequence
from dataclasses import replace

from sklearn.base import BaseEstimator, clone

from uncertainty.data import Source
from uncertainty.ensemble.draws import Draws, Fit
from uncertainty.ensemble.ensemble import Ensemble
from uncertainty.ensemble.resampling import checked_draws
from uncertainty.errors import InputError, whole_number
from uncertainty.models.batched import is_second_order
from uncertainty.models.inputs import choose_inputs, explaining_refusals
from uncertainty.models.patches import is_biased_by_regions, patched
from uncertainty.models.scoring import has_density, require_probabilities
from uncertainty.parallel import one_blas_thread


def fit_ensemble(
    source: Source,
    classifier: BaseEstimator,
    *,
    n_train: int | None = None,
    n_members: int = 25,
    resampling: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    regions: Sequence[Sequence[float]] = (),
    standardize: bool | None = None,
) -> Ensemble:
    """Fit ``classifier`` ``n_members`` times, from one sample of ``n_train`` points.

    Parameters
    ----------
    source
        A scenario, or a dataset.
    classifier
        Any scikit-learn classifier with ``predict_proba``. It is not modified.
    n_train
        By default 250 for a scenario, and all rows for a dataset.
    resampling
        ``"bootstrap"``, the default, resamples one sample within each class. ``"same"`` gives all
        members that sample, so that they differ by their seed: with `Network`, a deep ensemble.
        ``"posterior"`` fits once, and draws the members from that fit. It is the default for
        `GaussianProcess` and for every network but `Network`, and also takes
        ``GaussianClassifier("VVV")`` or a one-component mixture. ``"fresh"`` gives each member new
        points from a scenario. No learner has those: they show what the bootstrap estimates.
    seed
        With the source, it fixes the training sets. Those of a larger size contain the smaller.
    n_jobs
        As in joblib. It does not change the result.
    regions
        Rectangles ``(left, right, bottom, top)`` in a scenario. The sample gets 40 more points in
        each, placed uniformly and labeled by the truth.
    standardize
        ``True`` centers a dataset and divides it by its within-class spread, so a numeric bandwidth
        is in units of that spread. ``False`` hands the classifier the table as it is. ``None`` is
        ``True`` for a complete table of numbers, with a note if the classifier is not ours. It is
        ``False`` for any other table, and for a model that is frozen or picks columns by name.

    Returns
    -------
    Ensemble
        The fitted members, which give maps and scores.

    Examples
    --------
    >>> import uncertainty as um
    >>> blobs = um.load_scenario("two-blobs")
    >>> um.fit_ensemble(blobs, um.GaussianClassifier(), n_members=5).maps()["jsd"].shape
    (128, 128)
    """
    if resampling is None and is_second_order(classifier):
        resampling = "posterior"
    draws = checked_draws(source, n_train, resampling, seed, regions)
    inputs, input_notes = choose_inputs(source, classifier, standardize)
    draws = replace(draws, form=inputs.form, classifier=clone(classifier))
    if n_members == 1:
        raise InputError("One member cannot disagree with itself: use two members or more.")
    count = whole_number("n_members", n_members, least=2)
    require_probabilities(classifier)
    cost = draws.checked_cost(classifier, count, n_jobs)
    with explaining_refusals(inputs, input_notes):
        members, notes = _fit(draws, classifier, count, n_jobs)
    return Ensemble(draws, members, n_jobs, [*source.notes, *input_notes, *notes], cost)


def _fit(draws: Draws, classifier: BaseEstimator, count: int, n_jobs: int | None) -> Fit:
    if not (draws.regions and is_biased_by_regions(classifier)):
        return draws.fit(classifier, count, n_jobs)
    if not has_density(classifier, as_counts=True):
        raise InputError(
            "Points collected in a region would pull this model's densities toward it, and so bias "
            "the map everywhere: use a bare GenerativeClassifier or GaussianClassifier."
        )
    random = replace(draws, regions=())
    members, notes = random.fit(classifier, count, n_jobs)
    with one_blas_thread():
        return [
            patched(member, random.training_set(number), draws.collected(number), draws.regions)
            for number, member in enumerate(members)
        ], notes
