import json
import subprocess
import sys
from random import Random

import pytest

from solvers import CpSatSolver, FastCdclSolver
from solvers.app.api import solve
from solvers.lab.puzzles.portfolio import ready
from tests.helpers import (
    CLASHING,
    COMMAND,
    ROOT,
    SEVENTEEN,
    SEVERAL,
    UNSOLVABLE,
    WORKED,
    WORKED_SOLUTION,
    grids,
    python,
)

PUZZLE, SOLUTION = WORKED.line(), WORKED_SOLUTION.line()


def test_one_line_each_in_order(cli):
    sources = [grid.line() for grid in (WORKED, UNSOLVABLE, CLASHING, SEVENTEEN)]
    done = cli("solve", *sources, "--solver", "backtracking", "--timeout", 0.5)
    assert (done.status, done.out.split()) == (1, [SOLUTION, "unsolvable", "invalid", "timeout"])
    assert "r1c1 and r1c2" in done.err


def test_a_terminal_gets_a_grid_for_one_puzzle_only(cli, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True, raising=False)
    assert cli("solve", stdin=f"{PUZZLE}\n".encode()).out == f"{WORKED_SOLUTION}\n"
    assert cli("solve", PUZZLE, PUZZLE).out.split() == [SOLUTION] * 2
    assert cli("solve", PUZZLE, "--format", "line").out.split() == [SOLUTION]


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ([], ["557", "0", "1000+"]),
        (["--max-solutions", 557], ["557", "0", "557+"]),
        (["--max-solutions", 1], ["1+", "0", "1+"]),
    ],
)
def test_count(cli, options, counts):
    done = cli("solve", SEVERAL.line(), UNSOLVABLE.line(), "." * 81, "--count", *options)
    assert (done.status, done.out.split()) == (0, counts)


@pytest.mark.parametrize(
    ("place", "missing", "last"),
    [(25, "", CpSatSolver), (45, "", FastCdclSolver), (45, "fast-cdcl", CpSatSolver)],
)
def test_a_long_search_moves_to_clause_learning(cli, monkeypatch, place, missing, last):
    monkeypatch.setattr(
        "solvers.lab.puzzles.portfolio.ready", lambda name: None if name == missing else ready(name)
    )
    monkeypatch.setattr("solvers.lab.puzzles.portfolio.LOADING", 0)
    grid = grids("sizes")[place]
    solution, asked, real = CpSatSolver().solve(grid).solution, [], last.search
    monkeypatch.setattr(last, "search", lambda *a: asked.append(a[1]) or real(*a))
    assert (cli("solve", grid.line()).out.split(), asked) == ([solution.line()], [grid])


@pytest.mark.parametrize("options", [[], ["--jobs", 2], ["--count"], ["--timeout", 5]], ids=str)
def test_a_large_file_gets_the_same_answers(cli, tmp_path, options, monkeypatch):
    path = tmp_path / "many.txt"
    lines = [grid.line() for grid in [*grids("hard"), UNSOLVABLE, CLASHING] * 13]
    path.write_text("\n".join([*lines, grids("sizes")[0].line(), *lines[:9]]))
    expected = cli("solve", path, "--solver", "propagation", *options)
    batches = []
    real = solve.Answerer._batch
    monkeypatch.setattr(solve.Answerer, "_batch", lambda *a: batches.append(a) or real(*a))
    done = cli("solve", path, *options)
    assert (done.status, done.out) == (expected.status, expected.out)
    assert (done.err.count("clash"), expected.err.endswith(done.err)) == (13, True)
    assert {type(batch[1]).__name__ for batch in batches} == {"Batch", "list"}


ODD_LINES = [
    "".join(label * 9 for label in "012345678"),
    *(grid.line() for grid in (UNSOLVABLE, CLASHING, WORKED_SOLUTION, grids("sizes")[0])),
    *(
        PUZZLE,
        PUZZLE.replace(".", "0"),
        PUZZLE[1:],
        f"{PUZZLE},{SOLUTION}",
        f"{PUZZLE} 7",
    ),
    *(
        str(WORKED),
        "1 2 3 4 5 6 7 8 9",
        "",
        "# note",
        "Solution",
        "[PencilMarks]",
        "[Puzzle]",
        "\0",
    ),
]


@pytest.mark.parametrize("seed", range(40))
def test_the_bulk_path_changes_no_answer_and_no_error(cli, tmp_path, monkeypatch, seed):
    random, plain = Random(seed), [PUZZLE, UNSOLVABLE.line(), CLASHING.line(), SEVENTEEN.line()]
    lines = []
    for _ in range(12):
        lines += random.choices(plain, k=random.randrange(9)) + random.choices(ODD_LINES, k=2)
    ending, encoding = random.choice(["\n", "\r\n"]), random.choice(["utf-8", "utf-16"])
    data = ending.join(lines).encode(encoding)
    options = random.choice([[], ["--skip-bad"], ["--skip-bad", "--count", "--max-solutions", 2]])

    def outcome(*more):
        done = cli("solve", *options, *more, stdin=data)
        return done.status, done.out, sorted(done.err.splitlines())

    expected = outcome("--solver", "propagation", "--limit", 10**6)  # a limit is kept line by line
    monkeypatch.setattr(solve, "SECONDS_A_PUZZLE", 0.2)
    monkeypatch.setattr("solvers.app.cli.solve.SMALLEST_BATCH", 2)
    monkeypatch.setattr("solvers.sudoku.formats.decoding.PIECE", random.choice([500, 1 << 18]))
    assert outcome() == expected


def test_one_puzzle_loads_no_heavy_library():
    code = f"""
import atexit, sys
atexit.register(lambda: print({{"numpy", "numba", "ortools", "rich"}} & set(sys.modules)))
from solvers.app.cli import main
main(["solve", {PUZZLE!r}])
"""
    assert python(code).stdout.split() == [SOLUTION, "set()"]


def test_the_time_limit_is_for_each_puzzle_of_a_batch(cli):
    options = ["--count", "--max-solutions", 10**15, "--timeout", 0.3, "--solver", "bitboard"]
    assert cli("solve", "." * 81, *[PUZZLE] * 9, *options).out.split() == ["timeout"] + ["1"] * 9


def test_an_unsupported_size_names_its_puzzle(cli):
    done = cli("solve", "sizes", "--solver", "bitboard")
    assert (done.status, done.err) == (2, "error: sizes:1: bitboard does not support 4x4 grids\n")


def test_an_inline_puzzle_may_look_like_a_file_name(cli):
    done = cli("solve", "." * 141 + ".ab")
    assert (done.status, done.out.strip()[-2:]) == (0, "AB")


def test_bad_line(cli):
    text = f"{PUZZLE}\n{SOLUTION}\n{PUZZLE[1:]}\n{PUZZLE}\n".encode()
    stopped, skipped = cli("solve", "-", stdin=text), cli("solve", "--skip-bad", stdin=text)
    assert (stopped.status, stopped.out.split()) == (2, [SOLUTION])
    assert (skipped.status, skipped.out.split()) == (0, [SOLUTION] * 2)
    for done in (stopped, skipped):
        assert "standard input, line 3: found 80 cells" in done.err
    assert cli("solve", "--skip-bad", stdin=b"hello").status == 2


def test_compare_reads_the_same_way(cli):
    text = f"puzzle,solution\n{PUZZLE[1:]},{SOLUTION}\n{PUZZLE},{SOLUTION}\n".encode()
    done = cli("compare", "-", "--skip-bad", "--solvers", "best-cell", "--json", stdin=text)
    assert [run["puzzle"] for run in json.loads(done.out)["runs"]] == ["stdin:2"]


@pytest.mark.timeout(60)
def test_streams_and_ends_quietly_on_a_closed_pipe():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "solve"], cwd=ROOT, text=True, bufsize=1, **pipes) as child:
        for _ in range(2):
            print(PUZZLE, file=child.stdin)
            assert child.stdout.readline().strip() == SOLUTION
        child.stdout.close()
        print(PUZZLE, file=child.stdin)
        assert (child.wait(), child.stderr.read()) == (0, "")
