"""Models and notebooks that are handed in."""

import json

import pytest

from solvers import compare
from solvers.lab.outside.run.asp import _cells
from tests.helpers import UNSOLVABLE, grids, needs
from tests.lab.outside.submissions import FILL

RULES = """include "globals.mzn";
array[1..9, 1..9] of var 1..9: x;
constraint forall(i in 1..9)(alldifferent(x[i, ..]) /\\ alldifferent(x[.., i]));
constraint forall(a, b in 0..2)(alldifferent([x[3 * a + i, 3 * b + j] | i, j in 1..3]));
"""
GIVENS = "constraint forall(i, j in 1..9)(p[i, j] > 0 -> x[i, j] = p[i, j]);\n"
DATA = "array[1..9, 1..9] of int: p"
LITERAL = f"{DATA} = array2d(1..9, 1..9, {[0] * 81});\n"
MINIZINC = {
    "data": (f"{RULES}{DATA};\n{GIVENS}", "solved", ""),
    "side": (f"int: n;\n{RULES}array[1..n * n, 1..n * n] of int: p;\n{GIVENS}", "solved", ""),
    "literal": (RULES + LITERAL + GIVENS, "solved", ""),
    "deaf": (RULES + LITERAL, "wrong", "was given as"),
    "typo": (f"{RULES}{DATA}\n{GIVENS}", "crashed", "typo.mzn, line 6: syntax error"),
    "traces": (f'{RULES}{DATA};\n{GIVENS}constraint trace("{{hello", true);', "solved", ""),
    "includes": (f'include "gecode.mzn";\n{RULES}{DATA};\n{GIVENS}', "solved", ""),
    "never": (
        f"{RULES}{DATA};\n{GIVENS}constraint x[1, 1] = x[1, 2];",
        "wrong",
        "cannot all be met",
    ),
    "beyond": (
        f"{RULES}{DATA};\n{GIVENS}constraint forall(i in 1..9)(x[i, 1] != x[i + 1, 1]);",
        "wrong",
        "beyond.mzn, line 7: warning: undefined result",
    ),
    "unguarded": (
        f"{RULES}{DATA};\nconstraint forall(i, j in 1..9)(x[i, j] = p[i, j]);",
        "crashed",
        "unguarded.mzn, line 6: warning: model inconsistency detected, with i = 1",
    ),
    "ten": (
        f"{RULES.replace('var 1..9', 'var 1..10')}{DATA};\n{GIVENS}"
        "array[1..9, 1..9] of var 0..1: flags;\nconstraint p[1, 2] = 0 -> x[1, 2] = 10;",
        "wrong",
        "r1c2 holds '10'",
    ),
    "unbounded": (
        f"{RULES.replace('var 1..9', 'var int')}{DATA};\n{GIVENS}",
        "wrong",
        "r1c1 holds",
    ),
    "closed": (RULES, "crashed", "A MiniZinc model takes the puzzle"),
}
ASP = """d(1..9).
1 { x(R,C,D) : d(D) } 1 :- d(R), d(C).
:- x(R,A,D), x(R,B,D), A < B.
:- x(A,C,D), x(B,C,D), A < B.
"""
BOXES = ":- x(R,C,D), x(S,E,D), R < S, (R-1)/3 = (S-1)/3, (C-1)/3 = (E-1)/3.\n"
CLINGO = {
    "one": (ASP + BOXES, "solved", ""),
    "two": (f"{ASP}{BOXES}x(R,C,D) :- clue(R,C,D).\nclue(1,1,1). clue(1,2,2).", "solved", ""),
    "latin": (ASP, "wrong", "box"),
    "typo": (ASP + "a :- {.", "crashed", "typo.lp:5"),
    "marked": ((ASP + BOXES).encode("utf-8-sig"), "solved", ""),
    "accent": (f"% règles du carré\n{ASP}{BOXES}".encode("latin-1"), "solved", ""),
    "unequal": (ASP + ":- x(R,C,D), R ≠ R.", "crashed", "unequal.lp:5"),
    "script": (f"#script (python)\npass\n#end.\n{ASP}{BOXES}", "crashed", "#script is not run"),
    "zero": (ASP.replace("1..9", "0..8"), "crashed", "An ASP program chooses"),
    "linear": ("Minimize\n x\nSubject To\n x >= 1\nEnd\n", "crashed", "linear program"),
}


def notebook(*cells):
    code = [{"cell_type": "code", "source": text.splitlines(True)} for text in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# Sudoku"]}, *code]})


NOTEBOOKS = {
    "magic": (notebook("%matplotlib inline\n!ls", "open('gone.npy')", FILL), "solved", ""),
    "broken": (notebook("x = 1", "def solve(board):\n    return 1 / 0"), "crashed", "cell 3"),
    "future": (
        notebook("x = 1", "from __future__ import annotations\ndef f(b: Later): pass", FILL),
        "solved",
        "",
    ),
    "timed": (notebook("%time D = range(1, 10)", FILL.replace("range(1, 10)", "D")), "solved", ""),
    "cell_timed": (notebook(f"%%time\n{FILL}"), "solved", ""),
    "shell": (notebook(f"files = !ls\nfill?\n{FILL}"), "solved", ""),
    "continued": (
        notebook(
            "%pwd" + FILL.replace("n % 3", "n\n% 3").replace("not b[r][c]", "not (b[r][c]\n!= 0)")
        ),
        "solved",
        "",
    ),
    "writes": (
        notebook(
            f"%%writefile helper.py\n{FILL}", "import helper\ndef solve(b): return helper.fill(b)"
        ),
        "solved",
        "",
    ),
    "awaits": (
        notebook(
            "import asyncio\nD = await asyncio.sleep(0, range(1, 10))",
            FILL.replace("range(1, 10)", "D"),
        ),
        "solved",
        "",
    ),
    "draft": (notebook("def solve(board)\n    pass", "return 1", FILL), "solved", ""),
    "only_draft": (notebook("x = 1", "def solve(board)\n    pass"), "crashed", "SyntaxError"),
    "damaged": ("{", "crashed", "not a readable notebook"),
}


@pytest.mark.parametrize(
    ("suffix", "files"),
    [
        pytest.param("mzn", MINIZINC, marks=needs("minizinc")),
        ("lp", CLINGO),
        ("ipynb", NOTEBOOKS),
    ],
)
def test_a_class_folder(tmp_path, suffix, files):
    (folder := tmp_path / "class").mkdir()
    for name, (text, _, _) in files.items():
        (folder / f"{name}.{suffix}").write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
    options = {"solvers": [], "add": [folder], "timeout": 20, "repeat": 1, "out": tmp_path / "out"}
    puzzles = [*grids("easy", 1), UNSOLVABLE]
    runs = list(compare(puzzles, **options).runs)
    for name, (_, verdict, words) in files.items():
        first, second = sorted((r for r in runs if r.solver == name), key=lambda r: r.puzzle)
        assert (name, first.verdict) == (name, verdict), first.message
        assert words in (first.message or "")
        assert (tmp_path / f"out/feedback/{name}.html").exists()
        if verdict == "solved":
            assert second.verdict == "unsolvable"
            assert (first.dead_ends is None and first.conflicts is None) == (suffix == "ipynb")
    assert sorted(r.seconds or 0 for r in compare(puzzles, **options).runs) == sorted(
        r.seconds or 0 for r in runs
    )


def test_a_cell_with_two_digits_is_no_answer():
    assert _cells([(1, 1, 1), (1, 1, 2), (1, 2, 3)], 4)[:2] == [0, 3]
