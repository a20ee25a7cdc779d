"""The KDEs, as pages, links and commands offer them."""

from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.models.declaration import Estimator, Values
from uncertainty.models.density.kde.estimator import KDE
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.settings import Choice, Number

WIDTH = Choice(
    "width",
    "Bandwidth as",
    "Cross-validation (CV) picks the width that best predicts each point from the others; the rule "
    "suits one round cluster and blurs other shapes, and a number is the same at every size.",
    "cv",
    {"cv": "CV", "rule": "Rule", "number": "Number"},
    compact=True,
)
SCALE = Number(
    "scale",
    "Multiple of the rule",
    "Below 1 the density follows single points; above 1 it blurs the classes together.",
    1.0,
    (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0),
    only_if=("width", "rule"),
)
BANDWIDTH = Number(
    "bandwidth",
    "Bandwidth",
    "The width of the kernel on each point, in the axes' units or, for a table, in spreads.",
    0.5,
    (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0),
    only_if=("width", "number"),
)
KERNEL = Choice(
    "kernel",
    "Kernel",
    "Student's t has heavier tails than the Gaussian, so it is less sure far from the data.",
    "gaussian",
    {"gaussian": "Gaussian", "t7": "Student's t (7)"},
)
ADAPTIVE = Number(
    "adaptive",
    "Adaptivity",
    "How much wider the kernels get where points are scarce; 0 is a fixed bandwidth.",
    0.8,
    tuple(tenths / 10 for tenths in range(11)),
)


def _kde(values: Values, _: Source) -> BaseEstimator:
    return GenerativeClassifier(
        KDE(
            values.get("bandwidth", "cv" if values["width"] == "cv" else "normal"),
            scale=values.get("scale", 1.0),
            adaptive=values.get("adaptive", 0.0),
            kernel=values["kernel"],
        )
    )


FIXED_KDE = Estimator(
    "kde",
    "Fixed KDE",
    (WIDTH, SCALE, BANDWIDTH, KERNEL),
    _kde,
    prominent=3,
    description="A bump of the same width on every point.",
    group="Densities",
    place=20,
)
ADAPTIVE_KDE = Estimator(
    "adaptive-kde",
    "Adaptive KDE",
    (WIDTH, SCALE, BANDWIDTH, ADAPTIVE, KERNEL),
    _kde,
    prominent=3,
    description="A bump on every point, wider where points are scarce.",
    group="Densities",
    place=30,
)
