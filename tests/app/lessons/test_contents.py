import base64
import io
import re

from PIL import Image

from uncertainty.app.lessons.contents import contents_html
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.folder import MORE_LESSONS
from uncertainty.figures.locations import SITE

RELEASED = (SITE / "tests/release/files/lesson.md").read_text(encoding="utf-8")


def test_a_lecturers_lessons_are_listed_with_their_pictures(tmp_path, monkeypatch):
    for name in ("photo", "broken"):
        text = re.sub('title = ".*"', 'title = "<b>Mine</b>"', RELEASED)
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    Image.new("RGB", (3000, 2000), "red").save(tmp_path / "photo.jpg")
    (tmp_path / "broken.png").write_text("no picture")
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    html = contents_html(load_lessons()[0].values(), "{}.html".format)
    own = html.split("<h2>More lessons</h2>")[1]
    assert re.findall('href="(.*?)"', own) == ["broken.html", "photo.html"]
    assert own.count("&lt;b&gt;Mine") == 2
    (picture,) = re.findall('base64,(.*?)"', own)
    assert Image.open(io.BytesIO(base64.b64decode(picture))).size == (240, 240)


def test_each_of_our_lessons_has_a_picture_and_each_unit_stands_once():
    lessons = load_lessons()[0].values()
    html = contents_html(lessons, str)
    assert html.count("<img") == len(lessons)
    assert re.findall("<h2>(.*?)</h2>", html) == list(dict.fromkeys(one.unit for one in lessons))
