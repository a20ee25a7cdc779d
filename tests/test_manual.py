"""The manual's tutorial works as written, and its gallery and reference miss nothing."""

import re
import shlex
from pathlib import Path

import pytest

import uncertainty as um
from tests.support import opened
from tools.pictures import DOCS, gallery_page, run_tutorial
from tools.reference import reference
from uncertainty.cli import main
from uncertainty.figures.views.registry import VIEWS


@pytest.mark.slow
def test_the_tutorial_prints_and_draws_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    figures = run_tutorial()
    assert capsys.readouterr().out == "".join(re.findall(r"```text\n(.*?)```", text, re.DOTALL))
    assert len({id(figure) for figure in figures.values()}) == 3

    (command,) = re.findall(r"^uncertainty-maps (maps .*)", text, re.MULTILINE)
    assert not main(shlex.split(command))
    assert "Decision tree" in Path("tree.html").read_text(encoding="utf-8")

    (link,) = re.findall(r"compare\?([^`\s]+)", text)
    settings = opened(VIEWS["compare"].settings, dict(one.split("=") for one in link.split("&")))
    assert [model.id for model, _ in settings.models] == ["tree", "deep-ensemble"]
    assert (settings.maps, settings.slider) == (("expected_entropy", "spread"), "depth")


def test_the_gallery_has_every_estimator_as_it_is_declared():
    advice = "Run `python -m tools.pictures ID` for the estimator that is new or has changed."
    assert {path.stem for path in (DOCS / "gallery").iterdir()} == set(um.ESTIMATORS), advice
    assert (DOCS / "gallery.md").read_text(encoding="utf-8") == gallery_page(), advice


def test_the_reference_has_every_public_name_and_the_results():
    shown = re.findall(r"^\.\. (?:auto\w+|data):: (\w+)", reference(), re.MULTILINE)
    public = {*um.__all__, *um.measures.__all__, *um.rejection.__all__} - {"measures", "rejection"}
    assert set(shown) >= public | {"HeldOut", "Maps", "ShiftTest", "SetMetrics"}
    assert len(shown) == len(set(shown))
