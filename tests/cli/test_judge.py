import pickle
import re
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from tests.figures.views.test_review import table_file
from tests.support import assert_close
from uncertainty import from_predictions
from uncertainty.cli import main
from uncertainty.figures.exports import html
from uncertainty.figures.report.parts import report_parts

N, NAMES = 120, np.array(["<i>$title", "=1+1", "NA"])
Y, IDS = np.arange(N) % 3, np.array([f"<u>patient-{k}" for k in range(N)])
LOGITS = (np.random.default_rng(0).normal(size=(2, N, 3)) + 2 * np.eye(3)[Y]).astype(np.float16)
P = softmax(LOGITS.astype(float), axis=2)
SUSPICION = 1 - P.mean(axis=0)[np.arange(N), Y]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(html, "get_plotlyjs", str)  # Packing it takes a quarter of a second.
    np.savez("all.npz", logits=LOGITS, labels=Y, classes=NAMES, ids=IDS)
    np.save("logits.npy", LOGITS)
    np.save("y.npy", Y)


def long_table(values):
    members = [pd.DataFrame(one, columns=NAMES).assign(id=IDS) for one in values]
    return pd.concat([members[0].assign(member="a"), members[1][::-1].assign(member="b")])


@pytest.mark.parametrize(
    "given",
    [
        "all.npz",
        "logits.npy --logits --labels y.npy",
        "logits.npy --logits --labels y.txt",
        "logits.npy --logits --labels headed.csv",
        "long.parquet --logits --labels shuffled.csv",
        "long.csv --labels shuffled.csv",
        "mean.txt --labels y.npy",
        "mean.csv --labels y.npy",
    ],
)
def test_every_format_gives_the_same_lines(given):
    np.savetxt("y.txt", Y)
    np.savetxt("mean.txt", P.mean(axis=0))
    pd.DataFrame(P.mean(axis=0)).to_csv("mean.csv", index=False)
    pd.DataFrame({"kind": NAMES[Y]}).to_csv("headed.csv", index=False)
    pd.DataFrame({"id": IDS, "label": NAMES[Y]})[::-1].to_csv("shuffled.csv")
    long_table(LOGITS).to_parquet("long.parquet")
    long_table(P).to_csv("long.csv")
    for _ in range(2):  # It may replace its own file.
        assert main(["judge", *given.split(), "--out", "out.csv"]) == 0
    lines = pd.read_csv("out.csv", keep_default_na=False)
    assert_close(lines["suspicion"], SUSPICION, 1e-12)
    assert lines["row"].tolist() == list(range(N))
    if given.startswith(("all", "long")):
        assert lines["id"].tolist() == IDS.tolist()
        assert lines["label"][1] == "'=1+1"


class Trap:
    def __reduce__(self):
        return Path("loaded").touch, ()


@pytest.mark.parametrize("given", ["o.npy", "o.npz", "o.pkl", "logits.npy --labels o.npy"])
def test_a_pickle_is_never_loaded(given, capsys):
    np.save("o.npy", trap := np.array([Trap()]))
    np.savez("o.npz", logits=LOGITS, labels=trap)
    Path("o.pkl").write_bytes(pickle.dumps(Trap()))
    assert main(["judge", *given.split(), "--out", "out.csv"]) == 2
    assert "holds a pickle" in capsys.readouterr().err
    assert not Path("loaded").exists()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("cut.npy --out out.csv", "cannot be read"),
        ("uneven.csv --out out.csv", "must answer for the same rows"),
        ("long.csv --labels few.csv --out out.csv", "lack the id <u>patient-0"),
        ("all.npz --out few.csv", "did not write it"),
        ("long.csv --out long.csv --force", "also an input"),
    ],
)
def test_a_refusal_changes_no_file(given, cause, capsys):
    Path("cut.npy").write_bytes(Path("logits.npy").read_bytes()[:300])
    long_table(P).to_csv("long.csv")
    long_table(P)[1:].to_csv("uneven.csv")
    pd.DataFrame({"id": IDS, "label": Y})[1:].to_csv("few.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["judge", *given.split()]) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def findings(page):
    found = re.findall(r'<h2>(.*)</h2>\n<p class="finding">(.+)</p>', page)
    assert len(found) == page.count("<section>")
    return {title: unescape(sentence) for title, sentence in found}


@pytest.mark.parametrize("has_labels", [True, False])
def test_the_report_keeps_names_as_text_and_has_ids_only_if_asked(has_labels):
    np.savez("bare.npz", logits=LOGITS, classes=NAMES, ids=IDS)
    for flags in ([], ["--with-ids"]):
        assert main(["judge", "all.npz" if has_labels else "bare.npz", "--out=r.html", *flags]) == 0
        page = Path("r.html").read_text(encoding="utf-8")
        assert ("patient-" in page) == bool(flags)
        assert "&lt;i&gt;$title" in page
        assert not re.search("<i>|<u>|https?:", page)
    assert len(said := findings(page)) == (6 if has_labels else 3)
    if has_labels:
        assert f"right for {(P.mean(axis=0).argmax(axis=1) == Y).mean():.1%} of" in said["Accuracy"]
        first = re.search(r"patient-(\d+)", page)[1]
        assert int(first) == SUSPICION.argmax()


@pytest.mark.parametrize(
    ("sharpness", "verdict"), [(1, "taken at its word"), (3, "is too sure:"), (0.3, "not sure")]
)
def test_the_findings_are_true_of_a_known_model(sharpness, verdict):
    rng = np.random.default_rng(1)
    logits = 2 * rng.normal(size=(2000, 3))
    y = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    held = from_predictions(sharpness * logits, y, logits=True)
    parts = report_parts(held, ids=False, target=0.9)
    assert verdict in parts[1].finding
    count = int(re.search(r"review the ([\d,]+)", parts[4].finding)[1].replace(",", ""))
    correct = held.correct[np.argsort(-held.scores["total_entropy"])]
    assert correct[count:].mean() >= 0.9 > correct[count - 1 :].mean()


@pytest.mark.parametrize("y", [[0], [1], [0, 0]])
def test_a_report_needs_neither_many_rows_nor_errors(y):
    parts = report_parts(from_predictions([[1.0, 0.0]] * len(y), y), ids=True)
    assert "no measure can be told" in parts[3].finding
    assert not any(re.search(r"\bnan", part.finding) for part in parts)


@pytest.mark.parametrize("flags", ["", "--with-ids --target-accuracy 0.7"])
def test_score_reports_on_all_labeled_rows(flags):
    Path("t.csv").write_bytes(table_file("patient-", 90))
    quick = "score t.csv t.csv --out s.csv --report r.html --estimator gaussian --members 4"
    assert main([*quick.split(), *flags.split()]) == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert " of 90 rows look" in findings(page)["Labels that may be wrong"]
    assert ("patient-" in page) == bool(flags)
