"""Flags for the estimator and its ensemble, made from the estimators' declarations."""

import argparse
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from uncertainty.cli.output import say_notes
from uncertainty.cli.workers import add_jobs_flag, check_jobs
from uncertainty.data.labels import TASKS
from uncertainty.errors import InputError, listed, whole_number
from uncertainty.models.catalog import CATALOGS, SLOT, Model, Slot
from uncertainty.settings import Choice, Query, Setting, as_text

MOST_MEMBERS = 1000


def _declared(*tasks: str) -> dict[str, dict[str, Setting[Any]]]:
    """Setting id → estimator id → declaration."""
    settings: dict[str, dict[str, Setting[Any]]] = {}
    for estimator in (one for task in tasks for one in CATALOGS[task].values()):
        for setting in estimator.settings:
            settings.setdefault(setting.id, {}).setdefault(estimator.id, setting)
    return settings


def add_model_flags(
    parser: argparse.ArgumentParser, default: str = SLOT.default, tasks: Sequence[str] = TASKS[:1]
) -> None:
    """``--estimator``, a flag for each of its settings, and those for fitting the members."""
    group = parser.add_argument_group("model")
    add = group.add_argument
    add(
        "--estimator",
        choices=dict.fromkeys(id_ for task in tasks for id_ in CATALOGS[task]),
        help=f"default: {default}",
    )
    parser.set_defaults(usual_estimator=default)
    for name, users in _declared(*tasks).items():
        setting = next(iter(users.values()))
        text = f"for {', '.join(users)}. {setting.help}"
        if isinstance(setting, Choice):
            text += f" One of {', '.join([*setting.options, *setting.advanced])}."
        text += f" Default: {as_text(setting.default)}"
        add(f"--{name}", dest=f"setting.{name}", metavar="VALUE", help=text.replace("%", "%%"))
    add_member_flags(parser, group)


def add_member_flags(parser: argparse.ArgumentParser, group: "argparse._ActionsContainer") -> None:
    add = group.add_argument
    add("--members", type=int, default=25, metavar="N", help="size of the ensemble; default: 25")
    add("--seed", type=int, default=0, metavar="N", help="fixes all random draws; default: 0")
    add_jobs_flag(group)
    cluster = "a Dask scheduler, such as tcp://HOST:8786"
    parser.add_argument("--scheduler", metavar="ADDRESS", help=cluster)


def check_member_flags(given: argparse.Namespace) -> None:
    if whole_number("--members", given.members, least=2) > MOST_MEMBERS:
        raise InputError(f"--members must be at most {MOST_MEMBERS}, not {given.members}.")
    whole_number("--seed", given.seed, least=0)
    check_jobs(given)


def chosen_model(
    given: argparse.Namespace, slider: str | None = None, task: str = TASKS[0]
) -> Model:
    """The model that the flags describe. A flag that would have no effect is refused."""
    check_member_flags(given)
    flags = ((name.partition("setting.")[2], text) for name, text in vars(given).items())
    texts = {name: text for name, text in flags if name and text is not None}
    # A setting on its own is one of the pages' default estimator.
    usual = SLOT.default if task == SLOT.task else next(iter(CATALOGS[task]))
    given.estimator = given.estimator or (usual if texts else given.usual_estimator)
    if given.estimator not in CATALOGS[task]:
        raise InputError(
            f"--estimator {given.estimator} is not for {task}, which the table's label calls for: "
            f"use one of {listed(list(CATALOGS[task]), 30)}, or say otherwise with --task."
        )
    return checked_model(given.estimator, texts, slider, task=task)


def checked_model(
    estimator: str,
    texts: Mapping[str, str],
    slider: str | None = None,
    dashes: str = "--",
    task: str = TASKS[0],
) -> Model:
    """From the texts of some settings, which a refusal names with ``dashes`` in front."""
    declared = _declared(task)
    for name, text in texts.items():
        if name not in declared:
            raise InputError(f"--{name} is not for {task}: leave it out.")
        if estimator not in declared[name]:
            users = " or ".join(declared[name])
            raise InputError(f"--{name} needs --estimator {users}, not {estimator}.")
        try:
            declared[name][estimator].parse(text)
        except InputError as allowed:
            raise InputError(f"{dashes}{name} must be {allowed}, not {text!r}.") from allowed
    model = Slot(SLOT.name, estimator, task).read(
        Query({"estimator": estimator, **texts}), needed=slider
    )
    moved = declared.get(slider or "", {}).get(estimator)
    if moved and (need := moved.only_if) and texts.get(need[0], need[1]) != need[1]:
        raise InputError(f"--slider {slider} applies only with --{need[0]} {need[1]}.")
    for name in texts:
        if (need := declared[name][estimator].only_if) and name not in dict(model.values):
            raise InputError(f"{dashes}{name} applies only with {dashes}{need[0]} {need[1]}.")
    return model


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """Hold back the libraries' warnings, and if all went well, print each kind once."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    unfinished = "Fitting stopped at the model's limit of steps."
    notes = (
        unfinished if one.category is ConvergenceWarning else str(one.message) for one in caught
    )
    say_notes(dict.fromkeys(notes))
