"""The regressors, as the Regress page and `score` offer them."""

from dataclasses import replace
from functools import partial

from uncertainty.models.boosting import ROUNDS
from uncertainty.models.declaration import Estimator
from uncertainty.models.gaussian_process.estimator import LENGTH, LENGTH_AS
from uncertainty.models.networks.settings import UNITS
from uncertainty.models.regressors.choice import AutoRegressor, boosted, forest, ridge
from uncertainty.models.regressors.network import NetworkRegressor
from uncertainty.models.regressors.polynomial import PolynomialRegressor
from uncertainty.models.regressors.process import GaussianProcessRegressor
from uncertainty.settings import Count, Number

DEGREE = Count("degree", "Degree", "1 is a straight line, and each more allows a bend.", 6, 1, 9)
LEAF_SHARE = Number(
    "leaf-share",
    "Points in a leaf",
    "The least share of the points that a tree averages; a smaller one follows the noise.",
    0.03,
    (0.001, 0.003, 0.01, 0.03, 0.1, 0.2),
)
_offered = partial(Estimator, group="Regressors")

# Not a tuple of this module's, which would be taken for classifiers.
known_regressors = {
    one.id: one
    for one in (
        _offered(
            "polynomial",
            "Polynomial",
            (DEGREE,),
            lambda values, _: PolynomialRegressor(values[DEGREE.id]),
            description="A member is the least-squares fit to a bootstrap sample.",
        ),
        _offered(
            "gaussian-process",
            "Gaussian process",
            (LENGTH_AS, LENGTH),
            lambda values, _: GaussianProcessRegressor(values.get(LENGTH.id, "auto")),
            description="A member is a smooth curve that suits the sample. The noise is even.",
        ),
        _offered(
            "network",
            "Neural networks",
            (UNITS,),
            lambda values, _: NetworkRegressor(values[UNITS.id]),
            description="A member is a network that learns the mean and the noise.",
        ),
        _offered(
            "forest",
            "Random forest",
            (LEAF_SHARE,),
            lambda values, _: forest(values[LEAF_SHARE.id]),
            description="A member is a few trees on a bootstrap sample.",
        ),
        _offered("ridge", "Ridge regression", (), lambda *_: ridge(), description="A flat plane."),
        _offered(
            "boosting",
            "Gradient boosting",
            (replace(ROUNDS, default=60),),
            lambda values, _: boosted(values[ROUNDS.id]),
            description="Small trees, each of which corrects those before it.",
        ),
        _offered(
            "auto",
            "Automatic choice",
            (),
            lambda *_: AutoRegressor(),
            description="The best of ridge, a Gaussian process, a forest and boosting.",
        ),
    )
}
