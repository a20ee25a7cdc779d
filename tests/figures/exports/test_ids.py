"""A page that is made to be sent to others names nobody."""

import json
import re

import pytest

from tests.figures.views.test_review import table_file
from tests.support import opened
from uncertainty import GaussianClassifier, explore, read_table
from uncertainty.cli import main
from uncertainty.figures.exports.files import exports_of
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.registry import VIEWS

ID = "patient-"
CONTENT = table_file(ID, 45)
NOTICE = re.compile(r'<p class="holdings">.* holds training points .* (without|their) ids')


def lists_in(page):
    content = json.loads(re.search(r'type="application/json">(.*)</script>', page)[1])
    return [one for one in content["payloads"].values() if isinstance(one, dict) and "file" in one]


@pytest.mark.parametrize("name", ["explore", "compare", "reject", "calibrate"])
def test_an_export_has_ids_only_if_its_title_says_so(name):
    link = {"estimator": "gaussian", "members": 2}
    settings, run = opened(VIEWS[name].settings, link, read_table(CONTENT)), Runner()
    pages = [one for one in exports_of(VIEWS[name], of_table=True) if one.name.endswith(".html")]
    assert len(pages) == 1 + (name == "explore")
    for export in pages:
        page, is_asked = export.content(settings, run), "ids" in export.title
        assert (ID in page, NOTICE.search(page)[1] == "their") == (is_asked, is_asked)


@pytest.mark.parametrize(("flags", "column"), [([], "rank"), (["--with-ids"], "id")])
def test_the_command_lists_rows_by_rank_unless_asked(flags, column, tmp_path, capsys):
    (table := tmp_path / "t.csv").write_bytes(CONTENT)
    out, quick = tmp_path / "t.html", ["--estimator", "gaussian", "--members", "3"]
    assert main(["maps", str(table), "--out", str(out), *quick, *flags]) == 0
    assert "holds training points" in capsys.readouterr().out
    page = out.read_text(encoding="utf-8")
    assert (ID in page) == bool(flags)
    heads = {
        (one["table"]["columns"][0], one["file"]["text"].split(",")[0]) for one in lists_in(page)
    }
    assert heads == {(column, column)}


def test_a_notebooks_viewer_has_no_ids():
    table = read_table(CONTENT)
    cell = explore(table, GaussianClassifier(), features=["u", "v"], n_members=2)._repr_html_()
    assert ID not in cell
    assert "holds training points" in cell
