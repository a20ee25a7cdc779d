"""Choose the form in which a classifier gets a source's rows."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import FunctionTransformer

from uncertainty.data import Source
from uncertainty.data.inputs import Inputs
from uncertainty.errors import InputError
from uncertainty.models.base import BayesClassifier, OwnClassifier
from uncertainty.models.regressors.base import OwnRegressor

FROZEN = (
    "The model is frozen, so every fit gives the same one: members cannot disagree, and held-out "
    "rows may be rows that it was trained on."
)
_ABOUT_COLUMNS = re.compile(r".*_features$|monoton|interaction")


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
    is_ours = isinstance(classifier, OwnClassifier | OwnRegressor)
    notes = [FROZEN] if not is_ours and _keeps_its_fit(classifier) else []
    if not (table := source.dataset):
        return Inputs(source), notes
    if not table.is_measured:
        table.require_classes()
    if is_ours or standardize:
        return Inputs(table, "standardized" if standardize in (None, True) else "numbers"), notes
    if any(map(_picks_columns, _parts(classifier))):
        table = table.with_all_columns()
    return Inputs(table, "table"), notes


@contextmanager
def explaining_refusals(inputs: Inputs) -> Iterator[None]:
    """Around the fit of a user's model, whose errors name no column."""
    try:
        yield
    except InputError as error:
        if inputs.form != "table" or not (table := inputs.source.dataset) or table.is_plain:
            raise
        kinds = zip(table.feature_names, table.kinds, strict=True)
        cause = next((f"Column {name} holds no numbers" for name, k in kinds if k != "number"), "")
        raise InputError(
            f"{str(error).rstrip('. ' + chr(10))}. {cause or 'The table has gaps'}: if the model "
            "cannot take that, pass standardize=True, and it gets the table encoded."
        ) from error


def _parts(classifier: BaseEstimator) -> list[BaseEstimator]:
    inner = classifier.get_params(deep=True).values()
    return [classifier, *(one for one in inner if isinstance(one, BaseEstimator))]


def _keeps_its_fit(part: BaseEstimator) -> bool:
    """Whether a fresh copy is fitted already."""
    if isinstance(part, BayesClassifier) or type(part).__module__.startswith("sklearn."):
        return isinstance(part, FrozenEstimator)
    return any(name.endswith("_") and not name.startswith("_") for name in vars(clone(part)))


def _picks_columns(part: BaseEstimator) -> bool:
    """Whether it goes by names or positions, which must then be those that the user gave."""
    if isinstance(part, ColumnTransformer):
        return not all(callable(columns) for *_, columns in part.transformers)
    lists = (name for name, one in part.get_params(deep=False).items() if _is_many(one))
    is_told = any(map(_ABOUT_COLUMNS.match, lists))
    is_known = (
        type(part).__module__.startswith("sklearn.") and type(part) is not FunctionTransformer
    )
    return is_told or (hasattr(part, "transform") and not is_known) or _keeps_its_fit(part)


def _is_many(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)
