"""The Lessons page, while its lesson's file is being written."""

import pytest
from streamlit.testing.v1 import AppTest

from tests.app.lessons.test_reading import READING
from uncertainty.app.dashboard import lesson
from uncertainty.app.lessons import folder
from uncertainty.app.lessons.folder import MORE_LESSONS
from uncertainty.figures.jobs import Runner
from uncertainty.figures.locations import SITE

CHOICES = READING.replace(
    'answer = "bits"\ntolerance = 0.1', 'choices = ["A", "B", "C"]\nanswer = 1'
)


@pytest.fixture
def page(tmp_path, monkeypatch):
    """Saves a text and runs the page. ``page.drawn`` has the settings of each figure."""
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    monkeypatch.setattr(folder, "ASSETS", tmp_path)  # Our own lessons take seconds to check.
    app = AppTest.from_file(SITE / "app.py", default_timeout=120).switch_page("pages/lessons.py")
    app.query_params["lesson"] = "mine"

    def show_viewer(scene_of, memory, **_):
        scene_of(memory.settings())
        page.drawn.append(memory.settings())

    def page(text=None, press=None):
        if text:
            (tmp_path / "mine.md").write_text(text)
        if press:
            next(one for one in app.button if one.label == press).click()
        app.run()
        assert [one.value for one in (*app.exception, *app.error, *app.warning)] == []
        return app

    page.drawn = []
    monkeypatch.setattr(lesson, "show_viewer", show_viewer)
    monkeypatch.setattr(lesson, "shared_scheduler", Runner)
    return page


def words(app):
    return " ".join(one.value for one in app.markdown)


def test_an_edit_reaches_the_figure_and_a_changed_question_is_asked_anew(page):
    page(CHOICES).radio[0].set_value(2)
    page()
    page(press="Commit and look")
    text = CHOICES.replace("numbers =", "settings = { heads = 0.75 }\nnumbers =")
    assert "**Your prediction:** C" in words(page(text))
    page(text := text.replace('figure = "coin"', 'figure = "loss"'))
    first, edited, other = page.drawn
    assert (first.entries["heads"].value, edited.entries["heads"].value) == (0.5, 0.75)
    assert type(other).__name__ == "LossSettings"
    radio = page(text.replace(', "C"', "")).radio[0]
    assert (radio.options, radio.value) == (["A", "B"], None)


@pytest.mark.parametrize(("typed", "verdict"), [(0.9, "You read it right."), (0.89, "Not quite.")])
def test_a_reading_is_checked_under_the_figure(typed, verdict, page):
    page(READING)
    app = page(press="Check")
    assert page.drawn
    assert "The answer" not in words(app)
    app.number_input[0].set_value(typed)
    said = words(page(press="Check"))
    assert all(part in said for part in (verdict, f"reading:** {typed}", "1.00, to within 0.1."))
