"""Choose the form in which a classifier gets a source's rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator

from uncertainty.data import Dataset, Source
from uncertainty.data.inputs import Inputs
from uncertainty.errors import InputError
from uncertainty.models.base import BayesClassifier, OwnClassifier

STANDARDIZED = (
    "The model gets each feature centered and divided by its spread: if it needs the raw values, "
    "pass standardize=False."
)
FROZEN = (
    "The model is frozen, so every fit gives the same one: members cannot disagree, and held-out "
    "rows may be rows that it was trained on."
)


def choose_inputs(
    source: Source, classifier: BaseEstimator, standardize: bool | None
) -> tuple[Inputs, list[str]]:
    """The form that ``standardize`` asks for or that suits both, and notes on that choice."""
    if isinstance(classifier, type) or not hasattr(classifier, "get_params"):
        raise InputError(
            "classifier must be a scikit-learn estimator, such as GaussianClassifier(), not "
            f"a {type(classifier).__name__}: for members that are fitted already, use as_ensemble."
        )
    if standardize not in (None, True, False):
        raise InputError(f"standardize must be True, False or None, not {standardize!r}.")
    is_ours = isinstance(classifier, OwnClassifier)
    notes = [FROZEN] if not is_ours and _keeps_its_fit(classifier) else []
    if not isinstance(source, Dataset):
        return Inputs(source), notes
    if is_ours or standardize:
        source.require_numbers()
        return Inputs(source, "standardized" if standardize in (None, True) else "numbers"), notes
    if standardize is None and source.is_plain and not any(map(_needs_table, _parts(classifier))):
        return Inputs(source), [*notes, STANDARDIZED]
    return Inputs(source, "table"), notes


@contextmanager
def explaining_refusals(inputs: Inputs, notes: list[str]) -> Iterator[None]:
    """Around the fit of a user's model, which names no column, and may get values of our making."""
    try:
        yield
    except InputError as error:
        sentence, table = str(error).rstrip(". \n"), inputs.source.dataset
        if STANDARDIZED in notes:
            raise InputError(f"{sentence}. {STANDARDIZED}") from error
        if inputs.form == "table" and table and (fault := table.why_not_numbers):
            raise InputError(f"{sentence}. This may be the cause: {fault}") from error
        raise


def _parts(classifier: BaseEstimator) -> list[BaseEstimator]:
    inner = classifier.get_params(deep=True).values()
    return [classifier, *(one for one in inner if isinstance(one, BaseEstimator))]


def _keeps_its_fit(part: BaseEstimator) -> bool:
    """Whether a fresh copy is fitted already, in units that cannot be changed."""
    if isinstance(part, BayesClassifier) or type(part).__module__.startswith("sklearn."):
        return isinstance(part, FrozenEstimator)
    return any(name.endswith("_") and not name.startswith("_") for name in vars(clone(part)))


def _needs_table(part: BaseEstimator) -> bool:
    """Whether it has been fitted for good, or picks columns by name."""
    if not isinstance(part, ColumnTransformer):
        return _keeps_its_fit(part)
    chosen = (one if isinstance(one, list | tuple) else [one] for *_, one in part.transformers)
    return any(isinstance(column, str) or callable(column) for one in chosen for column in one)
