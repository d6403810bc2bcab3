import gzip
import io
import json
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import Grid, PuzzleError, parse
from solvers.sudoku.formats.puzzles import Reading
from solvers.sudoku.formats.reading import items_in
from solvers.sudoku.shapes import SIZES, box_shapes
from tests.helpers import grids
from tests.sudoku.formats.test_formats import ONE, SHEETS, TWO, TWO_PUZZLES, WITH_SOLUTIONS, table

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


@settings(max_examples=500)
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


@settings(max_examples=700)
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


SMALL = [grid for grid in grids("sizes") if grid.size == 4][:2]
LISTS = {
    f"{name} of {pair[0].size}x{pair[0].size}": write([form(grid) for grid in pair])
    for pair in ([ONE, TWO], SMALL)
    for shape, form in {"rows": Grid.rows, "cells": lambda g: [*g.cells], "line": Grid.line}.items()
    for name, write in {
        f"{shape} in a list": json.dumps,
        f"{shape} under keys": lambda two: json.dumps(dict(zip("ab", two, strict=True))),
        f"{shape} in records": lambda two: json.dumps([{"id": 7, "puzzle": x} for x in two]),
        f"{shape}, one a line": lambda two: "".join(f"{each!r}\n" for each in two),
        f"{shape} assigned": lambda two: "".join(f"board = {each!r}\n" for each in two),
    }.items()
}
WHOLE_FILES = TWO_PUZZLES | WITH_SOLUTIONS | SHEETS | LISTS


def puzzles_and_errors(text):
    errors = []
    reading = Reading(name="x", place="x", on_bad=errors.append)
    return len(list(reading.puzzles(items_in(io.BytesIO(text.encode()))))), errors


@pytest.mark.parametrize("kind", WHOLE_FILES)
def test_no_puzzle_vanishes_with_one_bracket_quote_separator_or_cell(kind):
    text, random = WHOLE_FILES[kind], Random(0)
    count, errors = puzzles_and_errors(text)
    assert (count > 0, errors) == (True, [])
    # The end of a comment is left alone: to join a puzzle to one is to comment it out.
    ends = {match.end() for match in re.finditer(r"[#%].*|//.*", text)}
    for marks in (r"[][{}()<>]", "[\"']", r"[,;:|=\s]", r"[\d._*x?-]"):
        places = [match.start() for match in re.finditer(marks, text) if match.start() not in ends]
        for at in {*places[:4], *places[-4:], *random.sample(places, min(len(places), 30))}:
            left, errors = puzzles_and_errors(text[:at] + text[at + 1 :])
            assert errors or left >= count, (
                f"{text[max(at - 20, 0) : at]}<{text[at]}>{text[at + 1 :][:20]}"
            )
