from uncertainty import read_table
from uncertainty.data.example_table import SAMPLE_ABOUT, SAMPLE_NAME, sample_csv


def test_the_sample_table_needs_no_correction(tmp_path):
    (tmp_path / SAMPLE_NAME).write_text(sample_csv(), encoding="utf-8")
    table = read_table(tmp_path / SAMPLE_NAME)
    assert f"{len(table)} countries" in SAMPLE_ABOUT
    assert table.feature_names == ("life expectancy", "log10 GDP per person")
    assert list(table.classes) == ["Africa", "Americas", "Asia-Pacific", "Europe"]
    assert table.classes[table.codes[table.index.get_loc("Australia")]] == "Asia-Pacific"
