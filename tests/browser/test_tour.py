import pytest
from playwright.sync_api import expect


def test_the_tour_goes_by_keyboard_over_a_working_page_to_the_lessons(visit):
    user = visit("?members=3&estimator=gaussian").complete()
    page, tour = user.page, user.page.get_by_role("dialog", name="Tour")
    dismiss = page.get_by_role("button", name="No tour")
    expect(dismiss).to_be_visible()
    expect(tour).to_be_hidden()
    page.get_by_role("button", name="Take the tour").press("Enter")
    page.keyboard.press("Escape")
    expect(tour).to_be_hidden()
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(tour).to_contain_text("3 of 5")

    prediction = user.viewer.get_by_role("img", name="Predicted class")
    prediction.click()
    probe = list(map(float, user.linked("probe").split(",")))
    assert probe == pytest.approx([-0.25, 2.75], abs=0.2)  # The window's center.
    expect(prediction).to_be_hidden()
    user.press("New draw")
    user.linked("seed", "1")
    expect(tour).to_contain_text("3 of 5")

    tour.get_by_role("button", name="Next").click()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.wait_for_url("**/lessons")
    user.go_to("Explore")
    expect(page.get_by_role("button", name="Take the tour")).to_be_visible()
    expect(dismiss).to_be_hidden()
