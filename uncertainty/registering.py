"""Give a user's classifier or measure a name, under which pages, links and commands offer it."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from math import floor, log10
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, is_regressor

from uncertainty.arrays import Floats
from uncertainty.data import Source
from uncertainty.errors import InputError, one_of
from uncertainty.measures.catalog import MEASURES, known_measures
from uncertainty.measures.declaration import COLORS, Background, Measure, Scale
from uncertainty.measures.predictions import Predictions
from uncertainty.models.catalog import CATALOGS, known_estimators
from uncertainty.models.declaration import OWN_GROUP, Estimator, Values
from uncertainty.models.regressors.settings import known_regressors
from uncertainty.models.scoring import require_probabilities
from uncertainty.settings import Choice, Count, Number, Setting

# The parameters of links and the flags of commands. A setting of such a name gets a longer one.
RESERVED = frozenset(
    """a against aleatoric along alpha b band beta bring by c calibration calibrator categories
    checks class confidence conformity covered curves d decimal drawn draws encoding estimator
    estimators features figure file force fresh groups header help hidden hide jobs judge keep label
    lesson log maps measures member members metric metrics missing model model2 model3 model4 models
    n noise only out parts plane plugin present prior probe regions rejected report resampling row
    rows scenario scheduler score seed seeds separator sheet shift show sizes skip slider summary
    target task time train wide x y zoom""".split()  # noqa: SIM905
)
_NO_MEASURES = ("predicted", "true_entropy", "true_class", "accuracy", "oracle", "random", "all")


class BuiltFrom(NamedTuple):
    """How an exported script gets the same classifier."""

    id: str
    values: dict[str, Any]
    task: str


def _checked_id(id_: object, known: Mapping[str, Estimator | Measure]) -> str:
    if not isinstance(id_, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", id_):
        raise InputError(f"An id has a letter, and then letters, digits, - or _, unlike {id_!r}.")
    if (id_ in known and known[id_].group != OWN_GROUP) or id_ in _NO_MEASURES:
        raise InputError(f"The id {id_!r} is taken by Uncertainty Maps: choose another.")
    return id_


def register_estimator(
    id: str,  # noqa: A002
    build: Callable[..., BaseEstimator],
    *,
    title: str | None = None,
    settings: Mapping[str, Sequence[Any]] | None = None,
) -> None:
    """Offer a classifier wherever an estimator can be chosen. An earlier one of yours is replaced.

    A regressor is offered on the Regress page, and by ``score`` for a measured target.

    Parameters
    ----------
    id
        Its name in links and after ``--estimator``.
    build
        A class or a function. ``build(**settings)`` gives an unfitted scikit-learn classifier.
    settings
        For some of its arguments, the values that a control offers. Numbers can go on the slider.
        The default is that of ``build``, or else the first.

    Examples
    --------
    >>> import uncertainty as um
    >>> from sklearn.neighbors import KNeighborsClassifier as Neighbors
    >>> um.register_estimator("vote", Neighbors, settings={"n_neighbors": [1, 5, 25]})
    >>> um.ESTIMATORS["vote"].settings[0].default
    5
    """
    id_ = _checked_id(id, known_regressors | known_estimators)
    if not callable(build):
        raise InputError(f"build must be a class or a function, not a {type(build).__name__}.")
    declared = {
        name: _setting(id_, build, name, list(one)) for name, one in (settings or {}).items()
    }

    task = "classification"
    with suppress(Exception):  # A fault shows where it is fitted.
        usual = build(**{name: read(one.default) for name, (one, read) in declared.items()})
        task = "regression" if is_regressor(usual) else task

    def built(values: Values, _: Source) -> BaseEstimator:
        own = {name: read(values[one.id]) for name, (one, read) in declared.items()}
        classifier = build(**own)
        if not hasattr(classifier, "get_params"):
            raise InputError(f"The build of {id_} must give a scikit-learn classifier.")
        if task == "classification":
            require_probabilities(classifier)
        vars(classifier)["_built_from"] = BuiltFrom(id_, dict(values), task)
        return classifier

    offered = tuple(one for one, _ in declared.values())
    description = "From a plug-in."
    CATALOGS[task][id_] = Estimator(
        id_, str(title or id_), offered, built, group=OWN_GROUP, description=description
    )


def _setting(
    owner: str, build: Callable[..., object], name: str, stops: list[Any]
) -> tuple[Setting[Any], Callable[[Any], Any]]:
    """Its declaration, and the way from its value in a link to the argument."""
    parameters = inspect.signature(build).parameters
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    if not stops or not (name in parameters or takes_any):
        raise InputError(f"The setting {name!r} needs some values, and an argument of that name.")
    has_default = name in parameters and parameters[name].default is not inspect.Parameter.empty
    default = parameters[name].default if has_default else stops[0]
    values = stops if default in stops else [default, *stops]
    words = f"{owner}-{name}" if name in RESERVED else name, name, f"An argument of {owner}."
    if not all(isinstance(one, Real) and not isinstance(one, bool) for one in values):
        by_text = {str(one): one for one in values}
        return Choice(*words, str(default), {text: text for text in by_text}), by_text.__getitem__
    if not np.isfinite(values).all():
        raise InputError(f"The values of {name!r} must be finite.")
    if all(isinstance(one, Integral) and int(one) >= 0 for one in values):
        counts = tuple(sorted(set(map(int, values))))
        return Count(*words, int(default), counts[0], counts[-1], counts), int
    are_whole = all(isinstance(one, Integral) for one in values)
    numbers = tuple(sorted(set(map(float, values))))
    return Number(*words, float(default), numbers), round if are_whole else float


def register_measure(
    id: str,  # noqa: A002
    function: Callable[[Floats], Floats],
    *,
    kind: str,
    title: str | None = None,
) -> None:
    """Offer a measure wherever one can be chosen. An earlier one of yours is replaced.

    Parameters
    ----------
    function
        From the members' probabilities, (members, points, classes), to (points,). Higher is more
        uncertain. A point's value must not depend on the other points.
    kind
        ``"aleatoric"``, ``"epistemic"``, ``"total"`` or ``"distributional"``.

    Examples
    --------
    >>> import uncertainty as um
    >>> um.register_measure("spread", lambda p: p.std(axis=0).max(axis=1), kind="epistemic")
    >>> um.fit_ensemble(um.load_scenario("moons"), um.GaussianClassifier()).maps()["spread"].shape
    (128, 128)
    """
    id_, kind = _checked_id(id, MEASURES), one_of("kind", kind, tuple(COLORS))
    if not callable(function):
        raise InputError(f"function must be a function, not a {type(function).__name__}.")

    def measured(p: Floats) -> Floats:
        values = np.asarray(function(p.copy()), np.float64)
        if values.shape != p.shape[1:2] or np.isnan(values).any():
            found = "NaN" if values.shape == p.shape[1:2] else f"the shape {values.shape}"
            raise InputError(
                f"{id_} must give a number for each of {p.shape[1]} points, not {found}."
            )
        return values

    def formula(said: Predictions, _: Background) -> Floats:
        return measured(said.p) if said.p.size else np.empty(0)

    scale, meaning = cache(partial(_scale, measured)), "From a plug-in: brighter is more uncertain."
    known_measures[id_] = Measure(
        id_, str(title or id_), kind, meaning, formula, scale, group=OWN_GROUP, is_learned=True
    )


def _scale(measured: Callable[[Floats], Floats], n_classes: int) -> Scale:
    """One for all maps, from members that agree and members that do not, sure and unsure."""
    rng, values = np.random.default_rng(0), np.array([0.0, 1.0])
    sharpness = np.geomspace(0.05, 8, 60)[:, None]
    agreeing = rng.normal(size=(1, 60, n_classes)).repeat(25, axis=0)
    p = np.exp(np.hstack([sharpness * agreeing, sharpness * rng.normal(size=agreeing.shape)]))
    with suppress(Exception), np.errstate(all="ignore"):  # Its maps will show what is wrong.
        found = measured(p / p.sum(axis=2, keepdims=True))
        values = found[np.isfinite(found)] if np.ptp(found[np.isfinite(found)]) else values
    unit = 10.0 ** (floor(log10(np.ptp(values))) - 1)
    # Rounding errors may take a value just below zero.
    low, high = np.floor(values.min() / unit + 1e-6) * unit, np.ceil(values.max() / unit) * unit
    return Scale(float(low), float(high), "sqrt" if low == 0 else "linear")


def unregister_all() -> None:
    for known in (known_estimators, known_regressors, known_measures):
        for id_ in [id_ for id_, one in known.items() if one.group == OWN_GROUP]:
            del known[id_]
