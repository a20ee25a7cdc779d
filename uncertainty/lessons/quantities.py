"""The numbers in a lesson's text, computed by the jobs that its figure uses."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from uncertainty.data import Scenario
from uncertainty.errors import InputError, listed
from uncertainty.figures.coin import COUNT
from uncertainty.figures.compare import SLOTS
from uncertainty.figures.reject import ALPHA
from uncertainty.figures.scene import nearest
from uncertainty.figures.view import SIZE, View
from uncertainty.lessons.figures import plane_source, reject_source
from uncertainty.lessons.files import PLACEHOLDER, Lesson
from uncertainty.studies.calibration import CalibrationSweep
from uncertainty.studies.coin import HEADS, PENALTY, Beta
from uncertainty.studies.estimators import SLOT
from uncertainty.studies.jobs import Run
from uncertainty.studies.rejection import RejectionStudy
from uncertainty.studies.rejection_plan import Plan
from uncertainty.studies.settings import Choice, Number, Options
from uncertainty.studies.steps import REJECTED_SHARES
from uncertainty.studies.sweep import Sweep

FAR_DEVIATIONS = 6
AGREEMENT_BITS = 0.01
_SLOTS = {slot.name: slot for slot in (SLOT, *SLOTS)}
_ROW = Choice("row", "Row", "Which of Compare's rows.", SLOT.name, dict.fromkeys(_SLOTS, ""))
_REJECTED = Number("rejected", "Rejected", "The share that is rejected.", 0.0, (0.0, 0.95))


def _sweep(options: Options) -> tuple[Sweep, View]:
    source = plane_source(options)
    return Sweep.read(options, source, _SLOTS[options.get(_ROW)]), View.read(options, source)


def _mean(options: Options, run: Run, name: str) -> float:
    sweep, view = _sweep(options)
    return run(sweep.judgement(view.n, name)).means[name]


def _curve(options: Options, run: Run, name: str) -> float:
    sweep, view = _sweep(options)
    curve = run(sweep.judgement(view.n, name)).curves[name]
    return float(np.interp(options.get(_REJECTED), REJECTED_SHARES, curve))


def _probe(options: Options, run: Run, name: str) -> float:
    sweep, view = _sweep(options)
    if not view.probe:
        raise InputError("A number of the probe needs a probe in the window.")
    return run(sweep.reading(view.n, view.probe)).values[name]


def _far(options: Options, run: Run, name: str) -> float:
    """Over the cells far from every component: where members agree, or the median count."""
    sweep, view = _sweep(options)
    if not isinstance(scenario := sweep.recipe.source, Scenario):
        raise InputError("Only a scenario knows which cells are far from its classes.")
    far = np.ones(len(view.grid.points), bool)
    for component in (one for group in scenario.groups for one in group.components):
        offsets = view.grid.points - component.mean
        far &= (offsets @ np.linalg.inv(component.covariance) * offsets).sum(1) > FAR_DEVIATIONS**2
    values = run(sweep.fields(view.n, view.grid)).values
    agreeing = float((values["jsd"].ravel()[far] < AGREEMENT_BITS).mean())
    count = float(10 ** np.median(values["log_count_density"].ravel()[far]))
    return {"agreeing": agreeing, "count": count}[name]


def _study(options: Options, run: Run) -> RejectionStudy:
    return run(Plan.read(options, reject_source(options)).job)


def _sets(options: Options, run: Run, name: str) -> float:
    study = _study(options, run)
    level = int(np.abs(study.alphas - options.get(ALPHA)).argmin())
    empty = study.p_values.max(axis=1) <= study.alphas[level]
    unseen = study.test.codes < 0
    curves = vars(study.metrics) | {
        "limit": study.band,
        "least_coverage": study.coverage.observed.min(axis=0),
    }
    values = {id_: float(curve[level]) for id_, curve in curves.items()}
    if unseen.any():
        values |= {"new_share": float(unseen.mean()), "new_rejected": float(empty[unseen].mean())}
    return (values | {"alarm": float(study.shift.alarm)})[name]


def _rule(options: Options, run: Run, name: str) -> float:
    return float(_study(options, run).rules[name].accuracy_at(options.get(_REJECTED)))


def _score(stage: str, options: Options, run: Run, name: str) -> float:
    study = CalibrationSweep.read(options, plane_source(options))
    assessments = study.assessments(nearest(list(study.answers), options.get(SIZE)))
    return run(assessments[stage or study.method]).scores[name]


def _coin(options: Options, _: Run, name: str) -> float:
    return Beta.posterior(options.get(HEADS), options.get(COUNT)).bits[name]


def _loss(options: Options, _: Run, name: str) -> float:
    return Beta.of_least_loss(options.get(HEADS), options.get(PENALTY)).bits[name]


QUANTITIES: dict[str, Callable[[Options, Run, str], float]] = {
    "mean": _mean,
    "curve": _curve,
    "probe": _probe,
    "far": _far,
    "sets": _sets,
    "rule": _rule,
    "before": partial(_score, "none"),
    "after": partial(_score, ""),
    "truth": partial(_score, "truth"),
    "coin": _coin,
    "loss": _loss,
}


def number(lesson: Lesson, name: str, run: Run, **changes: object) -> float:
    """A lesson's number. Its entry's other keys, then ``changes``, overrule the settings."""
    entry: Mapping[str, Any] = lesson.numbers[name]
    kind, _, which = entry["of"].partition(".")
    if kind not in QUANTITIES:
        raise InputError(f"The number {name} must be of one of {listed(list(QUANTITIES))}.")
    options = lesson.options().but(**{**entry, **changes})
    options.texts.pop("maps", None)  # No number depends on them, and Calibrate has its own.
    try:
        value = QUANTITIES[kind](options, run, which)
    except KeyError as error:
        raise InputError(f"The number {name} is of {entry['of']}, which does not exist.") from error
    if options.problems:
        raise InputError(f"In the number {name}: {options.problems[0]}")
    return value


def filled(lesson: Lesson, section: str, run: Run) -> str:
    """A section's Markdown with its numbers in place."""

    def shown(name: str, setting: str | None) -> str:
        if setting:
            texts = lesson.options().but(**lesson.numbers[name]).texts
            if setting not in texts:
                raise InputError(f"Neither the number {name} nor [settings] sets {setting}.")
            return texts[setting]
        pattern = str(lesson.numbers[name].get("format", ".2f"))
        value = number(lesson, name, run)
        try:
            return format(value, pattern).replace("-", "−")
        except ValueError as error:
            raise InputError(f"The number {name} has the unknown format {pattern}.") from error

    return PLACEHOLDER.sub(lambda match: shown(*match.groups()), lesson.sections[section])
