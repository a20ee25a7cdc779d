"""What `make` installs, and what its linters catch."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tools.scene_types import declarations
from uncertainty import __version__

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("make"), reason="There is no make on PATH.")
def test_after_make_run_the_library_is_found_from_any_folder(tmp_path):
    recipe = subprocess.check_output(["make", "-nB", "run"], cwd=ROOT, text=True)
    (install,) = (shlex.split(line) for line in recipe.splitlines() if "pip install" in line)
    # The recipe's own command, into an empty environment that borrows the dependencies.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv" / "bin" / "python"
    borrowed = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([python, *install[1:], *offline], cwd=ROOT, env=borrowed, check=True)
    script = "import uncertainty; print(uncertainty.__file__)"
    found = subprocess.check_output([python, "-c", script], cwd=tmp_path, env=borrowed, text=True)
    assert Path(found.strip()).is_relative_to(ROOT)
    assert list(tmp_path.glob(f"venv/lib/*/site-packages/uncertainty_maps-{__version__}.dist-info"))


@pytest.mark.skipif(not shutil.which("make"), reason="There is no make on PATH.")
def test_too_old_a_python_is_named_and_a_newer_one_then_works(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    # It fails every check, and an earlier try has left an environment of it.
    (old := tmp_path / ".venv" / "bin" / "python").parent.mkdir(parents=True)
    old.write_text('#!/bin/sh\necho "Python 3.9.6"; exit 1\n')
    old.chmod(0o755)
    refused = run("make", "run", "-o", "requirements.txt", f"PYTHON={old}", cwd=tmp_path)
    assert refused.returncode != 0
    assert f"needs Python 3.11 or later, and {old} is Python 3.9.6" in refused.stderr
    (new := tmp_path / "new").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@" --without-pip\n')
    new.chmod(0o755)
    assert run("make", ".venv/made", f"PYTHON={new}", cwd=tmp_path).returncode == 0
    assert run(old, "-c", "import sys; print(sys.version)").stdout == f"{sys.version}\n"


def test_nothing_is_called_that_python_deprecates_or_a_network_drive_breaks():
    calls = re.compile(r"commonprefix|\.resolve\(")
    sources = (ROOT / "uncertainty").rglob("*.py")
    assert [path for path in sources if calls.search(path.read_text(encoding="utf-8"))] == []


def test_every_dependency_has_a_lowest_version_for_ci_to_install():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    lowest = dict(line.split(",")[0].split(">=") for line in lines if not line.startswith("#"))
    # Earlier ones can deadlock.
    assert tuple(map(int, lowest["threadpoolctl"].split("."))) >= (3, 7)


def linter(name):
    path = ROOT / "node_modules" / ".bin" / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make lint` installs the linters.")
    return path


def run(*command, cwd=ROOT, code=None):
    return subprocess.run(command, input=code, cwd=cwd, text=True, capture_output=True, check=False)


@pytest.mark.parametrize(
    ("command", "code", "complaint"),
    [
        ("eslint --stdin --stdin-filename assets/new.js", "Map.groupBy([], f);", "no-map-groupby"),
        ("eslint --stdin --stdin-filename assets/new.js", "a.union(b);", "no-set-prototype-union"),
        ("eslint --stdin --stdin-filename assets/new.js", "requestIdleCallback(f);", "Safari 16.4"),
        ("eslint --stdin --stdin-filename assets/new.js", "a._fullLayout;", "Only plots.js"),
        ("eslint --stdin --stdin-filename assets/new.js", "const { d2p } = a;", "Only plots.js"),
        ("eslint --stdin --stdin-filename assets/new.js", "this.plot.data;", "Only plots.js"),
        ("stylelint --stdin-filename assets/new.css", "a { & b { top: 0; } }", "css-nesting"),
    ],
)
def test_the_linters_flag_what_cannot_be_relied_on(command, code, complaint):
    name, *arguments = command.split()
    result = run(linter(name), *arguments, code=code)
    assert result.returncode != 0
    assert complaint in result.stdout + result.stderr


@pytest.fixture
def project(tmp_path):
    """A copy of what tsc checks."""
    for folder in ("assets/viewer", "tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "tsconfig.json", tmp_path)
    (tmp_path / "node_modules").symlink_to(linter("tsc").parents[1])
    (tmp_path / "tools" / "scene.d.ts").write_text(declarations())
    return tmp_path


def test_tsc_finds_the_readers_of_a_field_that_python_has_renamed(project):
    readers = {
        "deepest": "viewer.js",
        "warp": "scales.js",
        "leastRadius": "overlays.js",
        "caption": "texts.js",
        "have": "connection.js",
    }
    renamed = declarations()
    for name in readers:
        renamed = renamed.replace(f" {name}:", f" {name}Now:")
    (project / "tools" / "scene.d.ts").write_text(renamed)
    complaints = run(linter("tsc"), cwd=project).stdout.splitlines()
    for name, file in readers.items():
        assert any(file in line and f"'{name}'" in line for line in complaints), name


def test_a_field_may_not_be_read_from_a_value_without_a_type(project):
    code = "export const a = (scene) => scene.rows;\nexport const b = ({ warp }) => warp;"
    (project / "assets" / "viewer" / "new.js").write_text(code)
    result = run("node", "tools/untyped.mjs", cwd=project)
    assert result.returncode != 0
    assert [line.split("'")[1] for line in result.stderr.splitlines()] == ["rows", "warp"]


def test_no_two_classes_have_one_name():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "uncertainty").rglob("*.py"))
    names = [name for code in sources for name in re.findall(r"^class (\w+)", code, re.MULTILINE)]
    assert sorted(names) == sorted(set(names))
