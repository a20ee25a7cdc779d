"""axe-core's check of a page's accessibility."""

import os

import pytest

from tests.servers import ROOT

SOURCE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RUN = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], iframes: false });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => [id, node.target, node.html.slice(0, 200), node.failureSummary]));
}"""


def violations(page):
    page.evaluate(SOURCE.read_text(encoding="utf-8") + ";0")
    return page.evaluate(RUN)
