"""The flags that ask for an accuracy, and the lines that say what is promised."""

import argparse
from math import inf
from typing import Any

from uncertainty.cli.output import say
from uncertainty.errors import InputError
from uncertainty.evaluation.promise import MOST_HELD_OUT, Reviewer
from uncertainty.evaluation.rejection.threshold import open_share


def add_target_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("review").add_argument
    explanation = (
        "such as 0.95: mark rows for review, so that the others reach this accuracy. "
        "Half of a table's rows, or those beyond --n-train, are held out to check it"
    )
    add("--target-accuracy", type=float, metavar="SHARE", help=explanation)
    add("--confidence", type=float, metavar="SHARE", help="in that promise; default: 0.9")


def chosen_target(given: argparse.Namespace) -> dict[str, Any]:
    """`Reviewer`'s arguments, or none if no accuracy is asked for."""
    if given.target_accuracy is None:
        if given.confidence is not None:
            raise InputError("--confidence applies only with --target-accuracy.")
        return {}
    target = {"accuracy": open_share("--target-accuracy", given.target_accuracy)}
    if given.confidence is not None:
        target["confidence"] = open_share("--confidence", given.confidence)
    return target


def say_promise(reviewer: Reviewer, n_reviewed: int, n_rows: int, *, n_labeled: int | None) -> None:
    promise = reviewer.promise
    counted = f", which count as {promise.n_rows:,}" * (promise.n_rows < reviewer.n_held_out)
    say(f"To review: {n_reviewed:,} of {n_rows:,} rows ({n_reviewed / n_rows:.1%}); see “why”.")
    if promise.threshold > -inf:
        say(
            f"Promised, with {100 * promise.confidence:g}% confidence: at least "
            f"{100 * promise.accuracy:g}% of the other predictions are right in the long run, if "
            "new rows are like the labeled ones."
        )
        say(
            f"The model was fitted to {reviewer.n_train:,} labeled rows and checked on "
            f"{reviewer.n_held_out:,} others{counted}, of which it would mark "
            f"{1 - promise.answered:.1%}. A rare class can do far worse than the promise:"
        )
        for label, (rows, answered, right) in zip(
            (table := reviewer.by_class).index, table.to_numpy().tolist(), strict=True
        ):
            accuracy = f", {right / answered:.1%} of them right" if answered else ""
            say(f"  {label}: {answered:,} of {rows:,} rows answered{accuracy}")
        return
    say(f"{promise} The model was fitted to {reviewer.n_train:,} other rows.")
    if counted:
        say(f"Rows that go together count once, so {reviewer.n_held_out:,} were held out for that.")
    remedies = ["try another --estimator or better features"]
    if n_labeled and promise.rows_needed and promise.rows_needed <= MOST_HELD_OUT:
        remedies = [f"label about {2 * round(reviewer.step * promise.rows_needed):,} rows in all"]
    if lower := reviewer.lower_target():
        remedies.append(f"ask for less (these rows support --target-accuracy {lower:g})")
    say(f"So every row is marked. To change that, {', or '.join(remedies)}.")
