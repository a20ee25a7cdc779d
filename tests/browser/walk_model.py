"""What a visitor may expect of the dashboard, as plainly as it can be said.

A choice holds until it is changed, on every page. An address holds the choices that apply to its
page and differ from the defaults. Back, Forward and reload believe the address.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

SWEEPS = ("explore", "compare", "calibrate")
ONE_MODEL = ("explore", "reject", "calibrate")
MAPS = (*SWEEPS, "reject")
OF_ONE_PAGE = ("maps", "only", "hidden", "slider")
ALWAYS_LINKED = {"n": SWEEPS, "alpha": ("reject",), "lesson": ("lessons",), "bring": ("data",)}
ESTIMATORS = {
    "mixture": "Gaussian mixture",
    "kde": "Fixed KDE",
    "knn": "Nearest neighbors",
    "gaussian": "One Gaussian per class",
}
KERNELS = {"gaussian": "Gaussian", "t7": "Student's t (7)"}
SLIDERS = {"n": "Training size", "prior": "Dirichlet prior"}
TABLE_ROWS = "200"
FOUR_MAPS = "expected_entropy,jsd,dirichlet_entropy,log_count_density"


@dataclass(frozen=True)
class Control:
    """``shown`` is each value's text in the widget, the default first. The viewer's have none."""

    name: str
    pages: tuple
    kind: str
    label: str
    shown: dict
    popover: str = ""
    applies: Callable = lambda model: True


def same(*values):
    return {str(value): str(value) for value in values}


def when(name, value):
    return lambda model: model.value(name) == value


CONTROLS = [
    Control("scenario", (*MAPS, "data"), "picker", "Scenario", {}),
    Control(
        "plane",
        (*MAPS, "data"),
        "picker",
        "Plane",
        {"lda": "Discriminants (LDA)", "pca": "Principal components (PCA)"},
        "Plane",
        lambda model: model.is_table,
    ),
    Control("estimator", ONE_MODEL, "picker", "Estimator", ESTIMATORS),
    Control("k", ONE_MODEL, "slider", "Neighbors", same(9, 8, 10), "", when("estimator", "knn")),
    Control("kernel", ONE_MODEL, "picker", "Kernel", KERNELS, "More", when("estimator", "kde")),
    Control(
        "resampling",
        ("explore", "calibrate"),
        "picker",
        "Members from",
        {"bootstrap": "Bootstrap of", "fresh": "Fresh draws"},
        "More",
        lambda model: not model.is_table,
    ),
    Control("members", SWEEPS, "slider", "Models (members)", same(25, 2, 3), "More"),
    Control("seed", MAPS, "number", "Seed", same(0, 5, 77), "More"),
    Control("slider", ("explore", "compare"), "picker", "Slider", SLIDERS),
    Control(
        "prior", SWEEPS, "slider", "Dirichlet prior", same(1, 0.5, 2), "More", when("slider", "n")
    ),
    Control(
        "prior", SWEEPS, "stops", "Dirichlet prior", same(1, 0.5, 2), "", when("slider", "prior")
    ),
    Control("wide", SWEEPS, "switch", "Wide view", same(0, 1), "", lambda one: not one.has_target),
    Control("wide", SWEEPS, "switch", "Wide view", same(0, 1), "More", lambda one: one.has_target),
    Control("wide", ("reject",), "switch", "Wide view", same(0, 1), "More"),
    Control("rows", ("compare",), "slider", "Estimators", same(3, 2), "More"),
    Control("b", ("compare",), "picker", "Estimator", {"kde": ""} | ESTIMATORS, "2: "),
    Control("b.kernel", ("compare",), "picker", "Kernel", KERNELS, "2: ", when("b", "kde")),
    Control(
        "calibrator",
        ("calibrate",),
        "picker",
        "Calibrator",
        {"sigmoid": "Sigmoid", "isotonic": "Isotonic"},
        "Calibration",
    ),
    Control("alpha", ("calibrate",), "slider", "Level α", same(0.1, 0.2, 0.05), "Calibration"),
    Control(
        "metric",
        ("reject",),
        "picker",
        "Metric",
        {"kept_accuracy": "Accuracy of the kept points", "rejection_rate": "Rejection rate"},
        "Curves",
    ),
    Control(
        "conformity",
        ("reject",),
        "segments",
        "Sets from",
        {"density": "Density", "probability": "Probability"},
        "More",
    ),
    Control(
        "lesson",
        ("lessons",),
        "picker",
        "Lesson",
        {"all": "All lessons", "more-data": "3. ", "label-noise": "4. "},
    ),
    Control(
        "bring", ("data",), "segments", "Bring your own", {"table": "Table", "scenario": "Scenario"}
    ),
    Control("n", SWEEPS, "stops", "Training size", same(100, 30, 45, 65), "", when("slider", "n")),
    Control(
        "n", SWEEPS, "slider", "Training size", same(100, 30, 45, 65), "", when("slider", "prior")
    ),
    Control("alpha", ("reject",), "stops", "Allowed misses", same(0.1, 0.2, 0.05)),
    Control("show", MAPS, "overlay", " points", same("points", "none")),
    Control(
        "maps", ("explore", "compare"), "layer", "", same(FOUR_MAPS, f"predicted{FOUR_MAPS[16:]}")
    ),
    Control("only", SWEEPS, "enlarge", "", same(0, 1)),
    Control(
        "hidden", ("explore",), "legend", "Best case (oracle)", same("none", "rejection.oracle")
    ),
    Control("probe", MAPS, "probe", "", same("none")),
]


@dataclass
class Model:
    """``sources`` has each source's title and the parameters that go with its id."""

    page: str
    chosen: dict
    sources: dict
    table: str
    history: list = field(default_factory=list)
    future: list = field(default_factory=list)

    @property
    def controls(self):
        return [one for one in CONTROLS if self.page in one.pages and one.applies(self)]

    @property
    def is_table(self):
        return self.value("scenario") == self.table

    @property
    def has_target(self):
        """Then that takes the place of the wide view in the row of controls."""
        return self.is_table and self.page == "explore"

    def _key(self, name):
        return (self.page, name) if name in OF_ONE_PAGE else name

    def default(self, name):
        if name == "scenario":
            return "new-class" if self.page == "reject" else "six-three-one"
        if name == "n" and self.is_table and self.page != "calibrate":
            return TABLE_ROWS
        return next(iter(next(one for one in CONTROLS if one.name == name).shown))

    def value(self, name):
        if name == "n" and self.page == "calibrate" and self.chosen.get("n") == TABLE_ROWS:
            del self.chosen["n"]  # That page trains on half of the rows.
        return self.chosen.get(self._key(name), self.default(name))

    def choose(self, name, value):
        earlier = self.value(name)
        has_new_axes = name == "plane" or (name == "scenario" and self.table in (earlier, value))
        if has_new_axes and value != earlier:
            self.chosen.pop("probe", None)
            if name == "scenario":
                self.chosen.pop("n", None)
        self.chosen[self._key(name)] = value

    @property
    def address(self):
        names = [one.name for one in self.controls]
        link = {
            name: self.value(name)
            for name in names
            if self.value(name) != self.default(name) or self.page in ALWAYS_LINKED.get(name, ())
        }
        return link | (self.sources[self.value("scenario")][1] if "scenario" in names else {})

    def go_to(self, page):
        if page != self.page:
            self.history.append((self.page, self.address))
            self.page, self.future = page, []

    def travel(self, towards, away):
        away.append((self.page, self.address))
        self.page, link = towards.pop()
        if self.page != "lessons":
            earlier, new = self.value("scenario"), link.get("scenario", self.default("scenario"))
            if earlier != new and self.table in (earlier, new):
                self.chosen.pop("probe", None)
                self.chosen.pop("n", None)
        self._believe(link)

    def reload(self):
        self._believe(self.address)

    def _believe(self, link):
        for one in CONTROLS:
            if self.page in one.pages and one.applies(self):
                if one.name in link:
                    self.chosen[self._key(one.name)] = link[one.name]
                elif self.value(one.name) != self.default(one.name):
                    del self.chosen[self._key(one.name)]
