"""The names that the release's docs show stay, and take every call that they took."""

import inspect
import re
from functools import cache, partial

import numpy as np
import pytest

import uncertainty as um
from tests.release.pins import FILES, recorded

MODULES = {"uncertainty": um, "measures": um.measures, "rejection": um.rejection}


SET_METRICS = (
    "rejection_rate n_kept set_accuracy kept_accuracy label_precision discounted_accuracy "
    "mean_inverse_set_size f_beta"
)


@cache
def examples():
    """An object of each documented kind, and the names that the docs show on it."""
    scenario = um.load_scenario("two-blobs")
    X, y = scenario.sample(60)
    ensemble = um.fit_ensemble(scenario, um.GaussianClassifier(), n_members=2)
    study = um.rejection_study(scenario, um.GaussianClassifier(), n_train=60, n_test=60)
    cautious = um.CautiousClassifier(um.GaussianClassifier()).fit(X, y)
    codes = np.array([0, 1])
    return {
        "Scenario": (
            scenario,
            "classes predict_proba sample sample_test window with_label_noise with_unseen",
        ),
        "Grid": (scenario.window, "x y shape xs ys"),
        "Dataset": (um.Dataset(X, y), "X y classes feature_names index notes window"),
        "project().axes": (
            um.project(um.load_dataset("digits"), "pca").axes[0],
            "title share leading",
        ),
        "KDE": (um.KDE().fit(X), "fit score_samples notes_"),
        "Mixture": (um.Mixture("auto").fit(X), "candidates_ notes_"),
        "GenerativeClassifier": (um.GenerativeClassifier(um.KDE()).fit(X, y), "class_log_density"),
        "GaussianClassifier": (
            um.GaussianClassifier("auto").fit(X, y),
            "candidates_ class_log_density covariance_",
        ),
        "CautiousClassifier": (
            cautious,
            "calibrate detect_shift fit notes_ p_values predict_set rejects smallest_alpha_",
        ),
        "detect_shift()": (
            cautious.detect_shift(X),
            "alarm alpha band limit rejection_rate verdict",
        ),
        "Ensemble": (ensemble, "classes held_out maps notes predict_proba scores training_sets"),
        "Ensemble.maps()": (ensemble.maps(), "grid held to_frame"),
        "Ensemble.scores()": (ensemble.scores(X), "probabilities to_frame"),
        "Ensemble.held_out()": (
            ensemble.held_out(),
            "X y correct left_out means predicted rejection_curves to_frame",
        ),
        "set_metrics()": (um.rejection.set_metrics(np.eye(2) > 0, codes, codes), SET_METRICS),
        "threshold_for()": (
            um.rejection.threshold_for(codes, codes, accuracy=0.9),
            "threshold rows_needed",
        ),
        "rejection_study()": (study, "rules to_frame"),
        "rejection_study().rules": (study.rules["density"], "accuracy_at"),
    }


def parameters(function):
    """A word each, such as ``X``, ``n=``, ``*`` and ``seed=``. A default may change."""
    signature = inspect.signature(function)
    words = []
    for one in signature.parameters.values():
        if one.kind is one.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        name = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, "") + one.name
        words.append(name if one.default is one.empty else f"{name}=")
        assert one.kind is not one.POSITIONAL_ONLY
    return words


def exported(id_):
    values = {name: getattr(MODULES[id_], name) for name in MODULES[id_].__all__}
    # Only `fit_ensemble` makes an Ensemble, from private parts.
    uncalled = um.InputError, um.Ensemble
    return {
        name: parameters(value) if callable(value) and value not in uncalled else None
        for name, value in values.items()
    }


def members(id_):
    """Name → a method's parameters, or None."""
    example, names = examples()[id_]
    values = {name: getattr(example, name) for name in names.split()}
    return {
        name: parameters(one) if inspect.ismethod(one) else None for name, one in values.items()
    }


CASES = {id_: partial(exported, id_) for id_ in MODULES}
CASES |= {id_: partial(members, id_) for id_ in examples()}
CASES["measure ids"] = lambda: dict.fromkeys(examples()["Ensemble.maps()"][0])


def accepts_every_call(now, released):
    positional = released[: released.index("*")] if "*" in released else released
    return (
        now[: len(positional)] == positional
        and set(released) - {"*"} <= set(now)
        and all("=" in word or word.startswith("*") for word in set(now) - set(released))
    )


@pytest.mark.parametrize("id_", recorded("signatures"))
def test_names_and_signatures_only_grow(id_):
    now = CASES[id_]()
    for name, released in recorded("signatures")[id_].items():
        assert name in now
        if released is not None:
            assert accepts_every_call(now[name], released), f"{name}: {now[name]}, was {released}"


@pytest.mark.parametrize(
    ("now", "is_accepted"),
    [
        ("X n= more= * seed= other=", True),
        ("X n= seed=", True),
        ("X more= n= * seed=", False),
        ("X * n= seed=", False),
        ("X n= * seed= needed", False),
        ("X n=", False),
    ],
)
def test_only_optional_arguments_count_as_growth(now, is_accepted):
    assert accepts_every_call(now.split(), ["X", "n=", "*", "seed="]) == is_accepted


def test_results_and_errors_keep_their_protocols():
    scores, correct = examples()["Ensemble.held_out()"][0]
    assert len(scores["jsd"]) == len(correct)
    assert issubclass(um.InputError, ValueError)
    assert {um.load_scenario("cross"): 1}[um.load_scenario("cross")] == 1


@pytest.mark.slow
def test_the_examples_of_the_released_guides_run():
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (FILES / "examples.md").read_text(), re.DOTALL
    ):
        exec(example, names)
    assert {"figure", "maps", "study", "moons", "banana"} <= names.keys()
