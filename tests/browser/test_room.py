"""A lecturer with a clicker, and students who vote on their phones."""

import pytest
import segno
from playwright.sync_api import expect

from tests.browser.driver import FITS
from tests.servers import LEAN, command_after, served
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.slides import slides_of

LESSONS, _ = load_lessons()


def at_slide(user, place, kind):
    expect(user.page.locator(".clicker span")).to_contain_text(f"{place} /")
    expect(user.page.locator(".clicker")).to_have_attribute("data-slide", kind)


def test_a_clicker_goes_from_the_question_to_the_next_lesson(visit):
    lesson = LESSONS["dirichlet-prior"]
    following = list(LESSONS)[list(LESSONS).index(lesson.id) + 1]
    slides = slides_of(lesson, has_vote=False)
    user = visit(f"lessons?lesson={lesson.id}")
    page, pictures = user.page, {}
    user.press("Present")
    for place, slide in enumerate(slides, start=1):
        at_slide(user, place, slide.kind)
        if slide.step is None:
            expect(user.viewer).to_have_count(0)
        elif slide.step not in pictures:
            if slide.step:
                user.repainted(pictures[slide.step - 1])
            pictures[slide.step] = user.complete().pixels()
        page.wait_for_function(FITS)
        if slide.kind == "answer":
            expect(page.locator(".clicker output")).to_have_text("Dirichlet prior: 0.01")
            expect(page.get_by_text(lesson.choices[lesson.answer - 1])).to_be_visible()
        page.keyboard.press("PageDown")
    user.linked("lesson", following)
    at_slide(user, 1, "question")
    assert len(set(pictures.values())) > 1

    for _ in range(2):  # Quicker than the server answers.
        page.keyboard.press("PageUp")
    for _ in range(3):  # The figure's last report comes when its slide has gone.
        at_slide(user, len(slides) - 1, "explanation")
        user.complete()
        for key in ("ArrowRight", "PageDown", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        at_slide(user, len(slides), "formulas")
        page.keyboard.press("PageUp")
    page.keyboard.press("PageUp")
    at_slide(user, len(slides) - 2, slides[-3].kind)
    user.linked("slide", str(len(slides) - 2))
    page.reload()
    at_slide(user, len(slides) - 2, slides[-3].kind)
    small = user.complete().maps.first.bounding_box()["height"]
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_function(
        "small => document.querySelector('.map').offsetHeight > 1.3 * small", arg=small
    )
    page.wait_for_function(FITS)
    page.keyboard.press("Escape")
    expect(page.get_by_text("The answer:")).to_be_visible()
    assert user.link == {"lesson": lesson.id}


@pytest.fixture
def classroom():
    with served("--classroom", "--address", "127.0.0.1", command=command_after(LEAN)) as url:
        yield url


def invitation(lecturer):
    address = lecturer.page.locator(".st-key-slide-vote a").get_attribute("href")
    picture = lecturer.page.get_by_alt_text("QR code").get_attribute("src")
    assert picture == segno.make_qr(address).png_data_uri(scale=1)
    return address


def vote(page, choice):
    page.get_by_role("radio").nth(choice).check()
    page.get_by_role("button", name="Commit").click()
    expect(page.get_by_role("status")).to_contain_text("Your vote is counted")


def test_three_students_vote_and_the_lecturer_reveals_the_tally(classroom, visit):
    lecturer = visit(f"{classroom}lessons?lesson=two-kinds&present=1")
    screen, address = lecturer.page, invitation(lecturer)
    students = [visit(address, phone=True).page for _ in range(3)]
    second_tab = students[0].context.new_page()
    second_tab.goto(address)
    second_tab.route("**/*?state", lambda route: route.abort())
    for student, choice in zip(students, (1, 1, 0), strict=True):
        vote(student, choice)
    vote(second_tab, 2)
    expect(second_tab.get_by_role("radio").nth(1)).to_be_checked()
    expect(screen.get_by_text("3 votes")).to_be_visible()
    expect(screen.locator(".slide-choices output")).to_have_count(0)

    # A colleague, even with this screen's own link, gets another room.
    lecturer.linked("room")
    colleague = visit(screen.url)
    assert invitation(colleague) != address
    expect(colleague.page.get_by_text("0 votes")).to_be_visible()
    at_slide(colleague, 1, "question")  # The clicker's code arrives after the question.
    colleague.page.keyboard.press("PageDown")
    at_slide(colleague, 2, "tally")

    screen.reload()
    expect(screen.get_by_text("3 votes")).to_be_visible()
    at_slide(lecturer, 1, "question")
    screen.keyboard.press("PageDown")
    expect(screen.locator(".slide-choices output")).to_have_text(["133%", "267%", "00%"])
    screen.wait_for_function(FITS)
    expect(students[2].get_by_role("link", name="Open this lesson")).to_be_visible()

    screen.keyboard.press("PageUp")
    lecturer.press("Start over")
    expect(screen.get_by_text("0 votes")).to_be_visible()
    for student in students:
        expect(student.get_by_role("button", name="Commit")).to_be_visible()
    vote(students[2], 1)
    expect(screen.get_by_text("1 vote", exact=True)).to_be_visible()
