"""A table belongs to its browser. An address says how a page reads it, and changes nothing."""

import gc
import weakref
from unittest.mock import patch

import pytest

from tests.app.dashboard.tabs import address, arrive, new_tab, reloaded
from uncertainty.app.dashboard import opening
from uncertainty.app.dashboard.visit import Visit, table_slot
from uncertainty.figures.settings.sources import FileNeeded
from uncertainty.figures.settings.uploads import LABEL, Upload

pytestmark = pytest.mark.usefixtures("store")

ROWS = (f"{i % 7},{i % 5}.5,{i % 11},{'pqr'[i % 3]},{'xy'[i % 2]}" for i in range(60))
TABLE = "\n".join(["a,b,c,batch,kind", *ROWS]).encode()
SLOT = table_slot("mine.csv")


def correct(visit, label):
    opening.keep_table(visit, visit.stored[SLOT].corrected(LABEL, label))


def classes(visit):
    return "".join(visit.memory.settings().whole.classes)


@pytest.fixture
def visit(store):
    """On Explore, with the label "batch"."""
    opening.open_file(visit := new_tab(), "mine.csv", TABLE)
    correct(visit, "batch")
    arrive(visit, "explore")
    visit.memory.change({"plane": "columns", "y": "c"})
    return visit


@pytest.fixture
def went_back(visit):
    """To that page, after the label has become "kind"."""
    earlier = address(visit)
    arrive(visit, "data")
    correct(visit, "kind")
    arrive(visit, "explore", earlier)
    assert (classes(visit), address(visit)) == ("pqr", earlier)
    return visit


@pytest.mark.parametrize("reloads", [False, True])
def test_after_back_the_top_bar_leads_to_the_latest_corrections(went_back, reloads):
    visit = reloaded(went_back) if reloads else went_back
    arrive(visit, "compare")
    assert classes(visit) == "pqr"
    arrive(visit, "data")
    assert (classes(visit), visit.stored[SLOT].label, visit.passed_over) == ("xy", "kind", None)


def test_after_back_the_picker_has_the_latest_corrections(went_back):
    went_back.memory.change({"probe": "1,1"})
    went_back.memory.change({"scenario": "cross"})
    assert "probe" not in address(went_back)
    options = went_back.memory.settings().scenario.picker.options
    (table,) = (id_ for id_, title in options.items() if "mine.csv" in title)
    went_back.memory.change({"scenario": table})
    assert (classes(went_back), address(went_back)[LABEL]) == ("xy", "kind")


def test_after_back_the_same_file_opens_with_the_latest_corrections(went_back):
    opening.open_file(went_back, "mine.csv", TABLE)
    assert classes(went_back) == "xy"


def test_back_to_data_shows_its_address_and_offers_the_latest_corrections(visit):
    arrive(visit, "data")
    earlier = address(visit)
    correct(visit, "kind")
    other = new_tab("explore", address(visit))
    arrive(visit, "data", earlier)
    assert (visit.stored[SLOT].label, classes(other)) == ("batch", "xy")
    assert visit.passed_over.link[LABEL] == "kind"


def test_a_file_is_read_once_for_a_correction_and_once_for_back(visit):
    earlier = address(visit)
    with patch.object(Upload, "read", autospec=True, side_effect=Upload.read) as read:
        opening.keep_table(visit, visit.stored[SLOT].read({LABEL: "kind"}))
        arrive(visit, "explore", earlier)
        arrive(visit, "compare")
    assert read.call_count == 2


def test_a_removed_table_goes_with_all_its_readings(went_back):
    link, reading = address(went_back), weakref.ref(went_back.stored[SLOT])
    opening.remove_table(went_back, SLOT)
    assert "scenario" not in address(went_back)
    with pytest.raises(FileNeeded, match=r"mine\.csv"):
        arrive(went_back, "explore", link)
    gc.collect()
    assert reading() is None


@pytest.mark.parametrize("name", ["broken.bin", "mine.csv"])
def test_a_table_and_its_corrections_survive_a_reload_and_a_refused_file(visit, name):
    opening.open_file(visit := reloaded(visit), name, b"\x00\x01\x02")
    assert name in visit.refusal
    assert (classes(visit), visit.stored[SLOT].label) == ("pqr", "batch")


@pytest.mark.parametrize("is_same", [True, False])
def test_a_link_asks_a_stranger_for_its_file_and_points_out_another(visit, is_same):
    stranger, link = Visit("you"), address(visit)
    with pytest.raises(FileNeeded, match=r"mine\.csv"):
        arrive(stranger, "explore", link)
    if is_same:
        opening.open_file(stranger, "mine (1).csv", TABLE)
        assert stranger.memory.settings() == visit.memory.settings()
    else:
        opening.open_file(stranger, "mine.csv", TABLE.replace(b"0,0.5", b"1,0.5"))
        assert "Your mine.csv differs" in stranger.memory.problems[0]
    assert (classes(stranger), address(stranger)["y"]) == ("pqr", "c")
