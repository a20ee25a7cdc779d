import pandas as pd
from playwright.sync_api import expect

from tests.figures.views.test_names import PENGUINS
from tests.figures.views.test_review import table_file


def test_from_an_upload_to_the_rows_to_review(visit):
    content = table_file("<i>", 90)
    for short, name in zip((b",a,", b",<b>,", b",c,"), PENGUINS, strict=True):
        content = content.replace(short, f",{name},".encode())
    user = visit(
        "data?members=5&estimator=gaussian&target=0.8&plane=columns&judge=all&against=none"
    )
    user.upload(content)
    user.page.get_by_role("link", name="Map it on Explore").click()
    rows = user.viewer.locator(".row-list").first.locator("tbody tr")
    expect(rows.first).to_contain_text("<i>")
    expect(user.complete().viewer).to_contain_text("an accuracy of 80%")

    def place_of(row):
        cells = content.splitlines()[1 + int(row.get_by_role("button").inner_text()[3:])]
        return ",".join(f"{float(cell):g}" for cell in cells.split(b",")[:2])

    rows.nth(1).locator("td").last.click()
    user.linked("probe", place_of(rows.nth(1)))
    user.complete()
    for key in ("ArrowDown", "Enter"):
        user.page.keyboard.press(key)
    user.linked("probe", place_of(rows.nth(2)))
    expect(rows.nth(2)).to_have_attribute("aria-current", "true")

    user.page.keyboard.press("ArrowLeft")
    expect(user.viewer).to_have_attribute("data-n", "65")
    expect(rows.nth(2).get_by_role("button")).to_be_focused()
    saved = user.download("Download CSV")
    assert saved.suggested_filename == "rows-to-review.csv"
    assert pd.read_csv(saved.path())["id"].tolist() == rows.get_by_role("button").all_inner_texts()

    user.viewer.get_by_text("Labels that may be wrong").click()
    suspect = user.viewer.locator("details .row-list tbody tr").first
    suspect.click()
    user.linked("probe", place_of(suspect))

    user.press("Export")
    expect(user.page.get_by_text("holds training points")).to_be_visible()
    for title, has_ids in [("Offline viewer", False), ("With the rows' ids", True)]:
        assert (b"\\u003ci>" in user.download(title).path().read_bytes()) == has_ids
    user.page.keyboard.press("Escape")

    user.go_to("Reject")
    names = user.viewer.locator("[data-chart=coverage] .xtick text")
    expect(names).to_contain_text([name.split()[0] for name in PENGUINS])
    for name in names.all():
        expect(name).to_be_visible()
