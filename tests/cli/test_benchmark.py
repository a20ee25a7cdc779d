"""The command's files, and what it does and does not run again."""

from html import escape
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import uncertainty as um
from uncertainty import plugins
from uncertainty.cli import benchmark, main
from uncertainty.evaluation.benchmark import running
from uncertainty.figures.exports.summary import latex_text

USUAL = "benchmark moons --estimators gaussian --sizes 30 --seeds 2 --members 2 --out r.csv"
PLUGIN = """\
import uncertainty as um
from sklearn.naive_bayes import GaussianNB

class Picky(GaussianNB):
    def fit(self, X, y):
        assert len(X) > 30, "too few"
        return super().fit(X, y)

um.register_estimator("picky", Picky)
um.register_measure("spread", lambda p: p.std(axis=0).max(axis=1), kind="epistemic")
"""


@pytest.fixture(autouse=True)
def fits(tmp_path, monkeypatch):
    """The seed of each fit in this process. After ``stop`` of them comes a Ctrl-C."""

    class Fits(list):
        stop = None

    def counted(trial, fitted=running.fitted):
        if len(seeds) == seeds.stop:
            raise KeyboardInterrupt
        seeds.append(trial.seed)
        return fitted(trial)

    seeds = Fits()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(running, "fitted", counted)
    yield seeds
    plugins.use(())


@pytest.fixture
def _no_figure(monkeypatch):
    monkeypatch.setattr(benchmark, "benchmark_page", lambda *_: "")


def run(flags="", *more):
    return main([*USUAL.split(), *flags.split(), *more])


@pytest.mark.usefixtures("_no_figure")
def test_it_resumes_with_the_librarys_numbers_even_after_a_torn_line(fits):
    fits.stop = 2
    assert run("--seeds 3") == 130
    assert [path.name for path in Path().iterdir()] == ["r.runs.jsonl"]
    Path("r.runs.jsonl").write_bytes(Path("r.runs.jsonl").read_bytes()[:-9])
    fits.stop = None
    assert (run("--seeds 3"), run("--seeds 3 --summary r.tex"), fits) == (0, 0, [0, 1, 1, 2])
    models = {um.ESTIMATORS["gaussian"].title: um.GaussianClassifier()}
    runs = um.benchmark({"moons": um.load_scenario("moons")}, models, sizes=[30], n_members=2)
    pd.testing.assert_frame_equal(pd.read_csv("r.csv").iloc[:, :-1], runs.iloc[:3, :-1])


@pytest.mark.usefixtures("_no_figure")
def test_no_result_of_other_settings_is_used(fits):
    Path("mine.py").write_text(PLUGIN)
    changes = ["", "--members 3", "--noise 0.1", "--sizes 40", "--seed 1", "--measures jsd"]
    changes += [f"--estimators A={id_}" for id_ in ("knn", "knn:k=3", "knn:resampling=fresh")]
    for count, flags in enumerate([*changes, "--plugin mine.py"], start=1):
        assert (run(f"--seeds 1 {flags}"), len(fits)) == (0, count), flags
    Path("mine.py").write_text(PLUGIN.replace("30", "20"))
    assert (run("--seeds 1 --plugin mine.py"), len(fits)) == (0, count + 1)
    assert (run("--seeds 1 --estimators Renamed=knn"), len(fits)) == (0, count + 1)


@pytest.mark.usefixtures("_no_figure")
def test_an_edited_table_is_run_again_and_flags_go_to_the_sources_that_they_suit(fits):
    flags = [*USUAL.replace("moons", "moons t.csv").split(), "--label", "y", "--noise", "0.1"]
    for shift, count in ((0.5, 4), (0.5, 4), (1.5, 6)):
        rows = (f"{k % 7 + shift * (k % 2)},{'ab'[k % 2]},{k * k % 31}\n" for k in range(60))
        Path("t.csv").write_text("".join(["u,y,v\n", *rows]))
        assert (main(flags), len(fits)) == (0, count)


@pytest.mark.slow
@pytest.mark.usefixtures("_no_figure")
def test_workers_get_a_plugin_and_its_fault_leaves_the_other_runs(fits, capsys):
    Path("mine.py").write_text(PLUGIN)
    flags = "--plugin mine.py --estimators picky gaussian --sizes 30 40 --measures spread"
    assert (run(f"{flags} --jobs 2"), fits) == (0, [])
    assert "picky on moons had an error in 2 of 4 runs: mine.py, line 6" in capsys.readouterr().err
    runs = pd.read_csv("r.csv")
    assert runs["error_auroc.spread"].notna().tolist() == [False] * 2 + [True] * 6
    assert (run(flags), len(fits)) == (0, 2)  # Only the failures.
    assert run(f"{flags} --out alone.csv") == 0
    assert Path("alone.csv").read_text() == Path("r.csv").read_text()


def test_names_stay_text_and_own_files_are_replaced():
    name = r"=*a*|</script><b>$x_1$ [l](u) &amp; 5%\{}"
    for summary in ("r.md", "r.tex", "r.md", "r.tex"):
        flags = f"--sizes 30 40 --metrics brier --summary {summary} --estimators"
        assert run(flags, f"{name}=gaussian") == 0
    assert set(pd.read_csv("r.csv")["model"]) == {f"'{name}"}
    assert f"<td>{escape(name)}</td>" in MarkdownIt("gfm-like", {"linkify": False}).render(
        Path("r.md").read_text(encoding="utf-8")
    )
    assert f"30 & {latex_text(name)} & 0." in Path("r.tex").read_text(encoding="utf-8")
    assert latex_text(r"\a_{b}$ 5% & #~^--") == (
        r"\textbackslash{}a\_\{b\}\$ 5\% \& \#\textasciitilde{}\textasciicircum{}-{}-"
    )
    figures = Path("r.html").read_text(encoding="utf-8").partition("<h1>")[2]
    assert "&lt;b&gt;&#36;x_1" in figures
    assert "toself" in figures
    assert "<b>" not in figures


@pytest.mark.parametrize("name", ["r.csv", "r.md", "r.html", "r.runs.jsonl"])
def test_a_foreign_file_stops_it_before_any_work(name, fits):
    Path(name).write_text("mine")
    assert (run(), fits, Path(name).read_text()) == (2, [], "mine")
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--estimators nothing", "ID is one of"),
        ("--estimators knn:depth=2", "knn has k"),
        ("--estimators knn:k=0", "k must be"),
        ("--estimators knn knn", "Two estimators"),
        ("--metrics aurc.jsd", "--metrics must"),
        ("--summary r.pdf", "--summary must end in .md or .tex"),
        ("--label y", "--label is for a table"),
        ("--estimators forest:resampling=posterior", "Every run failed"),
    ],
)
def test_bad_flags_are_refused(flags, words, capsys):
    assert run(flags) == 2
    assert words in capsys.readouterr().err
