import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("without_plots")

# Fires New draw as fast as the server answers.
KEEP_RERUNNING = """(button) => setInterval(() => {
    if (document.querySelector("[data-test-script-state=notRunning]")) button.click();
}, 150)"""
NO_VIEWER = "window.viewerModule = new Promise(() => {});"


def test_every_download_arrives_while_another_visitor_computes(visit):
    link = "?estimator=gaussian&members=2"
    user, other = visit(link).complete(), visit(link, script=NO_VIEWER)
    other.page.get_by_role("button", name="New draw").evaluate(KEEP_RERUNNING)
    user.press("Export")
    # Streamlit would delete a file after two runs of any session.
    arrived, first = 0, int(other.linked("seed"))
    while arrived < 4 or int(other.linked("seed")) < first + 4:
        arrived += 1
        assert len(user.download("Means at every stop").path().read_text().splitlines()) == 14


def test_an_export_is_of_the_settings_at_the_click(visit):
    user = visit("?estimator=knn&members=3&seed=41")
    user.press("Export")
    with user.page.expect_download() as download:
        user.press("Means at every stop")
        user.page.keyboard.press("Escape")
        user.choose("Estimator", "One Gaussian")
    rows = download.value.path().read_text().splitlines()[1:]
    assert {row.split(",")[0] for row in rows} == {"Nearest neighbors"}


def test_a_refused_export_says_why(visit):
    user = visit("?estimator=kde&resampling=posterior&members=2")
    user.press("Export")
    user.press("Maps at this stop")
    refusal = user.page.get_by_role("alert").filter(has_text="maps.csv was not saved")
    expect(refusal).to_contain_text("Posterior draws need one Gaussian per class")
    refusal.get_by_role("button", name="Close").click()
    expect(refusal).to_have_count(0)
