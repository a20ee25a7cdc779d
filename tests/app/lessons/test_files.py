import re
from dataclasses import replace

import pytest

from tests.support import opened
from uncertainty import InputError, load_scenario
from uncertainty.app.lessons.files import load_lessons, parse_lesson
from uncertainty.app.lessons.folder import MORE_LESSONS
from uncertainty.app.lessons.glossary import explained
from uncertainty.app.lessons.quantities import filled, number
from uncertainty.app.lessons.scene import controls_named, lesson_scene
from uncertainty.app.lessons.steps import steps_of
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.data.scenarios.file import scenario_text
from uncertainty.figures.jobs import Job, Runner
from uncertainty.figures.locations import ASSETS, SITE
from uncertainty.figures.views.registry import VIEWS

LESSONS, PROBLEMS = load_lessons()
EXAMPLE = re.search(r"```markdown\n(.*?)```", (SITE / "docs/teaching.md").read_text(), re.DOTALL)[1]


def test_every_lesson_file_opens():
    assert PROBLEMS == []
    assert len(LESSONS) == len(list((ASSETS / "lessons").glob("*.md")))


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lessons_settings_and_controls_exist(lesson):
    settings = opened(VIEWS[lesson.figure].settings, lesson.settings)
    scene = lesson_scene(lesson, settings)
    assert [chart.id for chart in scene.charts] == lesson.charts
    assert [c.setting.id for c in controls_named(lesson.controls, settings)] == lesson.controls


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_no_number_is_typed_into_the_text(lesson):
    prose = [lesson.sections[name] for name in ("Question", "Look", "Explanation")]
    assert not re.search(r"\d", PLACEHOLDER.sub("", " ".join(prose + lesson.choices)))


def test_a_lecturer_adds_the_manuals_example_without_python(tmp_path, monkeypatch):
    (tmp_path / "13-mine.md").write_text(EXAMPLE)
    (tmp_path / "14-broken.md").write_text("Just words.")
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    lessons, (problem,) = load_lessons()
    assert list(lessons)[-1] == "mine"
    assert "14-broken.md" in problem
    assert re.search(r"With 30 points .* 0\.\d\d", filled(lessons["mine"], "Explanation", Runner()))
    assert lesson_scene(lessons["mine"], lessons["mine"].start).jobs


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 2", "version = 3", "has version 3"),
        ("answer = 2", "answer = 7", "from 1 to 2"),
        ('figure = "explore"', 'figure = "plot"', "figure must be one of"),
        ("## Look", "## See", "lacks the section “## Look”"),
        ("{{few}}", "{{fwe}}", "uses the number fwe"),
        ("charts =", "chart =", "unknown key chart"),
        ('"mean.jsd"', '"mean.jds"', "mean.jds, which does not exist"),
        ("n = 30", "n = -3", "Training size"),
        ('"Some disagreement stays."', "0.5", "put 0.5 in quotes"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(old, new, cause):
    assert old in EXAMPLE
    with pytest.raises(InputError, match=cause):
        filled(parse_lesson("mine", EXAMPLE.replace(old, new)), "Explanation", Runner())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("estimator =", "estimater =", "estimater, in [settings]: it may be meant as estimator."),
        ("n = 500", "N = 500", "N, in the number more: it may be meant as n."),
        ('["members"]', '["membrs"]', "membrs, in controls: it may be meant as members."),
        ("{{few}}", "{{Few}}", "{{Few}} stays as it is"),
        ("[numbers]", '[further]\npage = "explor"\n[numbers]', "[further] needs a page"),
        ("[numbers]", '[further]\npage = "reject"\nalpha = 7\n[numbers]', "In [further]: Level α"),
        ("[numbers]", '[further]\npage = "reject"\nn = 30\n[numbers]', "n, in [further], does no"),
        ('"forest"', '"forrest"', "In [settings]: Estimator (estimator) must be one of"),
        ("n = 30", "n = 33", "In [settings]: n cannot be 33 here, so it is 30."),
        ("n = 30", "n = 30\nprobe = [900, 0]", "probe cannot be 900,0 here, so it is none."),
        ("n = 30", "n = 30\nbandwidth = 0.1", "bandwidth, in [settings], does nothing"),
        ("n = 30", "n = 30\nbeta = 2", "beta, in [settings], does nothing"),
        ("n = 30", "n = 30\nnew.share = 0.1", 'in quotes, as "new.share".'),
        ("n = 500", "n = 400", "In the number more: n cannot be 400 here, so it is 350."),
        ("n = 500", "n = 500, seed = -1", "In the number more: Seed (seed) must be"),
        ("n = 500", "n = 500, rejected = 0.2", "rejected, in the number more, does nothing"),
        ('"mean.jsd", n', '"curve.jsd", rejected = 2, n', "In the number more: Rejected"),
        ('"mean.jsd", n', '"probe.jsd", n', "needs a probe"),
        ('"mean.jsd", n', '"mean.log_count_density", n', "has no log_count_density"),
        (
            '"mean.jsd", n',
            '"mean.jds", n',
            "mean.jds, which does not exist: it may be meant as jsd",
        ),
        ('"mean.jsd", n', '"maen.jsd", n', "more must be of one of"),
        ("[numbers]", "[numbers]\nspare = 3", "spare needs “of”"),
        ('".3f"', '"d"', "more has the unknown format d"),
        ("{{few.n}}", "{{few.nosuch}}", "Neither the number few nor [settings] sets nosuch."),
        ('["members"]', '["bandwidth"]', "bandwidth, in controls, is never shown"),
        ('["members"]', '["probe"]', "probe, in controls, is never shown"),
        ('["means"]', '["mean"]', "no mean in its charts: use"),
        ('["means"]', '["means"]\ntexts = ["verdict"]', "no verdict in its texts"),
        ("[numbers]", '[names]\nmaps.jds = "Doubt"\n[numbers]', "maps.jds, in [names], is no part"),
        ("## Look", "## Formula\n## Look", "“## Formula” starts no section"),
        ("## Look", "## Look\nHere.\n## Look", "“## Look” more than once"),
        ("disagreement stays", "{{few}} stays", "a choice or a caption cannot hold numbers"),
        ("+++\n\n##", '[[steps]]\nsay = ""\nseed = -1\n+++\n##', "In step 1: Seed"),
        ("+++\n\n##", '[[steps]]\nsay = ""\nk = 5\n+++\n##', "k, in step 1, does nothing"),
        ('"two-blobs"', '"lost.toml"', "lost.toml is not used. It is missing"),
        ('"two-blobs"', '"broken.toml"', "broken.toml is not used."),
    ],
)
def test_a_lesson_with_a_lesser_mistake_opens_and_says_so(old, new, cause, tmp_path, monkeypatch):
    assert old in EXAMPLE
    (tmp_path / "mine.md").write_text(EXAMPLE.replace(old, new) + r"$\hat{{P}}$")
    (tmp_path / "broken.toml").write_text("version = 1")
    monkeypatch.setattr(Job, "call", None)  # Nothing is computed.
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    lessons, (problem,) = load_lessons(["mine"])
    assert "mine" in lessons
    line = int(re.match(r"The lesson mine.md, line (\d+): ", problem)[1])
    edit = EXAMPLE[: EXAMPLE.index(old)].count("\n") + 1
    assert edit <= line <= edit + new.count("\n")
    assert cause in problem


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('["members"]', '["estimator", "bandwidth", "width", "k"]'),
        ('["means"]', '["probe", "members"]'),
        ("n = 30", 'n = 30\nk = 5\n[[steps]]\nsay = ""\nestimator = "knn"'),
        ("## Look", "## A remark\n## Look"),
    ],
)
def test_what_a_control_a_step_or_a_probe_brings_in_is_no_mistake(old, new):
    assert old in EXAMPLE
    assert parse_lesson("mine", EXAMPLE.replace(old, new)).mistakes == []


def test_a_missing_folder_and_an_id_that_is_taken_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path / "lost"))
    assert "lost, which is no folder" in load_lessons()[1][0]
    (tmp_path / "1-loss.md").write_text(EXAMPLE)
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    lessons, (problem,) = load_lessons()
    assert re.search(r"1-loss.md takes the place of \d+-loss.md", problem)
    assert lessons["loss"].figure == "explore"
    (tmp_path / "1-loss.md").rename(tmp_path / "all.md")
    assert "all.md has the id of the contents" in load_lessons()[1][0]


@pytest.mark.parametrize(
    ("figure", "names"),
    [("reject", ["alpha", "beta"]), ("calibrate", ["alpha", "calibration", "class"])],
)
def test_a_control_goes_by_its_name_in_a_link(figure, names):
    settings = opened(VIEWS[figure].settings)
    assert [entry.setting.id for entry in controls_named(names, settings)] == names


def test_a_lesson_follows_the_scenario_file_beside_it(tmp_path, monkeypatch):
    text = EXAMPLE.replace("two-blobs", "own/mine.toml").replace("mean.jsd", "mean.true_entropy")
    (tmp_path / "mine.md").write_text(text.replace('"forest"', '"gaussian"'))
    (tmp_path / "own").mkdir()
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    for id_ in ("cross", "moons"):
        scenario = replace(load_scenario(id_), title="Mine")
        (tmp_path / "own/mine.toml").write_text(scenario_text(scenario), encoding="utf-8")
        lessons, problems = load_lessons()
        lesson = lessons["mine"]
        assert problems == []
        for link in (lesson.settings, lesson.start.to_query(), steps_of(lesson)[0].settings):
            assert opened(VIEWS["explore"].settings, link).source == scenario
        assert number(lesson, "few", Runner()) == number(lesson, "few", Runner(), scenario=id_)


def test_the_released_lesson_has_no_mistake():
    text = (SITE / "tests/release/files/lesson.md").read_text(encoding="utf-8")
    assert parse_lesson("old", text).mistakes == []


def test_help_texts_share_the_glossary():
    help_text = explained("Members", "How many are fitted.")
    assert help_text.startswith("How many are fitted.\n\n**Member.** One fitted model.")
