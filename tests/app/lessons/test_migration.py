"""A lesson of version 1 keeps the defaults that it was written for."""

import pytest

from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.steps import steps_of
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.registry import VIEWS

TEXT = """+++
version = {version}
title = "T"
choices = ["Yes.", "No."]
answer = 1
{head}
+++
## Question
## Look
## Explanation
"""


def lesson(head, version=1):
    found = parse_lesson("mine", TEXT.format(version=version, head=head))
    assert found.mistakes == []
    return found


def shown(figure, texts, *names):
    entries = VIEWS[figure].settings.from_query(texts).entries
    return [entries[name].text if name in entries else None for name in names]


@pytest.mark.parametrize(("version", "meant"), [(1, ["fresh", "rule"]), (2, ["bootstrap", "cv"])])
def test_each_version_has_its_own_defaults(version, meant):
    one = lesson('figure = "compare"', version)
    assert shown("compare", one.settings, "b.resampling", "c.width") == meant


def test_each_step_has_the_defaults_of_its_own_estimator_and_source():
    changes = ["bandwidth = 2", 'estimator = "dropout"', 'scenario = "iris"', 'width = "cv"']
    steps = "".join(f'[[steps]]\nsay = "S"\n{change}\n' for change in changes)
    one = lesson(f'figure = "explore"\n[settings]\nestimator = "kde"\n{steps}')
    assert [shown("explore", step.settings, "resampling", "width") for step in steps_of(one)] == [
        ["fresh", "number"],
        ["posterior", None],
        ["bootstrap", "rule"],
        ["fresh", "cv"],
    ]


def test_an_estimator_that_a_student_picks_has_them_too():
    memory = Memory(VIEWS["explore"].settings)
    memory.open(lesson('figure = "explore"\ncontrols = ["estimator"]').settings)
    memory.change({"estimator": "kde"})
    assert shown("explore", memory.settings().to_query(), "resampling", "width") == [
        "fresh",
        "rule",
    ]


def test_the_gaussian_process_keeps_its_fixed_amplitude():
    one = lesson('figure = "explore"\n[settings]\nestimator = "gaussian-process"')
    assert shown("explore", one.settings, "amplitude") == ["fixed"]


def test_numbers_sets_and_the_further_link_have_them_too():
    one = lesson(
        'figure = "reject"\nfurther = { page = "explore" }\n[settings]\nestimator = "forest"\n'
        '[numbers]\na = { of = "mean.jsd", estimator = "kde" }\n'
        'b = { of = "sets.limit", estimator = "gaussian" }'
    )
    assert shown("reject", one.settings, "conformity") == ["probability"]
    assert shown("reject", one.settings | one.numbers["b"], "conformity") == ["density"]
    assert shown("explore", one.settings | one.numbers["a"], "resampling", "width") == [
        "fresh",
        "rule",
    ]
    assert one.further == {"page": "explore", "resampling": "fresh"}
