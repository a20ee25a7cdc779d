import pytest

from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.reading import accepted, reading_label
from uncertainty.app.lessons.slides import slides_of

READING = """+++
version = 2
title = "How much is left?"
figure = "coin"
charts = ["bits"]
answer = "bits"
tolerance = 0.1
numbers = { bits = { of = "coin.total", tosses = 0, format = ".2f" } }
+++
## Question
How many bits?
## Look
## Explanation
So it is.
"""


@pytest.mark.parametrize(
    ("value", "pattern", "right", "wrong"),
    [
        (0.7, ".2f", [0.6, 0.8], [0.599, 0.801, -0.7]),
        (0.74, ".1f", [0.6, 0.84], [0.59, 0.85]),
        (0.7, ".0%", [60, 80], [0.7, 81]),
        (-1234.0, ",.0f", [-1234.1], [-1234.2]),
    ],
)
def test_a_reading_counts_within_the_tolerance_of_the_exact_or_the_shown_number(
    value, pattern, right, wrong
):
    lesson = parse_lesson("mine", READING.replace(".2f", pattern))
    readings = accepted(lesson, lambda _: {"total": value})
    assert [one for one in right + wrong if one in readings] == right
    assert ("in percent, to within 10 percentage" in reading_label(lesson)) == ("%" in pattern)


def test_it_is_presented_without_a_vote():
    slides = slides_of(parse_lesson("mine", READING), has_vote=True)
    assert not {"question", "tally", "answer"} & {one.kind for one in slides}
    assert slides[0].text == "How many bits?"
    assert [one.text for one in slides[-2:]] == [
        "**The answer:** {{bits}}, to within 0.1.",
        "So it is.",
    ]
