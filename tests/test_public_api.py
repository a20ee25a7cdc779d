"""What is public is documented, and light to import."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import uncertainty
from uncertainty import measures, rejection

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("module", [uncertainty, measures, rejection])
def test_every_public_function_and_class_has_an_example(module):
    public = {name: getattr(module, name) for name in module.__all__}
    bare = [name for name, one in public.items() if callable(one) and ">>>" not in one.__doc__]
    assert bare == []


def test_a_refusal_is_a_value_error():
    assert issubclass(uncertainty.InputError, ValueError)


PAGES_AND_READERS = {
    "streamlit",
    "plotly",
    "openpyxl",
    "PIL",
    *(f"uncertainty.{name}" for name in ("app", "figures", "data.tables", "data.images")),
}
NUMERICAL = {"numpy", "scipy", "sklearn", "pandas"}


def modules_after(code):
    """What a fresh Python has loaded when it has run ``code``, and all that it printed."""
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    command = [sys.executable, "-c", f"{report}; {code}"]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    return set(output.splitlines()[-1].split()), output


@pytest.mark.slow
@pytest.mark.parametrize(
    "code", ["import uncertainty", "from uncertainty import fit_ensemble, KDE, load_scenario"]
)
def test_the_library_loads_no_pages_plots_or_file_readers(code):
    loaded, _ = modules_after(code)
    assert "uncertainty" in loaded
    assert not loaded & PAGES_AND_READERS


def test_help_answers_without_the_numerical_libraries():
    loaded, output = modules_after("from uncertainty.cli import main; main(['--help'])")
    assert "write maps of uncertainty to a file" in output
    assert not loaded & (NUMERICAL | PAGES_AND_READERS)


@pytest.mark.parametrize(
    ("guide", "result"),
    [
        ("library", "maps"),
        ("rejection", "study"),
        ("scenarios", "scenario"),
        ("guides/check", "card"),
    ],
)
def test_the_examples_in_the_guides_run(guide, result):
    page = (ROOT / "docs" / f"{guide}.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert result in names
