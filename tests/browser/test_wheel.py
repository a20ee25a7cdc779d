import os
import subprocess
import sys
import zipfile

from tests.browser.driver import ROOT, served


def test_the_wheel_serves_the_app_from_any_folder(visit, tmp_path):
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
        user = visit(f"{url}?members=2&scenario=two-blobs").complete()
        assert user.maps.count() == 4
        user.page.goto("about:blank")
