import pytest

from uncertainty.figures.exports.markdown import as_html, as_inline_html


def test_formulas_become_mathml():
    assert "<mi>a</mi><mo>&lt;</mo><mi>β</mi>" in as_inline_html(r"$a<\beta$")
    assert 'display="block"' in as_html("$$\n\\frac12\n$$")


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\href{javascript:alert(1)}{b}$",
        r"$\frac{<img src=x>$",
        "![a picture](https://example.org/a.png)",
    ],
)
def test_a_lessons_text_runs_and_fetches_nothing(text):
    html = as_html(text)
    assert "<img" not in html
    assert "javascript:" not in html


def test_a_picture_becomes_a_link():
    link = '<a href="https://example.org/a.png">a &lt;b&gt;</a>'
    assert as_inline_html("![a <b>](https://example.org/a.png)") == link


def test_a_broken_formula_is_shown_as_it_was_typed():
    assert r"<code>\frac{</code>" in as_html(r"$\frac{$")


def test_formulas_are_set_as_in_the_dashboard():
    html = as_html(
        "So:\n$$\n\\begin{aligned} \\Sigma &\\sim \\lVert p \\rVert^2 \\end{aligned}\n$$"
    )
    assert "$" not in html
    assert "<mtable" in html
    assert '<mi mathvariant="normal">Σ</mi>' in html
    assert "<mo>∼</mo>" in html
    assert html.count('stretchy="false"') == 2
