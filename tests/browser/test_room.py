"""A lecturer with a clicker, and students who vote on their phones."""

from urllib.parse import urlsplit

import pandas as pd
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


# A formula among the choices, and a first address that is not the right one.
CLASSROOM = """
from dataclasses import replace
from uncertainty.app.dashboard import launcher, vote
from uncertainty.app.lessons import files
parse = files.parse_lesson
with_formula = lambda one: replace(one, choices=["$x^2$", *one.choices[1:]])
files.parse_lesson = lambda *given: with_formula(parse(*given))
vote.shared_addresses = lambda: ["http://127.0.0.1:1/", *launcher.shared_addresses()]
"""


def classroom(port=0):
    command = command_after(LEAN + CLASSROOM)
    return served("--classroom", "--address", "127.0.0.1", command=command, port=port)


def invitation(lecturer):
    address = lecturer.page.locator(".st-key-slide-vote a").get_attribute("href")
    picture = lecturer.page.get_by_alt_text("QR code").get_attribute("src")
    assert picture == segno.make_qr(address).png_data_uri(scale=1)
    return address


def vote(page, choice, news="Your vote is counted"):
    page.get_by_role("radio").nth(choice).check()
    page.get_by_role("button", name="Commit").click()
    expect(page.get_by_role("status")).to_contain_text(news)


def test_three_phones_vote_while_the_server_is_killed_and_started_again(visit):
    with classroom() as url:
        link = f"{url}lessons?lesson=two-kinds&present=1"
        lecturer = visit(link)
        screen = lecturer.page
        expect(screen.locator(".slide-choices math msup")).to_be_visible()
        lecturer.press("Next address (1 of 2)")
        expect(screen.get_by_text("Next address (2 of 2)")).to_be_visible()
        address = invitation(lecturer)
        early, unanswered, late = (visit(address, phone=True).page for _ in range(3))
        second_tab = early.context.new_page()
        second_tab.goto(address)
        vote(early, 1)

        def lose_the_answer(route):
            route.fetch(max_redirects=0)
            route.abort()

        unanswered.route(address, lose_the_answer, times=1)
        vote(unanswered, 1, "Not counted yet")
        unanswered.context.set_offline(True)
        expect(screen.get_by_text("2 votes")).to_be_visible()
        expect(screen.locator(".slide-choices output")).to_have_count(0)

    vote(late, 0, "Not counted yet")
    with classroom(urlsplit(url).port):
        unanswered.context.set_offline(False)
        expect(screen.get_by_text("3 votes")).to_be_visible()  # Nobody has touched a thing.
        vote(second_tab, 2)
        for phone, choice in ((second_tab, 1), (unanswered, 1), (late, 0)):
            expect(phone.get_by_role("status")).to_contain_text("Your vote is counted")
            expect(phone.get_by_role("radio").nth(choice)).to_be_checked()

        # The lecturer closes the browser, which ends the uploads' cookie, and opens the plain link.
        screen.goto(f"{url}_stcore/health")
        lasting = [one for one in screen.context.cookies() if one["expires"] > 0]
        screen.context.clear_cookies()
        screen.context.add_cookies(lasting)
        screen.goto(link)
        expect(screen.get_by_text("3 votes")).to_be_visible()
        assert invitation(lecturer) == address
        at_slide(lecturer, 1, "question")  # The clicker's code arrives after the question.
        screen.keyboard.press("PageDown")
        expect(screen.locator(".slide-choices output")).to_have_text(["133%", "267%", "00%"])
        screen.wait_for_function(FITS)
        expect(late.get_by_role("link", name="Open this lesson")).to_be_visible()

        screen.keyboard.press("PageUp")
        lecturer.press("Start over")
        expect(screen.get_by_text("0 votes")).to_be_visible()
        vote(late, 2)
        with screen.expect_download() as download:
            lecturer.press("Download the tallies")
        rounds = pd.read_csv(download.value.path()).groupby("round").votes.agg(list)
        assert rounds.tolist() == [[1, 2, 0], [0, 0, 1]]
