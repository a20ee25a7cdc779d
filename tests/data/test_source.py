import re
from pathlib import Path

import numpy as np
import pytest

from uncertainty import load_dataset, load_scenario

ROOT = Path(__file__).parents[2]
ASKS_THE_KIND = re.compile(
    r"isinstance\(.*\b(Scenario|Dataset)\b|case (Scenario|Dataset)"
    r"|(source|whole)\.n_rows is|not \S*(source|whole)\.n_rows"
)
# These draw from the truth, show it or edit it. Anywhere else, `.truth` only stands for the kind.
NEED_THE_TRUTH = re.compile(
    r"uncertainty/(ensemble|models|measures|data/regions|evaluation/(scorecard|promise|calibration)"
    r"|evaluation/(benchmark|drift)|app/dashboard/(editor|drawing)"
    r"|figures/views/(calibrate|compare|drift|editor|explore|notebook|sweep)"
    r"|figures/views/reject/(plan|settings))"
)


def test_few_lines_ask_whether_a_source_is_a_scenario_or_a_dataset():
    asking = [
        f"{path.name}: {line.strip()}"
        for path in (*ROOT.glob("uncertainty/**/*.py"), *ROOT.glob("pages/*.py"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if ASKS_THE_KIND.search(line)
        or (".truth" in line and not NEED_THE_TRUTH.match(path.relative_to(ROOT).as_posix()))
    ]
    assert 0 < len(asking) <= 12, asking


@pytest.mark.parametrize("source", [load_scenario("new-class"), load_dataset("wine")])
def test_a_split_trains_on_the_draw_and_tests_on_other_rows(source):
    train, test = source.split(60, 40, 3)
    assert np.array_equal(train.X, source.draw(90, 3).X[:60])
    assert np.array_equal(source.classes[train.codes], train.y)
    assert np.array_equal(test.codes >= 0, np.isin(test.y, source.classes))
    assert test.positions_in(train).tolist() == [-1] * 40
