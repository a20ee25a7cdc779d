from dataclasses import replace

from uncertainty.app.dashboard.shared import shared_scene
from uncertainty.app.lessons.files import load_lessons


def test_visitors_share_a_lessons_scene_until_a_setting_or_the_file_differs():
    lesson = load_lessons()[0]["more-data"]
    scene = shared_scene(lesson, lesson.start)
    assert shared_scene(lesson, lesson.start) is scene
    assert shared_scene(lesson, lesson.start.changed({"n": 250})).view.stop == 250
    assert shared_scene(replace(lesson, charts=[]), lesson.start).charts == []
