"""Fit the members of an ensemble."""

from collections.abc import Sequence
from dataclasses import replace

from sklearn.base import BaseEstimator, clone

from uncertainty.data import Source
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.ensemble import Ensemble
from uncertainty.ensemble.one_sample import Bayesian, PosteriorDraws
from uncertainty.ensemble.resampling import checked_draws
from uncertainty.errors import InputError, whole_number
from uncertainty.models.base import Fit
from uncertainty.models.inputs import choose_inputs, explaining_refusals
from uncertainty.models.members import Chosen, choose
from uncertainty.models.patches import needs_patches, patched
from uncertainty.models.scoring import is_second_order, require_probabilities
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
        Any scikit-learn classifier with ``predict_proba``. It is not modified: an open
        ``random_state`` is fixed in a copy. The measures that need a density take a bare
        `GenerativeClassifier` or `GaussianClassifier`.
    n_train
        By default 250 for a scenario, and for a dataset all rows, which is also the most.
    resampling
        ``"bootstrap"``, the default, resamples one sample within each class. ``"bayesian"``
        gives its rows random weights instead, so that no member lacks a row. ``"same"`` gives all
        members that sample, so that they differ by their seed: with `Network`, a deep ensemble.
        ``"posterior"`` fits once, and draws the members from that fit. It is the default for
        `GaussianProcess` and for every network but `Network`, and also takes
        ``GaussianClassifier("VVV")`` or a one-component mixture. ``"fresh"`` gives each member new
        points from a scenario. No learner has those: they show what the bootstrap estimates.
    seed
        With the source, it fixes the training sets. Those of a larger size contain the smaller.
    n_jobs
        Threads for the fit, and later for maps and scores; −1 uses every core. The default is one,
        or what ``joblib.parallel_config`` says. It does not change the result.
    regions
        Rectangles ``(left, right, bottom, top)`` in a scenario. The sample gets 40 more points in
        each, placed uniformly and labeled by the truth.
    standardize
        ``True`` encodes a dataset's categories and gaps, and centers its numbers and divides them
        by their within-class spread, so a numeric bandwidth is in units of that spread. ``False``
        hands a classifier of yours the table as it is, and ours the numbers in their own units.
        ``None`` is ``True`` for our classifiers, and ``False`` for any other.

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
    draws = replace(draws, source=inputs.source, form=inputs.form)  # type: ignore[arg-type]
    if n_members == 1:
        raise InputError("One member cannot disagree with itself: use two members or more.")
    count = whole_number("n_members", n_members, least=2)
    require_probabilities(classifier)
    chosen = choose_for(draws, clone(classifier))
    draws = replace(draws, classifier=chosen.classifier, choice=chosen.title)
    cost = draws.checked_cost(count, n_jobs)
    with explaining_refusals(inputs):
        members, notes = _fit(draws, count, n_jobs)
    notes = [*draws.source.notes, *input_notes, *chosen.notes, *notes]
    return Ensemble(draws, members, n_jobs, notes, cost)


def choose_for(draws: Draws, classifier: BaseEstimator) -> Chosen:
    """The classifier itself, unless it is one that picks another from the sample."""
    one_sample = Draws(draws.source, draws.n, draws.seed, form=draws.form)
    return choose(classifier, lambda: one_sample.model_rows([0], None)[0], draws.seed)


def _fit(draws: Draws, count: int, n_jobs: int | None) -> Fit:
    if not (draws.regions and needs_patches(draws.classifier)):
        return draws.fit(count, n_jobs)
    members, notes = replace(draws, regions=()).fit(count, n_jobs)
    if isinstance(draws, PosteriorDraws):  # Its members must be unsure of the new labels too.
        draws = Bayesian(draws.source, draws.n, draws.seed, draws.regions)
    with one_blas_thread():
        each = zip(members, draws.training_sets(range(count)), strict=True)
        return [patched(member, *rows, draws.regions) for member, rows in each], notes
