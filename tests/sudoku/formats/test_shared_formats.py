"""Real users' files. They are other people's data, so they are read only where they lie."""

import json

import pytest

from solvers import PuzzleError, read_puzzles
from tests.helpers import ROOT

FOLDERS = [ROOT.parent / "shared" / name for name in ("formats", "more-formats")]
EXPECTED = {
    folder / name: expected
    for folder in FOLDERS
    if folder.is_dir()
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items()
}


@pytest.mark.parametrize("path", EXPECTED, ids=lambda path: path.name)
def test_sample(path):
    try:
        grids = [puzzle.grid for puzzle in read_puzzles(path)]
    except PuzzleError as error:
        assert EXPECTED[path]["may_refuse"], error
        assert path.name in str(error)
    else:
        read = [{"box": list(grid.box), "cells": grid.line()} for grid in grids]
        assert read == EXPECTED[path]["puzzles"]
