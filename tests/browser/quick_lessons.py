"""The lessons with few members, which makes them quick and changes no page's parts."""

from dataclasses import replace
from unittest.mock import patch

from uncertainty.app.lessons import files


def with_few_members(lesson):
    few = {"members": 3} if "members" in lesson.start.entries else {}
    return replace(lesson, settings={**lesson.settings, **few})


def shorten_lessons():
    """For the rest of this process, which is a server's."""
    parse = files.parse_lesson
    patch.object(files, "parse_lesson", lambda *given: with_few_members(parse(*given))).start()
