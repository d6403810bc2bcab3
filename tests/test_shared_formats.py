"""Real users' files. They are other people's data, so they are read only where they lie."""

import json

import pytest

from solvers import PuzzleError, read_puzzles
from tests.helpers import ROOT

FOLDER = ROOT.parent / "shared" / "formats"
EXPECTED = json.loads((FOLDER / "expected.json").read_text()) if FOLDER.is_dir() else {}


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name):
    try:
        grids = [puzzle.grid for puzzle in read_puzzles(FOLDER / name)]
    except PuzzleError as error:
        assert EXPECTED[name]["may_refuse"], error
        assert name in str(error)
    else:
        read = [{"box": list(grid.box), "cells": grid.line()} for grid in grids]
        assert read == EXPECTED[name]["puzzles"]
