import gzip
import io
import json
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import Grid, PuzzleError, parse
from solvers.formats.puzzles import Reading
from solvers.formats.reading import items_in
from solvers.shapes import SIZES, box_shapes
from tests.test_formats import SHEETS, TWO_PUZZLES, WITH_SOLUTIONS, table

WRITERS = [
    Grid.line,
    str,
    table,
    lambda grid: grid.line().replace(".", "0"),
    lambda grid: grid.line().lower(),
    lambda grid: table(grid, " ", "."),
    lambda grid: table(grid, ",", ""),
    lambda grid: table(grid, "\t", -1),
    lambda grid: json.dumps(grid.rows()),
    lambda grid: json.dumps({"puzzle": grid.cells}),
]
SAMPLES = [
    text.encode() for kind in (TWO_PUZZLES, WITH_SOLUTIONS, SHEETS) for text in kind.values()
]


@st.composite
def any_grid(draw):
    size = draw(st.sampled_from(SIZES))
    random, share = Random(draw(st.integers(0, 10**6))), draw(st.sampled_from([0, 0.02, 0.4, 1]))
    cells = [random.randint(1, size) if random.random() < share else 0 for _ in range(size**2)]
    return Grid(cells, box=draw(st.sampled_from(box_shapes(size))))


@settings(max_examples=1000)
@given(any_grid(), st.sampled_from(WRITERS))
def test_write_then_read(grid, write):
    needs_box = write is not str and grid.box != box_shapes(grid.size)[0]
    assert parse(write(grid), box=grid.box if needs_box else None) == grid


@st.composite
def damaged_file(draw):
    data = draw(st.sampled_from(SAMPLES))
    pieces = st.binary(max_size=3) | st.sampled_from([bytes([b]) for b in b'\n\n|,;\t[]{}"0.- '])
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(pieces) + data[at + draw(st.sampled_from([0, 1, 2, 30])) :]
    return data


@settings(max_examples=1500)
@given(
    st.binary() | damaged_file() | st.text("0129.|,-+ \n\t[]", max_size=200).map(str.encode),
    st.sampled_from([b"", b"", b"", b"", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", b"<a>"]),
    st.sampled_from([bytes, bytes, gzip.compress]),
)
def test_any_bytes_give_puzzles_or_errors(data, prefix, pack):
    errors = []
    reading = Reading(name="x", place="x", on_bad=errors.append)
    puzzles = list(reading.puzzles(items_in(io.BytesIO(pack(prefix + data)))))
    assert puzzles or errors
    assert all(isinstance(error, PuzzleError) for error in errors)
    assert all(Grid(puzzle.grid.cells, box=puzzle.grid.box) == puzzle.grid for puzzle in puzzles)
