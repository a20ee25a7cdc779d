from playwright.sync_api import expect

# Fires New draw as fast as the server answers.
KEEP_RERUNNING = """() => setInterval(() => {
    [...document.querySelectorAll("button")].find((b) => b.innerText.includes("New draw")).click();
}, 150)"""


def test_every_download_arrives_while_another_visitor_computes(visit):
    link = "?estimator=gaussian&members=2"
    other, user = visit(link).complete(), visit(link).complete()
    other.page.evaluate(KEEP_RERUNNING)
    user.press("Export")
    for _ in range(10):
        assert len(user.download("Means at every stop").path().read_text().splitlines()) == 14
    assert int(other.linked("seed")) > 2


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
