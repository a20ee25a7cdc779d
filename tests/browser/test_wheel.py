import os
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.servers import ROOT, served


@pytest.fixture
def from_wheel(tmp_path):
    """A server as users start it, with its workers and its warming."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    installed, elsewhere = tmp_path / "installed", tmp_path / "elsewhere"
    elsewhere.mkdir()
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    carried = {path.name for path in (installed / "uncertainty/site/assets/course").iterdir()}
    assert carried == {path.name for path in (ROOT / "assets/course").iterdir()}
    script = (
        "import sys, importlib.metadata as m, uncertainty.figures.locations as here;"
        f"assert here.SITE.is_relative_to({str(installed)!r});"
        "sys.exit(m.distribution('uncertainty-maps').entry_points['uncertainty-maps'].load()())"
    )
    environment = os.environ | {"PYTHONPATH": str(installed)}
    with served(command=(sys.executable, "-c", script), cwd=elsewhere, env=environment) as url:
        yield url


def test_the_wheel_serves_a_deep_link_as_its_first_visit_from_any_folder(from_wheel, visit):
    user = visit(f"{from_wheel}compare?members=2&n=45&rows=2&b=knn&b.k=5").complete()
    expect(user.viewer).to_have_attribute("data-n", "45")
    assert user.maps.count() == 8
    titles = user.viewer.locator(".block").first.locator(".row-title").all_inner_texts()
    assert titles == ["1: Gaussian mixture", "2: Nearest neighbors, neighbors 5"]
    expect(user.page.get_by_test_id("stSidebar")).to_have_count(0)
    expect(user.page.get_by_role("link", name="Explore")).to_be_visible()
