import pickle

import numpy as np
import pytest

from solvers import Grid, PuzzleError, parse
from solvers.sudoku.shapes import SIZES, box_shapes
from tests.helpers import WORKED, python


@pytest.mark.parametrize(
    ("size", "box"), [(4, (2, 2)), (6, (2, 3)), (10, (2, 5)), (12, (3, 4)), (24, (4, 6))]
)
def test_default_box_is_the_squarest_and_wide(size, box):
    assert Grid([0] * size**2).box == box


@pytest.mark.parametrize("box", [box for size in SIZES for box in box_shapes(size)], ids=str)
def test_geometry(box):
    height, width = box
    size = height * width
    grid = Grid([0] * size**2, box=box)
    assert len(grid.units) == 3 * size
    assert grid.units[2 * size] == tuple(r * size + c for r in range(height) for c in range(width))
    assert {len(peers) for peers in grid.peers} == {3 * size - height - width - 1}
    assert grid.peers is Grid([0] * size**2, box=box).peers


def test_is_an_immutable_value():
    forms = [WORKED.rows(), np.array(WORKED.rows(), float), np.array(WORKED.cells, np.uint8)]
    assert {Grid(form) for form in forms} == {WORKED, pickle.loads(pickle.dumps(WORKED))}
    assert eval(repr(WORKED), {"parse": parse}) == WORKED
    WORKED.rows()[0][0] = 9
    assert WORKED.rows()[0][0] == 0
    with pytest.raises(AttributeError):
        WORKED.cells = ()


def test_drawing():
    assert str(parse("1..4..1..3..4..3")).splitlines() == [
        "+-----+-----+",
        "| 1 . | . 4 |",
        "| . . | 1 . |",
        "+-----+-----+",
        "| . 3 | . . |",
        "| 4 . | . 3 |",
        "+-----+-----+",
    ]


@pytest.mark.parametrize(
    ("cells", "box", "cause"),
    [
        ([0] * 80, None, "80 cells"),
        ([0] * 25, None, "25 cells"),
        ([0] * 15 + [5], None, "r4c4 holds 5"),
        ([-1] + [0] * 15, None, "r1c1 holds -1"),
        ([1.5] + [0] * 15, None, "r1c1 holds 1.5"),
        ([[0] * 4] * 2 + [[0] * 3, [0] * 5], None, "row 3"),
        ([0] * 81, (2, 3), "takes 3x3 boxes, not 2x3"),
        ([0] * 81, (1, 9), "not 1x9"),
        (None, None, "NoneType"),
    ],
)
def test_malformed(cells, box, cause):
    with pytest.raises(PuzzleError, match=cause):
        Grid(cells, box=box)


def test_import_loads_no_heavy_library():
    loaded = python("import solvers, sys; print(*sys.modules)").stdout.split()
    assert "solvers" in loaded
    heavy = {"numpy", "ortools", "constraint", "numba", "pysat", "matplotlib", "rich", "click"}
    assert not {*heavy, "solvers.sudoku.formats"} & set(loaded)
