import numpy as np
import pytest

from uncertainty import Grid, InputError


def test_cells_include_the_ends_and_go_row_by_row():
    grid = Grid(x=(0, 2), y=(10, 11), shape=(2, 3))
    assert (grid.xs.tolist(), grid.ys.tolist()) == ([0, 1, 2], [10, 11])
    assert grid.points.tolist() == [[0, 10], [1, 10], [2, 10], [0, 11], [1, 11], [2, 11]]


def test_equal_grids_hash_alike_however_they_were_written():
    assert len({Grid([0, 1], np.array([2, 3]), [4, 5]), Grid((0.0, 1.0), (2.0, 3.0), (4, 5))}) == 1


def test_changing_the_coordinates_leaves_the_grid_alone():
    grid = Grid((0, 1), (0, 1))
    for coordinates in (grid.xs, grid.ys, grid.points):
        coordinates[:] = 5
    assert (grid.xs[0], grid.ys[0], grid.points[0, 0]) == (0, 0, 0)


def test_widening_keeps_the_center_and_the_shape():
    assert Grid((0, 2), (-1, 5), (3, 4)).widened() == Grid((-1, 3), (-4, 8), (3, 4))


@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ({"x": (1, 1)}, "x must be"),
        ({"y": (2, 1)}, "y must be"),
        ({"x": (0, 1, 2)}, "x must be"),
        ({"x": (-1e308, 1e308)}, "x must be"),
        ({"x": (0, np.nan)}, "NaN"),
        ({"y": (0, np.inf)}, "inf"),
        ({"shape": 128}, "shape"),
        ({"shape": (1, 5)}, "at least 2"),
        ({"shape": (4.5, 5)}, "whole number"),
    ],
)
def test_a_bad_grid_is_refused(changes, word):
    with pytest.raises(InputError, match=word):
        Grid(**{"x": (0, 1), "y": (0, 1)} | changes)
