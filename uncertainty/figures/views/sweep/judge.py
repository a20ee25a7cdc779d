"""Which model the figures of a wide table are of. Only its maps need a plane."""

from collections.abc import Sequence
from dataclasses import replace

from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.payloads import Words
from uncertainty.figures.scene.types import Lazy, Scene, Steps, Text
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.settings import Choice

JUDGE = Choice(
    "judge",
    "Curves and accuracy of",
    "A map has room for two features, but a table is best judged by all of them.",
    "all",
    {"all": "This estimator, on all features", "plane": "The maps' model"},
)
JUDGE_OR_CHOOSE = replace(
    JUDGE, default="auto", options={"auto": "The best model, on all features", **JUDGE.options}
)


def whose_payload(metrics: HeldOutMetrics | None, maps: str, rest: str) -> Words:
    choice = (
        f"the best model by cross-validation ({metrics.choice}), "
        if metrics and metrics.choice
        else ""
    )
    return Words(sentences=[f"{maps} {rest.format(choice)}"], tone="calm")


def saying_whose(
    scene: Scene,
    judge: str | None,
    n_features: int,
    n_unmapped: int,
    metrics: Sequence[Job[HeldOutMetrics]] = (),
) -> Scene:
    """With a sentence on which model each figure shows, and the same in short on the charts."""
    if judge is None:
        return scene
    without = f", without the {n_unmapped:,} rows that have a gap there" * bool(n_unmapped)
    maps = f"The maps and the probe show a model fitted in their plane{without}."
    features = f"all {n_features:,} features"
    rest = f"Everything else is of {{}}{'the same estimator ' * (judge == 'all')}on {features}."
    if judge == "plane":
        rest = f"So does everything else: a model on {features} may do much better."
    payloads: Lazy[Words] = Job(whose_payload, None, maps, rest)
    if judge == "auto" and metrics:
        payloads = Steps(Job(whose_payload, one, maps, rest) for one in metrics)
    suffix = " (in the plane)" if judge == "plane" else " (all features)"
    charts = [
        one if "probe" in one.id or one.id == "members" else replace(one, title=one.title + suffix)
        for one in scene.charts
    ]
    return replace(scene, charts=charts, texts=[*scene.texts, Text(payloads, "whose", leads=True)])
