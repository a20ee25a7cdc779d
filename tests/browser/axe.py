"""axe-core's check of a page's accessibility, with all its default rules."""

import os

import pytest

from tests.servers import ROOT

SOURCE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
# Streamlit's own markup, which we cannot change: a rule, and where it is broken.
NOT_OURS = [("presentation-role-conflict", "[data-testid=stFileUploaderDropzone]")]
# Plotly's drawings hold no control, and their many labels would take most of the time.
RUN = """async (excused) => {
    const options = { resultTypes: ["violations"], iframes: false, elementRef: true };
    const { violations } = await axe.run({ exclude: ".main-svg" }, { ...options, preload: false });
    return violations.flatMap(({ id, nodes }) => nodes
        .filter(({ element }) => !excused.some(([rule, at]) => rule === id && element.matches(at)))
        .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
}"""


def assert_accessible(page):
    if not SOURCE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make test` installs axe-core.")
    page.evaluate(f"() => {{ {SOURCE.read_text(encoding='utf-8')} }}")
    violations = page.evaluate(RUN, NOT_OURS)
    assert not violations, "\n".join(violations)
