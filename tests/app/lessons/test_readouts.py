from dataclasses import replace

import pytest

from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.quantities import number
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.registry import VIEWS


def lesson_with(figure, settings, numbers):
    head = f'figure = "{figure}"\nchoices = ["a"]\n[settings]\n{settings}\n[numbers]\n{numbers}'
    text = "## Question\n?\n## Look\n.\n## Explanation\n."
    return parse_lesson("mine", f'+++\nversion = 1\ntitle = "?"\nanswer = 1\n{head}\n+++\n{text}')


def scene_of(lesson, **changes):
    return lesson_scene(lesson, VIEWS[lesson.figure].settings.from_query(lesson.settings | changes))


def test_a_readout_follows_the_slider_and_the_controls_and_is_shown_once():
    lesson = lesson_with(
        "coin",
        "heads = 0.5",
        'few = { of = "coin.epistemic", tosses = 4, heads = 0.5, label = "Left", format = ".4f" }\n'
        'many = { of = "coin.epistemic", tosses = 1024, label = "Left", format = ".4f" }\n'
        'unlabeled = { of = "coin.total" }',
    )
    scene, run = scene_of(lesson, heads=0.75), Runner()
    (readout,) = scene.readouts
    wanted = [f"{number(lesson, 'few', run, tosses=n, heads=0.75):.4f}" for n in scene.axis.values]
    assert [run(job)["text"] for job in readout.values] == wanted
    assert set(readout.values) <= set(scene.jobs)


def test_a_readout_of_a_row_moves_with_it_and_needs_no_fit_of_its_own():
    lesson = lesson_with(
        "compare",
        'rows = 2\na = "kde"\nb = "kde"\n"b.bandwidth" = 2\nslider = "bandwidth"\nmaps = ["jsd"]',
        'second = { of = "mean.jsd", row = "b", "b.bandwidth" = 0.1, label = "Second" }',
    )
    scene = scene_of(lesson)
    origins = [job.origin for job in scene.rows[1].fields["jsd"]]
    assert [job.origin for job in scene.readouts[0].values] == origins
    assert scene.readouts[0].values[scene.axis.values.index(scene.view.stop)] in scene.stages[0]
    assert len(set(origins)) == len(scene.axis.values)


@pytest.mark.parametrize(("hide", "is_dash"), [(0, True), (1, False)])
def test_a_number_that_a_state_lacks_is_a_dash(hide, is_dash):
    entry = 'new = { of = "sets.new_rejected", hide = 1, label = "Noticed" }'
    scene = scene_of(lesson_with("reject", 'scenario = "iris"', entry), hide=hide)
    assert (Runner()(scene.readouts[0].values[3])["text"] == "–") == is_dash


def test_a_lesson_names_its_maps_rows_and_curves_and_leaves_a_curve_out():
    names = '[names]\nmaps.jsd = "Quarrel"\nrows.b = "<b>"\ncharts.jsd = "Mean"'
    compared = replace(lesson_with("compare", "rows = 2", names), charts=["jsd"])
    scene = scene_of(compared)
    assert (scene.layers["jsd"].plain, scene.charts[0].title) == ("Quarrel", "Mean")
    assert [row.title.startswith("1: ") or row.title for row in scene.rows] == [True, "<b>"]
    assert scene.charts[0].series[1].style["name"] == "&lt;b&gt;"

    names = '[names]\ncurves = { both = "", density = "Odd", densty = "Odd" }'
    lesson = replace(lesson_with("reject", "", names), charts=["rules"])
    scene = scene_of(lesson)
    assert {one.style["name"] for one in scene.charts[0].series} == {"Odd", "Aleatoric"}
    assert [one.sentence.split(",")[0] for one in lesson.mistakes] == ["curves.densty"]


def test_without_its_only_map_a_figure_is_its_charts():
    scene = scene_of(
        replace(lesson_with("reject", "", '[names]\nmaps.sets = ""'), charts=["rules"])
    )
    assert (scene.rows, scene.frame, scene.shape, len(scene.charts)) == ((), None, "charts", 1)
