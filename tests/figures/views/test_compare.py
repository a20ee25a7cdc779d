"""Compare's scorecard and presets. `test_exports.py` holds the card's numbers to `scorecard`."""

import pytest
from scipy.stats import spearmanr

import uncertainty as um
from tests.support import opened
from uncertainty.figures.jobs import Runner
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.compare.presets import PRESETS, choose_preset, preset_entry
from uncertainty.figures.views.compare.scene import compare_scene
from uncertainty.figures.views.compare.settings import CompareSettings

QUICK = {"rows": 2, "a": "gaussian", "b": "kde", "members": 3}


def scene_of(**link):
    return compare_scene(opened(CompareSettings, QUICK | link))


def memory_of(**link):
    memory = Memory(CompareSettings)
    memory.open(link)
    return memory


def first_draws(scene):
    return [row.draws[0] for row in scene.texts[0].card.rows]


def origins(jobs):
    return {job.origin for job in jobs}


def test_the_card_needs_no_fit_and_no_held_out_scores_of_its_own():
    scene = scene_of()
    for row, curve in zip(first_draws(scene), scene.charts[0].series, strict=True):
        for cell, point in zip(row.values, curve.payloads, strict=True):
            assert cell.inputs[0].key == point.inputs[0].key
            assert origins(cell.inputs) == {point.origin}
        assert (row.first[3].key, row.last[3].key) == (row.values[0].key, row.values[-1].key)


def test_on_another_axis_the_fall_is_over_n_with_that_stops_value_and_comes_last():
    scene, run = scene_of(slider="bandwidth", scenario="iris"), Runner()
    still, moved = first_draws(scene)
    step = scene.axis.values.index(2)
    over_n = first_draws(scene_of(scenario="iris", **{"b.bandwidth": 2}))[1].values
    ends = [run(one[step])["jsd"] for one in (moved.first, moved.last)]
    assert ends == [run(over_n[0])["jsd"], run(over_n[-1])["jsd"]]
    keys = {job.key for row in (still, moved) for job in row.first + row.last}
    assert len(keys) == 2 + 2 * len(scene.axis.values)
    assert {job.key for job in scene.jobs[-len(keys) :]} == keys


@pytest.mark.parametrize(
    ("link", "count", "fifth"),
    [
        ({}, 9, "Notices far points"),
        ({"a": "logistic", "b": "forest"}, 8, "Notices far points"),
        ({"scenario": "new-class"}, 9, "Notices the new class"),
        ({"scenario": "iris"}, 5, "Epistemic falls by"),
    ],
)
def test_the_card_has_the_columns_that_can_be_filled(link, count, fifth):
    card = scene_of(**link).texts[0].card
    assert (len(card.columns), card.columns[4].title) == (count, fifth)
    assert Runner()(card.rows[0].draws[0].values[0]).keys() == {
        column.pick for column in card.columns
    }


@pytest.mark.parametrize("id_", PRESETS)
def test_a_preset_is_an_ordinary_link_whatever_came_before(id_):
    earlier = {"rows": 4, "b.kernel": "t7", "b.resampling": "bootstrap", "slider": "bandwidth"}
    memory, preset = memory_of(**earlier, seed=3, scenario="cross"), PRESETS[id_]
    assert preset_entry(memory.settings()).value == "custom"
    choose_preset(memory, id_)
    linked = memory_of(**preset.link, seed=3, scenario=preset.scenario or "cross")
    assert linked.problems == []
    assert memory.settings() == linked.settings()
    picker, shown = preset_entry(memory.settings())
    assert (shown, "custom" in picker.options) == (id_, False)


def test_a_slider_that_levels_the_bandwidths_is_no_longer_the_preset():
    memory = memory_of(**PRESETS["bandwidths"].link, slider="bandwidth")
    assert preset_entry(memory.settings()).value == "custom"


def test_a_table_stays_and_is_offered_only_presets_that_it_allows():
    memory = memory_of(scenario="iris")
    offered = preset_entry(memory.settings()).setting.options
    assert list(offered) == ["densities", "deep-learning", "exact", "bandwidths"]
    for id_ in offered:
        choose_preset(memory, id_)
        assert preset_entry(memory.settings()).value == id_
        assert memory.settings().whole.title == um.load_dataset("iris").title


def test_each_further_draw_is_the_page_at_the_next_seed_and_comes_last():
    link = {"scenario": "wine", "n": 30}
    scene, run = scene_of(**link, draws=2, seed=3), Runner()
    card, single = scene.texts[0].card, scene_of(**link, seed=4)
    second, alone = card.rows[0].draws[1].values, first_draws(single)[0].values
    numbers = run(second[0])
    assert run(alone[0]).items() < numbers.items()
    assert run(card.rows[0].draws[0].values[0])["log_loss"] != numbers["log_loss"]
    parts = [numbers[f"accuracy@{k}"] for k in range(10)]
    assert min(parts) < numbers["accuracy"] < max(parts)
    assert (card.critical_ratio, single.texts[0].card.critical_ratio) == (
        pytest.approx(12.706, abs=1e-3),
        None,
    )
    late = {job.key for row in card.rows for job in row.draws[1].values}
    assert {job.key for job in scene.jobs[-len(late) :]} == late


def test_the_exact_posterior_ends_the_slider_and_judges_the_other_rows():
    link = {"scenario": "moons", "rows": 2, "a": "gaussian", "b": "hmc", "members": 3}
    assert opened(CompareSettings, link | {"n": 5000}).axis.values[-1] == 1000
    settings, run = opened(CompareSettings, link | {"n": 30}), Runner()
    (other,), (exact,) = (row.draws for row in compare_scene(settings).texts[0].card.rows)
    (steps,) = other.apart.values()
    own, true = (run(one.ensembles[30]).maps()["jsd"].ravel() for one in settings.sweeps)
    expected = spearmanr(own, true).statistic, own.mean() / true.mean()
    assert tuple(run(steps[0]).values()) == pytest.approx(expected)
    assert not exact.apart
    assert {job.key for job in steps} <= {job.key for job in compare_scene(settings).jobs}
