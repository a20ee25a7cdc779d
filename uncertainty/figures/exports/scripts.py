"""Short programs that repeat a page's numbers through the public API."""

import inspect

from sklearn.base import BaseEstimator

from uncertainty.data import SCENARIOS, Scenario, load_scenario
from uncertainty.data.grid import Grid
from uncertainty.figures.settings.sources import ChosenSettings, SourceSettings
from uncertainty.figures.views.view import Program
from uncertainty.plugins import loaded

_HEAD = '''"""Writes the numbers of a page of Uncertainty Maps as CSV files.

Run it with a Python that has Uncertainty Maps. After `make run`, that is .venv/bin/python.
It overwrites nothing: if a name is taken, the new file gets a number.
"""

import io
import sys

import numpy as np
import pandas as pd
import uncertainty as um'''
_OUTPUT = """
if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack some characters.
    sys.stdout.reconfigure(errors="backslashreplace")


def save(table, name):
    print("Wrote", um.save_csv(table, name, keep_existing=True))

"""


def script_text(settings: ChosenSettings, program: Program) -> str:
    """A whole script: imports, the page's source, the program's values, and its body."""
    imports: set[str] = set()
    lines = [f"source = {one}" for one in _source_steps(settings, program, imports)]
    lines += [f"{name} = {_expression(value, imports)}" for name, value in program.values.items()]
    if names := [plugin.path.name for plugin in loaded().plugins]:
        imports.add("import runpy")
        lines[:0] = [
            f"runpy.run_path({name!r})  # Put this plug-in beside the script." for name in names
        ]
    return "\n".join([_HEAD, *sorted(imports), _OUTPUT, *lines, program.body])


def _source_steps(settings: ChosenSettings, program: Program, imports: set[str]) -> list[str]:
    chosen, whole = settings.scenario, program.whole or settings.whole
    if scenario := whole.truth:
        return _scenario_steps(scenario, imports)
    if not whole.dataset:
        return [f"um.load_curve({chosen.id!r})"]
    built_in = f"um.load_dataset({chosen.id!r}, features={list(whole.feature_names)})"
    steps = [chosen.own.code if chosen.own else built_in]
    if program.whole or not isinstance(settings, SourceSettings) or not settings.plane:
        return steps
    columns = f", columns={(settings.x, settings.y)!r}" * bool(settings.x)
    return [f"whole = {steps[0]}", f"um.project(whole, {settings.plane!r}{columns})"]


def _scenario_steps(scenario: Scenario, imports: set[str]) -> list[str]:
    clean, rate = scenario.with_label_noise(0).shifted(0), scenario.label_noise
    changes = [f"source.with_label_noise({rate!r})"] if rate else []
    changes += [f"source.shifted({scenario.shift!r})"] if scenario.shift else []
    if ids := [id_ for id_ in SCENARIOS if load_scenario(id_) == clean]:
        return [f"um.load_scenario({ids[0]!r})", *changes]
    groups = filter(None, (*clean.groups, clean.unseen))
    kinds = {type(component).__name__ for group in groups for component in group.components}
    names = sorted({"Grid", "Group", "Scenario", *kinds})
    imports.add(f"from uncertainty import {', '.join(names)}")
    return [repr(clean), *changes]


def _expression(value: object, imports: set[str]) -> str:
    """Python that builds ``value`` anew. What it needs is added to ``imports``."""
    if isinstance(value, dict):
        pairs = (f"{key!r}: {_expression(item, imports)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        items = ", ".join(_expression(item, imports) for item in value)
        return f"({items})" if isinstance(value, tuple) and len(value) > 1 else f"[{items}]"
    if not isinstance(value, BaseEstimator):
        return f"um.{value!r}" if isinstance(value, Grid) else repr(value)
    if built := getattr(value, "_built_from", None):
        imports.add("from uncertainty.models.catalog import CATALOGS")
        return f"CATALOGS[{built.task!r}][{built.id!r}].build({built.values!r}, source)"
    kind, declared = type(value), inspect.signature(type(value)).parameters
    arguments = ", ".join(
        f"{name}={_expression(given, imports)}"
        for name, given in value.get_params(deep=False).items()
        if given != declared[name].default
    )
    if kind.__module__.startswith("uncertainty."):
        return f"um.{kind.__name__}({arguments})"
    imports.add(f"from {'.'.join(kind.__module__.split('.')[:2])} import {kind.__name__}")
    return f"{kind.__name__}({arguments})"
