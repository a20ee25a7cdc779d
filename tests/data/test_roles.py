"""A column has the same role in a frame as in a file."""

import numpy as np
import pandas as pd
import pytest

import uncertainty as um
from tests.tables import blobs, dataset, read
from uncertainty.data import DATASETS, whole_table
from uncertainty.data.dates import dates_of

N = 200
RNG, TABLE = np.random.default_rng(0), blobs(N)
DAYS = pd.date_range("2020-01-05", periods=N)
both_ways = pytest.mark.parametrize("make", [dataset, read])


@both_ways
@pytest.mark.parametrize(
    "columns",
    [
        {"customer_id": np.arange(1000, 1000 + N)},
        {"count": np.arange(N)},
        {"ticket": RNG.permutation(N)},
        {"record": RNG.choice(50_000, N, replace=False)},
        {"Unnamed: 0": RNG.choice(50_000, N, replace=False)},
        {"id": [f"c{number}" for number in range(N)]},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_an_id_is_no_feature(make, columns):
    table = make(TABLE.assign(**columns))
    assert table.feature_names == ("a", "b")
    assert table.splitter.is_independent
    assert f"Not used as features: {next(iter(columns))} (an index or id)." in table.notes


def test_a_shuffled_sample_of_numbered_rows_needs_no_header():
    sample = blobs(5000).sample(N, random_state=0)
    table = um.read_table(sample.to_csv(header=False).encode())
    assert np.array_equal(table.X, sample[["a", "b"]])


@both_ways
@pytest.mark.parametrize(
    "columns",
    [
        {"date": DAYS},
        {"seen": DAYS.strftime("%d/%m/%Y")},
        {"seen": DAYS.strftime("%m/%d/%Y")},
        {"seen": DAYS.strftime("%d %b %Y")},
        {"id": RNG.permutation(N), "date": np.arange(43835, 43835 + N)},
        {"year": np.sort(RNG.choice([2021, 2022, 2023], N))},
        {"year": DAYS.year + (np.arange(N) > 100), "date": DAYS},
    ],
)
def test_the_time_is_no_feature_and_its_latest_rows_are_held_out(make, columns):
    order = RNG.permutation(N)
    table = make(TABLE.assign(**columns).iloc[order])
    assert table.feature_names == ("a", "b")
    assert (np.diff(table.splitter.time[np.argsort(order)]) >= 0).all()
    train, test = table.split(None, None, 0)
    assert train.time.max() <= test.time.min()


def test_serial_dates_are_not_taken_for_the_id():
    table = read(TABLE.assign(id=RNG.permutation(N), date=np.arange(43835, 43835 + N)))
    assert table.index.name == "id"


@both_ways
@pytest.mark.parametrize(
    "columns",
    [
        {"year_built": RNG.integers(1950, 2020, N)},
        {"birth date": DAYS[RNG.permutation(N)]},
        {"time": RNG.integers(1, 90, N)},
        {"site_id": RNG.integers(3, size=N)},
        {"subject": RNG.choice(["maths", "art", "music", "law", "history", "physics"], N)},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_what_only_sounds_like_a_time_or_a_group_is_a_feature(make, columns):
    table = make(TABLE.assign(**columns))
    assert table.feature_names == ("a", "b", *columns)
    assert table.splitter.is_independent
    assert np.isfinite(table.encoding.own_points).all()


@both_ways
def test_each_guess_can_be_overruled(make):
    frame = TABLE.assign(patient=np.arange(N) // 4, year=2000 + np.arange(N) // 50)
    frame["ward"] = [f"w{number % 9}" for number in range(N)]
    guessed = make(frame)
    assert (guessed.splitter.units.max() + 1, guessed.feature_names) == (50, ("a", "b", "ward"))
    plain = make(frame, groups=False, time=False)
    assert plain.splitter.is_independent
    assert plain.feature_names == ("a", "b", "year", "ward")
    named = make(frame, groups="ward", time="b")
    assert (named.splitter.units.max() + 1, named.feature_names) == (9, ("a",))
    assert np.array_equal(named.splitter.time, frame["b"])
    assert make(frame, features=["year", "a"]).feature_names == ("year", "a")


def test_groups_and_time_may_be_arrays():
    table = dataset(TABLE, groups=np.arange(N) // 5, time=DAYS)
    assert (table.splitter.units.max() + 1, table.splitter.latest.sum()) == (40, 65)
    with pytest.raises(um.InputError, match="a value for each of 200 rows"):
        dataset(TABLE, groups=[1, 2])
    with pytest.raises(um.InputError, match="must hold dates or numbers"):
        dataset(TABLE, time=TABLE["label"]).notes  # noqa: B018


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["01/02/2021", "13/02/2021"], ["2021-02-01", "2021-02-13"]),
        (["02/01/2021", "02/13/2021"], ["2021-02-01", "2021-02-13"]),
        (["01.02.2021", "02.02.2021", "03.02.2021"], ["2021-02-01", "2021-02-02", "2021-02-03"]),
        (["2021-02-01", None, "2021-03-02"], ["2021-02-01", None, "2021-03-02"]),
    ],
)
def test_day_and_month_are_settled_for_a_whole_column(cells, days):
    assert dates_of(pd.Series(cells)).tolist() == pd.to_datetime(days, utc=True).tolist()


@pytest.mark.parametrize("id_", DATASETS)
def test_the_built_in_tables_have_independent_rows(id_):
    assert whole_table(id_).splitter.is_independent
    assert um.load_dataset(id_).splitter.is_independent


def test_ages_are_no_classes_unless_declared():
    frame = blobs(600).drop(columns="label").assign(years=RNG.integers(18, 80, 600))
    assert read(frame, label="years").is_measured
    assert len(read(frame, label="years", task="classification").classes) == 62
    with pytest.raises(um.InputError, match="looks measured"):
        um.fit_ensemble(um.Dataset(frame[["a", "b"]], frame["years"].to_numpy()), um.Network())
    assert len(read(frame, label="years", categories=["years"]).classes) == 62
    assert len(read(frame.assign(letter=np.arange(600) % 26 + 1), label="letter").classes) == 26
