"""What the slider runs through: the training size, or how many fitted members are used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.ensemble import Ensemble, fit_ensemble
from uncertainty.scene.types import Axis
from uncertainty.views.sweep.jobs import sizes_for
from uncertainty.views.sweep.settings import SIZE

MOST_STOPS = 8  # Each costs a fit, and its maps are kept in the notebook's file.
MEMBER_COUNTS = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Stops:
    """The ``whole`` ensemble stands at the end of ``axis``, and ``smaller`` makes the others."""

    axis: Axis
    whole: Ensemble
    smaller: Callable[[int], Ensemble]
    remark: str = ""


def _ending_at(last: int, usual: Sequence[int]) -> list[int]:
    values = [*(one for one in usual if one < last), last]
    places = np.linspace(0, len(values) - 1, min(len(values), MOST_STOPS))
    return [values[round(place)] for place in places]


def by_size(source: Source, classifier: BaseEstimator, options: Mapping[str, Any]) -> Stops:
    """A fit at each size up to ``n_train``. The ``options`` are those of `fit_ensemble`."""

    def fit(n: int) -> Ensemble:
        return fit_ensemble(source, classifier, **{**options, "n_train": n})

    sizes, wanted = sizes_for(source), options.get("n_train")
    whole = fit(sizes[-1] if wanted is None else wanted)
    return Stops(Axis(SIZE.id, SIZE.title, "N", _ending_at(whole.draws.n, sizes)), whole, fit)


def by_members(ensemble: Ensemble) -> Stops:
    """Without a refit, all that can vary is how many of the members are asked."""
    count = len(ensemble.members)
    remark = (
        f"The slider asks only the first M of the {count:,} members. Nothing is refitted, so it "
        "does not show what more data would do."
    )
    return Stops(
        Axis("members", "Members", "M", _ending_at(count, MEMBER_COUNTS)),
        ensemble,
        lambda first: replace(ensemble, members=ensemble.members[:first]),
        remark if count > MEMBER_COUNTS[0] else "",
    )
