"""Each lesson's keyed answer as a predicate, and the conditions that its question names.

`tools.check_lessons` tries them wherever a student can go, and the tests at the ends.
"""

from collections.abc import Callable
from math import isclose, log
from typing import Any

import numpy as np

from tools.lesson_states import Condition, Figure, only, within

Predicate = Callable[[Figure], bool]
ANSWERS: dict[str, tuple[Predicate, tuple[Condition, ...]]] = {}


def answer(*conditions: Condition) -> Callable[[Predicate], None]:
    """Enters a predicate under its lesson's id."""
    return lambda holds: ANSWERS.update({holds.__name__.replace("_", "-"): (holds, conditions)})


@answer(only("tosses", "toss it {} times", 1024), only("heads", "exactly half are heads", 0.5))
def two_kinds(at: Figure) -> bool:
    knows_more = at("epistemic_before") < at("epistemic_before", tosses=0)
    return knows_more and isclose(at("total_before"), at("total_before", tosses=0))


@answer(only("n", "to {} points", 30), within("model.degree", "degree {} or more", low=6))
def regression(at: Figure) -> bool:
    elsewhere = max(at("noisy_variance"), at("noisy_variance", of="left.variance"))
    return at("gap_variance") > 1.5 * elsewhere


@answer(only("n", "from 30 points to {}", 5000))
def more_data(at: Figure) -> bool:
    return at("jsd_few") < at("jsd_few", n=30) / 5 and at("aleatoric_few") > 0.75 * at("truth")


@answer(only("n", "from 30 points to {}", 5000), only("noise", "one point in five", 0.2))
def label_noise(at: Figure) -> bool:
    return at("jsd_few") < at("jsd_few", n=30) / 5 and at("aleatoric_few") > 0.5


@answer(within("n", "on {} or more", low=250))
def bias_variance_noise(at: Figure) -> bool:
    """One classifier that agrees and errs is enough."""
    return any(at("wrong_bias", row=row) > 3 * at("wrong_variance", row=row) for row in "ba")


@answer(
    only("n", "{} training points", 5000), only("components", "one bell shape for each class", "1")
)
def error_predictor(at: Figure) -> bool:
    true = at("wrong_true")
    return at("wrong_variance") < true / 4 and true / 2 < at("wrong_predicted") < 2 * true


@answer(only("n", "sample of {} points", 5000))
def far_from_the_data(at: Figure) -> bool:
    return at("adaptive_agrees") < 0.15 and at("mixture_agrees") > 1 / 3


@answer(within("prior", "{} or less", high=0.01))
def dirichlet_prior(at: Figure) -> bool:
    return at("flat_empty") < at("flat_crowded")


@answer(only("n", "few points, {}, and many, {}", 30, 1000))
def bootstrap(at: Figure) -> bool:
    is_alike = abs(log(at("bootstrap_few") / at("posterior_few"))) < log(1.25)
    return is_alike == (int(at.state["n"]) > 30)


@answer(within("n", "{} or more points", low=250))
def networks_far_away(at: Figure) -> bool:
    settings = at.settings
    maps = at.run(settings.sweeps[0].fields(settings.n, settings.window)).values
    entropies = maps["total_entropy"].ravel()[settings.source.is_far(settings.window.points)]
    return at("ensemble_agrees") > 0.5 and bool(np.median(entropies) < 0.1)


@answer()
def loss(at: Figure) -> bool:
    return at("learned") == at("learned", tosses=4)


@answer(only("n", "from 1000 points to {}", 5000), within("b.dropout", "{} or more", low=0.05))
def network_doubt(at: Figure) -> bool:
    return all(at(name) > at(name, n=1000) / 2 for name in ("dropout_few", "evidential_few"))


@answer(only("n", "With {} points", 100))
def exact_posterior(at: Figure) -> bool:
    """Nearest to the whole, both as a difference and as a factor."""
    laplace, others = at("laplace"), (at("ensemble"), at("dropout"))
    return all(
        abs(laplace - 1) < abs(one - 1) and abs(log(laplace)) < abs(log(one)) for one in others
    )


@answer(within("alpha", "{} or more, counts as unusual", low=0.2))
def what_to_reject(at: Figure) -> bool:
    return at("unusual_gone") < at("all_kept") - 0.02


@answer(only("alpha", "a share of {}", 0.01), within("new.share", "at least {:.0%}", low=0.1))
def new_class(at: Figure) -> bool:
    """Newcomers look unlike the known classes if most are stranger than 99% of each."""

    def is_noticed(**place: Any) -> bool:
        return at("with_new", **place) > at("limit", **place)

    is_unlike = (
        at.state.get("new.share") != 0 and at("share", "sets.new_rejected", alpha=0.01) > 0.5
    )
    return (is_noticed() or not is_unlike) and not is_noticed(**{"new.x": 0, "new.y": 0})


@answer(only("labels", "After {} labels", 70), only("cloud", "and a cloud", True))
def what_to_label(at: Figure) -> bool:
    others = ("random_wasted", "aleatoric_wasted", "total_wasted")
    return at("jsd_wasted") < min(map(at, others))


@answer(only("hide", "knows all ten kinds", "0"))
def real_images(at: Figure) -> bool:
    return at("by_entropy") > at("by_density") + 0.02


@answer(only("estimator", "a {} regression", "logistic"))
def calibrated(at: Figure) -> bool:
    """The excess of the Brier score is the mean squared distance from the true probabilities."""
    return at("line_ece") < 0.05 and at("line_brier") > at("true_brier") + 0.1


@answer(only("n", "train on {} points", 100))
def credal_sets(at: Figure) -> bool:
    return at("shannon") - at("random") < (at("upper") - at("random")) / 2


@answer(only("shift", "shift of {}", 1))
def shift(at: Figure) -> bool:
    return at("density") > 0.5 > max(at("doubt"), at("disagreement"))


@answer()
def intervals(at: Figure) -> bool:
    return at("quiet") > 0.97 and at("noisy") < 0.87
