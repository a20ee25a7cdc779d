"""A saved figure shows what the viewer does, with text that stays text."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_rgb
from PIL import Image

from uncertainty.cli import main
from uncertainty.cli.own_files import MAPS, signed
from uncertainty.data.grid import Grid
from uncertainty.errors import InputError
from uncertainty.figures.exports.files import saved_figure
from uncertainty.figures.jobs import Job, Runner
from uncertainty.figures.locations import ASSETS
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.printing import fields
from uncertainty.figures.printing.charts import draw_charts
from uncertainty.figures.printing.order import FORMATS
from uncertainty.figures.printing.paper import Paper
from uncertainty.figures.printing.stills import steady_range, stills_of
from uncertainty.figures.scene import packing, types
from uncertainty.figures.scene.style import class_marks, line, titled
from uncertainty.figures.views.registry import VIEWS

GRID = Grid((0, 8), (0, 8), (17, 17))
NAMES = ["$5 or $100", r"<b>a&b</b> \frac{_"]
RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


def corner(stop):
    """High in the upper left quarter at stop 1, and in the upper right one at stop 2."""
    if stop == 3:
        raise InputError("Too few rows.")
    x, y = GRID.points.T
    return packing.pack_field((y > 4) & ((x < 4) if stop == 1 else (x > 4)), GRID)


def truth():
    return {"lines": [packing.pack_positions(np.array([[1.0, 1], [7, 1]]), GRID)]}


def curves(stop):
    return {"a": {"x": [0, 1], "y": [stop, 2]}, "b": {"x0": 0, "dx": 1, "y": [5, 6]}, "c": 10**stop}


def scene_with(names=NAMES, **view):
    stops, marks = [1, 2, 3], class_marks(names)
    maps, payloads = (types.Steps(Job(one, stop) for stop in stops) for one in (corner, curves))
    bar = types.ColorBar(0, 1, "linear", 4, [BLUE, RED], [0, 1], ["0", "1"])
    series = [types.Series(line(f"{names[0]} {id_}", GREEN), payloads, id_) for id_ in "ab"]
    across = types.Series(line("Across", GREEN), payloads, "c", across=True)
    return types.Scene(
        types.Axis("n", "Size", "N", stops),
        types.ViewState(1, maps=["one", "two"], **view),
        frame=types.Frame(packing.extent_of(GRID), list(map(plot_text, names)), 0),
        classes=marks,
        marks=marks,
        layers={
            id_: types.Layer("scalar", f"Map {id_}", "", "", bar=bar) for id_ in ("one", "two")
        },
        overlays={"truth": "True boundary"},
        rows=[types.Row({"one": maps, "two": maps}, {"truth": Job(truth)})],
        charts=[
            types.Chart("my_curves", "Curves", series, titled("x"), titled("y")),
            types.Chart("sizes", "Sizes", [across], {}, {"type": "log"}, cursor=True),
        ],
    )


def save(scene, format_, stop=1, charts=()):
    asked = {"format": format_, "width": "column", "maps": True, "charts": charts, "stop": stop}
    return saved_figure(scene, asked, Runner())


def words(svg):
    return ["".join(one.itertext()) for one in ElementTree.fromstring(svg).findall(".//{*}text")]


def where(image, color):
    return (np.abs(np.asarray(image.convert("RGB")) - 255 * np.array(to_rgb(color))) < 9).all(
        axis=2
    )


def high_part(image):
    """The share of the map that is red, and that part's middle, from the left and the top."""
    red, is_map = where(image, RED), where(image, RED) | where(image, BLUE)
    rows, columns = (np.flatnonzero(is_map.sum(axis=i) > image.width / 3) for i in (1, 0))
    inside = red[np.ix_(rows, columns)]
    return inside.mean(), *(np.argwhere(inside).mean(axis=0) / inside.shape)[::-1]


def rendered(pdf):
    return pypdfium2.PdfDocument(pdf)[0].render(2).to_pil()


def test_a_pdf_has_the_asked_width_and_a_users_words_as_selectable_text():
    pdf = save(scene_with(), "pdf", charts=["my_curves"])
    page = pypdfium2.PdfDocument(pdf)[0]
    assert page.get_width() == pytest.approx(8.5 / 2.54 * 72)
    text = page.get_textpage().get_text_range()
    # A class's name is in the legend, and is the title of an axis.
    assert [text.count(one) for one in (NAMES[1], f"{NAMES[0]} a", "N = 1")] == [2, 1, 1]
    assert b"/Type3" not in pdf


def test_only_what_is_on_the_screen_is_saved():
    scene = scene_with(only=2, hidden=["my-curves.a"], show=["truth"])
    shown = set(words(save(scene, "svg", stop=2, charts=["my_curves"])))
    assert {"N = 2", "Map two", f"{NAMES[0]} b", "True boundary", *NAMES} <= shown
    assert not {"N = 1", "Map one", f"{NAMES[0]} a", "Sizes"} & shown


def test_a_map_has_its_stop_its_zoom_and_its_overlays():
    plain = rendered(save(scene_with(only=1), "pdf", stop=2))
    assert high_part(plain) == pytest.approx((0.22, 0.77, 0.23), abs=0.03)
    zoomed = rendered(save(scene_with(only=1, zoom=[0, 5, 0.5, 8], show=["truth"]), "pdf"))
    assert high_part(zoomed) == pytest.approx((0.37, 0.37, 0.25), abs=0.03)
    assert [where(one, fields.LINES["truth"][0]).sum() > 150 for one in (plain, zoomed)] == [0, 1]


def test_a_gif_has_every_stop_and_a_failed_one_has_its_reason():
    gif = Image.open(io.BytesIO(save(scene_with(only=1), "gif")))
    assert (gif.n_frames, gif.width, gif.convert("RGB").getpixel((0, 0))) == (3, 800, (255,) * 3)
    assert high_part(gif)[1] < 0.3
    gif.seek(1)
    assert high_part(gif)[1] > 0.7
    assert "Too few rows." in words(save(scene_with(only=1), "svg", stop=3))


def axes_of(scene, stop, charts):
    (still,) = stills_of(scene, [stop], Runner(), maps=False, charts=charts)
    draw_charts(paper := Paper(500, str), still.plots)
    return paper.figure.axes


def test_curves_and_ticks_lie_at_their_values():
    moving, across = axes_of(scene_with(), 3, ["my_curves", "sizes"])
    assert [one.get_xydata().tolist() for one in moving.lines] == [
        [[0, 3], [1, 2]],
        [[0, 5], [1, 6]],
    ]
    cursor, curve = across.lines
    ticks = {one.get_text(): one.get_position()[1] for one in across.get_yticklabels()}
    assert curve.get_ydata().tolist() == [ticks[label] for label in ("10", "100", "1000")]
    assert cursor.get_xdata()[0] == curve.get_xdata()[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("explore", {"estimator": "gaussian", "probe": "0,0", "target": "0.95"}),
        ("calibrate", {"estimator": "gaussian"}),
        ("reject", {"rows": "1", "a": "gaussian", "estimator": "gaussian"}),
        ("regress", {"rows": "1", "probe": "1"}),
        ("coin", {}),
    ],
)
def test_each_of_a_pages_charts_has_curves_within_its_axes(page, link):
    view = VIEWS[page]
    scene = view.scene(view.settings.from_query(link | {"members": "2"}))
    scene = replace(scene, axis=replace(scene.axis, values=scene.axis.values[:2]))
    scene = replace(scene, view=replace(scene.view, stop=scene.axis.values[1]))
    all_axes = axes_of(scene, scene.view.stop, [chart.id for chart in scene.charts])
    assert len(all_axes) == len(scene.charts)
    for axes in all_axes:
        points = np.vstack([one.get_xydata() for one in axes.lines if one.zorder > 1])
        assert axes.viewLim.count_contains(points) > 0


def test_like_stops_share_the_range_that_the_viewers_own_test_expects():
    stops = [[0.5, 1], [0.6, 1], [0.88, 1], [None], [0.9, 1]]
    ranges = [steady_range(stops, step) for step in range(5)]
    np.testing.assert_allclose(ranges, [[0.48, 1.02]] * 2 + [[0.8752, 1.0048]] * 3)


def test_even_borders_leave_every_computed_point_its_class():
    classes = np.random.default_rng(0).integers(4, size=(20, 30)).astype(float)
    assert (fields.without_stairs(classes)[2::5, 2::5] == classes).all()


def test_positions_come_back_with_their_breaks():
    points = np.array([[8, 0.5], [np.nan, np.nan], [0.25, 7], [9, 1]])
    back = packing.unpack_positions(packing.pack_positions(points, GRID))
    np.testing.assert_allclose(back, [*points[:3], [np.nan, np.nan]])


def test_lines_look_as_they_do_in_the_viewer():
    script = (ASSETS / "viewer" / "overlays.js").read_text(encoding="utf-8")
    found = re.findall(r'(\w+): \{ color: "(#\w+)", alpha: ([\d.]+), width: ([\d.]+)', script)
    assert {name: (color, *map(float, rest)) for name, color, *rest in found} == fields.LINES


def test_a_letter_comes_from_any_font_and_is_never_an_empty_box(monkeypatch):
    scene = scene_with(["a\0b", "\N{SCRIPT SMALL G}\N{MATHEMATICAL BOLD CAPITAL A}"], only=1)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.raises(InputError, match="No font on this computer"):
        save(scene, "pdf")
    assert {"a b", scene.marks[1].name} <= set(words(save(scene, "svg")))
    stix = [font_manager.findfont("STIXGeneral")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: stix)
    assert b"STIXGeneral" in save(scene, "pdf")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_figure_is_the_commands_own_until_somebody_edits_it(format_, tmp_path):
    scene, suffix = replace(scene_with(), rows=()), f".{format_}"
    figure = save(scene, format_, charts=["sizes"])
    path, ours = tmp_path / f"a{suffix}", signed(figure, suffix)
    for content, is_ours in ((figure, False), (ours + b"\n", False), (ours, True)):
        path.write_bytes(content)
        assert MAPS[suffix](path) == is_ours
    read = {"pdf": rendered, "svg": words}.get(format_, lambda one: Image.open(io.BytesIO(one)))
    assert np.array_equal(read(ours), read(figure))


def test_the_command_writes_a_figure_and_replaces_only_its_own(tmp_path, capsys):
    out = tmp_path / "a.svg"
    flags = "--estimator gaussian --members 2 --measures jsd --figure-width 4in --show truth"
    command = ["maps", "cross", "--out", str(out), *flags.split()]
    assert [main([*command, "--n-train", n]) for n in ("30", "77")] == [0, 0]
    assert {"N = 77", "Disagreement", "True boundary"} <= set(words(out.read_bytes()))
    assert ElementTree.parse(out).getroot().get("width") == "288pt"
    out.write_bytes(edited := out.read_bytes().replace(b"Disagreement", b"Doubt"))
    assert (main(command), out.read_bytes()) == (2, edited)
    assert "add --force" in capsys.readouterr().err
