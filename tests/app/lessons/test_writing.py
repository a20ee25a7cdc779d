"""What a lecturer may type: each works, or is named with its line."""

import re

import pytest

from tests.app.lessons.test_files import EXAMPLE
from uncertainty.app.lessons.files import load_lessons, parse_lesson
from uncertainty.app.lessons.folder import MORE_LESSONS
from uncertainty.app.lessons.markup import read_markup
from uncertainty.figures.exports.markdown import as_html

LOOK = "Drag the slider, and watch the boundary."
CHOICES = re.search("choices = .*", EXAMPLE)[0]
READING = EXAMPLE.replace(f"{CHOICES}\nanswer = 2", 'answer = "more"\ntolerance = 0.01')


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))

    def load(text, name="mine.md", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        lessons, problems = load_lessons(["mine"])
        return lessons.get("mine"), problems

    return load


def edited(text, old, new):
    """The text, and the line of the edit, or of the ¶ in it."""
    assert old in text
    marked = text.replace(old, new if "¶" in new else f"¶{new}", 1)
    return marked.replace("¶", ""), marked[: marked.index("¶")].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("## Question", "# My title\n## Question", "above “## Question” is not shown"),
        ("{{few}}", "{few}", "as in {{few}}"),
        ("{{few}}", "{{few}", "as in {{few}}"),
        ("{{few}}", "{few.n}", "as in {{few}}"),
        ("{{few}}", "{{few:.3f}}", "stays as it is"),
        ("answer = 2", "answer = true", "true counts as 1"),
        ('".3f"', '"3f"', "would read 0.333333"),
        ('".3f"', "3", "needs a point"),
        ('".3f"', '".999999999f"', "unknown format"),
        (LOOK, "One\n¶" + r"$\frac{1}{2$", "brace without its partner"),
        (LOOK, "$$\n\\alpah\n$$", r"unknown command \alpah"),
        (LOOK, r"$\frac{1}$", "one part"),
        (LOOK, r"$\left( x^$", "is incomplete"),
        (LOOK, "$p = 5% + q$", r"write \%"),
        (LOOK, "$$a &= b$$", "an & outside"),
        (LOOK, r"$$\begin{tabular}a\end{tabular}$$", "unknown environment tabular"),
        (LOOK, "$\\alpha is small.\n\nSo is $x$.", "is not closed"),
        (LOOK, "$$x\n\n## A remark\n$$y$$", "is not closed"),
        (LOOK, r"So \(x\) is \emph{small}.", r"\( is LaTeX outside a formula"),
        (LOOK, r"\[ x = 1 \]", "outside a formula"),
        (LOOK, "![The valley](valley.png)", "valley.png) is not shown"),
        (LOOK, '<img src="valley.png">', "no HTML"),
        (LOOK, "<!-- A note", "no HTML"),
        (LOOK, "**Formulas**", "may be meant as “## Formulas”"),
        (CHOICES, 'choices = [\n"A",\n\n¶"$\\beta$",\n]', "'single quotes'"),
        (CHOICES, "choices = [\n'A',\n¶'$\\bta$']", "unknown command"),
        (CHOICES, 'choices = [\n"A", # "B"\n¶"A",\n]', "repeats an earlier one"),
        ("Does a forest", "Does $H$", "cannot hold a formula"),
        ("n = 30", "n = 30\n¶texts = []", "texts belongs above"),
        ("[numbers]", '[numbers]\n¶unit = "One"', "unit belongs above"),
        (
            "[numbers]",
            '[[steps]]\nsay = """\nseed = 1"""\n[[steps]]\nsay = ""\n¶seed = -1\n[numbers]',
            "In step 2",
        ),
        ("[numbers]", '[numbers.other]\nof = "mean.jsd"\n¶n = 33\n[numbers]', "n cannot be 33"),
    ],
)
def test_a_lesson_opens_and_names_the_line(old, new, cause, load):
    text, line = edited(EXAMPLE, old, new)
    lesson, (problem,) = load(text)
    assert lesson
    assert problem.startswith(f"The lesson mine.md, line {line}: ")
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        *(
            (EXAMPLE, *one)
            for one in [
                ("+++", "\n¶---", "between two lines of +++"),
                (EXAMPLE, EXAMPLE.replace("\n+++", "\n++"), "need a line of +++"),
                ('"explore"', "explore", 'in "quotes"'),
                ('"explore"', "“explore”", "straight quotes"),
                ('"explore"', '"explore', "not closed"),
                ("answer = 2", "answer: 2", "name = value"),
                ("answer = 2", "answer = 2\n¶answer = 1", "given twice"),
                ("answer = 2", 'answer = "B"', "from 1 to 2"),
                ("answer = 2", "anwser = 2", "use answer."),
                ("answer = 2\n\n[settings]", "[settings]\n¶answer = 2", "answer belongs above"),
                ("version = 2", 'version = "2"', "as in version = 2"),
                ('["means"]', '"means"', 'as in charts = ["means"]'),
                ("n = 30", "log = True", "small letters"),
                ("n = 30", "noise = 0,1", "as 0.5"),
                (CHOICES, 'choices = [\n"A"\n¶"B"\n]', "A comma"),
                (CHOICES, r'choices = ["$\alpha$", "B"]', "'single quotes'"),
                ("[numbers]", '[steps]\nsay = ""\n[numbers]', "double brackets"),
                ("[numbers]", '[[steps]]\nsay = ""\n¶[[steps]]\nn = 50\n[numbers]', "a caption"),
                ("[numbers]", "[names]\n¶maps.jsd = 3\n[numbers]", "maps.ID"),
                ("## Look", "### look:", "lacks the section “## Look”"),
                ("{{few}}", "{{fwe}}", "uses the number fwe"),
                ("answer = 2", "answer = 2\n¶tolerance = 0.1", "a choice or for a number"),
            ]
        ),
        (READING, '"more"', "0.03", "must be the name"),
        (READING, "0.01", '"5%"', "must be a number of 0 or more"),
        (READING, "0.01", "nan", "must be a number of 0 or more"),
    ],
    ids=lambda text: text[:24],
)
def test_a_lesson_that_cannot_open_names_the_line(text, old, new, cause, load):
    text, line = edited(text, old, new)
    lesson, (problem,) = load(text)
    assert not lesson
    assert problem.startswith(f"The lesson mine.md is left out. Line {line}: ")
    assert cause in problem


def test_a_question_for_a_number_must_not_give_it_away_or_take_any(load):
    assert load(READING)[1] == []
    assert "{{more}} gives the answer away" in load(READING.replace(LOOK, "{{more}}"))[1][0]
    assert "write 0.05" in load(READING.replace(".3f", ".0%").replace("0.01", "5"))[1][0]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$5 or $100", []),
        ("$5-$10", []),
        ("5$ and 100$.", []),
        ("${{few}} or ${{more}}", []),
        ("Win $5 if $x > 0$, or else ($y$) US$ 3.", ["x > 0", "y"]),
        (r"\$5, `$a`, `b$` and $\$$", [r"\$"]),
        (
            r"$2^k$, $ 1 + x $, $2 + 2 $, $\pm$5, $2\times$3",
            ["2^k", " 1 + x ", "2 + 2 ", r"\pm", r"2\times"],
        ),
        ("10$^3$ and $a\n+ b$ and $$\nc\n$$", ["^3", "a\n+ b", "\nc\n"]),
    ],
)
def test_a_price_is_no_formula(text, formulas):
    markup = read_markup(text, 1)
    assert [latex for _, latex in markup.formulas] == formulas
    assert as_html(markup.text).count("<math") == len(formulas)
    assert list(markup.mistakes()) == []


def test_prices_notes_sets_and_code_work():
    words = r"$5 or $100 for {A, B}<!-- $x, {few} -->, `{few} \alpha <b>`, \[1\] and C:\Users."
    text = EXAMPLE.replace(LOOK, words).replace("## Q", "<!--\nIt is B.\n-->\n## Q")
    lesson = parse_lesson("mine", text.replace("Some disagreement", "$5 or $9"))
    assert lesson.mistakes == []
    assert lesson.sections["Look"].startswith(r"\$5 or \$100 for {A, B}, `{few}")
    assert lesson.choices[1] == r"\$5 or \$9 stays."


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("3-mine.md.txt", "utf-8-sig"), ("mine.MD", "utf-16"), ("mine.markdown", "utf-8")],
)
def test_a_file_opens_as_notepad_saves_it(name, encoding, load, tmp_path):
    for litter in ("._mine.md", "mine.md.bak", "mine.md~"):
        (tmp_path / litter).write_text("+++")
    lesson, problems = load(EXAMPLE.replace("\n", "\r\n"), name, encoding)
    assert (lesson, problems) == (parse_lesson("mine", EXAMPLE), [])


def test_a_file_that_is_no_markdown_is_named(load):
    text, line = edited(EXAMPLE, LOOK, "Größe")
    assert f"Line {line}: A letter cannot be read" in load(text, encoding="cp1252")[1][0]
    for name in ("mine.txt", "mine.md.rtf"):
        assert f"{name} is left out: save it as plain text" in " ".join(load(EXAMPLE, name)[1])
