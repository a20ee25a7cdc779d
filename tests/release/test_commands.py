"""Commands keep their flags, defaults, keys and columns. They may gain more."""

import argparse
import json
import re
from functools import partial
from unittest.mock import patch

import pytest

import uncertainty as um
from tests.release.pins import (
    EXACT,
    SCENARIO,
    WITHOUT_GAP,
    assert_kept,
    digest,
    digests,
    printed,
    recorded,
    scored,
    written,
)
from uncertainty.cli import main

COMMANDS = ("inspect", "maps", "score", "features", "course")
WORDS_AND_SETS = ("reason", "remark", "set", "p_value")
# CHANGELOG.md has these defaults.
CHANGED = ("--width", "--covariance")


def parser_of(command):
    """The parser that answers ``--help``."""
    spy = patch.object(argparse.ArgumentParser, "print_help", autospec=True)
    with spy as print_help, pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    return print_help.call_args.args[0]


def flags(command):
    """Positional arguments go by their place. Some defaults are known only to the help."""
    found, actions = {}, parser_of(command)._actions
    for place, action in enumerate(actions):
        if action.help == argparse.SUPPRESS:
            continue
        facts = {"default": action.default, "nargs": action.nargs, "required": action.required}
        if action.choices:
            facts["choices"] = dict.fromkeys(action.choices, True)
        if action.default is None and (
            stated := re.search(r"[Dd]efault: (\d[\d.]*|\w+$)", action.help or "")
        ):
            facts["default"] = stated[1]
        if set(CHANGED) & set(action.option_strings):
            del facts["default"]
        place_among_positional = sum(not one.option_strings for one in actions[:place])
        found |= dict.fromkeys(action.option_strings or [place_among_positional], facts)
    return found


GAUSSIAN = ("--estimator", "gaussian")


def columns_of(table):
    return {"order": list(table)} | digests(table)


def archive():
    arrays = written(".npz", "maps", WITHOUT_GAP, *GAUSSIAN)
    arrays["version"] = arrays["version"] >= 1
    return {name: [values.shape, digest(values)] for name, values in arrays.items()}


def calibration_columns():
    table = um.calibration_study(
        um.load_scenario("two-blobs"), um.GaussianClassifier(), n_members=2
    )
    rows = {name: dict.fromkeys(rows["quantity"]) for name, rows in table.groupby("method")}
    return {"columns": dict.fromkeys(table), "rows": rows}


def inspection():
    """Notes and reasons may be reworded."""
    found = json.loads(printed("inspect", WITHOUT_GAP, "--json"))
    dropped = [one | {"reason": bool(one["reason"])} for one in found["dropped"]]
    return found | {"notes": bool(found["notes"]), "dropped": dropped}


CASES = {f"flags of {name or 'the dashboard'}": partial(flags, name) for name in ("", *COMMANDS)}
CASES |= {
    "inspect --json": inspection,
    "maps .csv": lambda: columns_of(
        written(".csv", "maps", SCENARIO, "--resampling", "bootstrap", *GAUSSIAN)
    ),
    "maps .npz": archive,
    "score": lambda: {
        name: bool(value) if name.startswith(WORDS_AND_SETS) else value
        for name, value in columns_of(scored(*GAUSSIAN)).items()
    },
    "calibration_study": calibration_columns,
}


@pytest.mark.parametrize("name", recorded("commands"))
def test_flags_and_outputs_only_grow(name):
    now, released = CASES[name](), dict(recorded("commands")[name])
    if name == "flags of score":  # CHANGELOG.md has its new default.
        now["--estimator"]["default"] = "mixture"
    if name.startswith("flags"):
        added = [flag for flag in now if str(flag) not in released]
        assert not [flag for flag in added if now[flag]["required"]]
    if columns := released.pop("order", None):
        assert [column for column in now["order"] if column in columns] == columns
    assert_kept(now, released, EXACT)
