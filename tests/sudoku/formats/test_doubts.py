"""A file that leaves its puzzle in doubt gets no answer that may be wrong."""

import json

import pytest

from solvers import GaveUp, Grid, PuzzleError, diagnose, export, generate, get_solver, hint, parse
from solvers.lab.puzzles.sources import Reader

FOR_3X2 = ["..4..66......3.1...4.....15......25.", "........3..256.......14.31......5.6."]


def drawn(grid, between=" "):
    return "\n".join(between.join(map(str, row)) for row in grid.rows())


@pytest.mark.parametrize(
    ("header", "box"), [("3 2", (3, 2)), ("4 3", (4, 3)), ("3,2", (3, 2)), ("6 3 2", (3, 2))]
)
def test_a_header_gives_the_boxes(header, box):
    size = box[0] * box[1]
    grid = Grid([1] + [0] * (size * size - 1), box=box)
    assert parse(f"{header}\n{drawn(grid)}") == grid
    assert parse(f"{header}\n{drawn(grid)}", box=box[::-1]).box == box[::-1]
    assert parse(f"{size} {size}\n{drawn(grid)}").box == box[::-1]


@pytest.mark.parametrize("line", FOR_3X2)
def test_a_puzzle_that_is_proper_only_in_other_boxes_is_refused(cli, tmp_path, line):
    (tmp_path / "bare.txt").write_text(line)
    (tmp_path / "headed.txt").write_text("2 3\n" + drawn(parse(line, box=(3, 2))))
    for source in (line, tmp_path / "bare.txt", tmp_path / "headed.txt"):
        done = cli("solve", source)
        assert (done.status, done.out) == (2, "")
        assert "--box 3x2" in done.err
        assert "--box 2x3" in done.err
        assert cli("solve", source, "--box", "3x2", "--count").out == "1\n"
        assert cli("solve", source, "--box", "2x3", "--count").out != "1\n"
    with pytest.raises(PuzzleError, match="--box 3x2"):
        get_solver("csp").solve(line)


def test_generated_puzzles_state_their_boxes(cli, tmp_path):
    made = cli("generate", 300, "--size", 6, "--clues", 10, "--seed", 1).out
    (tmp_path / "study.txt").write_text(made)
    grids = [puzzle.grid for puzzle in Reader().read(tmp_path / "study.txt")]
    assert grids == list(generate(300, size=6, clues=10, seed=1))


def test_an_empty_row_is_not_dropped_where_it_may_be_a_row():
    with pytest.raises(PuzzleError, match="5 rows"):
        parse("1,,,\n,,,\n,,2,\n,3,,\n0,0,0,0\n")
    assert parse("1,,,\n,,2,\n,,,\n,3,,\n,,,4\n").line() == "1.....2..3.....4"  # between bands


TWO = ".....1..1.43.31."
SOLUTIONS = [each.line() for each in get_solver("csp").solutions(TWO)]
ONE = SOLUTIONS[0][0] + TWO[1:]
WORDS = "r1c1 is odd"


def setters(givens, **more):
    cells = [{"value": int(d), "given": True} if d != "." else {} for d in givens]
    return json.dumps({"size": 4, "grid": [cells[n : n + 4] for n in range(0, 16, 4)], **more})


IN_DOUBT = {
    "several": (setters(TWO, ruleset=WORDS), WORDS),
    "none": (setters("2.11" + TWO[4:], ruleset=WORDS), WORDS),
    "drawn": (setters(TWO, line=[{"lines": [["R1C1", "R1C2"]]}]), "a drawn line"),
    "carried": (setters(ONE, ruleset=WORDS, solution=list(map(int, SOLUTIONS[1]))), WORDS),
}
COMMANDS = ["solve", "solve --count", "solve --solver csp", "diagnose", "explain", "export --to lp"]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("case", IN_DOUBT)
def test_words_that_may_hold_a_rule_give_no_answer(cli, command, case):
    text, words = IN_DOUBT[case]
    done = cli(*command.split(), text)
    assert (done.status, words in done.err, "unknown" in done.out + done.err) == (1, True, True)
    assert not any(line in done.out for line in SOLUTIONS)
    assert "--ignore-words" in done.out + done.err
    assert "unknown" not in cli(*command.split(), text, "--ignore-words").out


@pytest.mark.parametrize("command", [*COMMANDS, "compare --solvers csp"])
def test_the_one_solution_is_given_with_the_words(cli, command):
    done = cli(*command.split(), setters(ONE, ruleset=WORDS))
    assert (done.status, WORDS in done.err) == (0, True)


def test_words_in_python():
    text = IN_DOUBT["several"][0]
    for puzzle in (text, parse(text)):
        result = get_solver("cp-sat").solve(puzzle)
        assert (result.status, result.solution, WORDS in result.message) == ("unknown", None, True)
        assert (diagnose(puzzle).status, WORDS in str(diagnose(puzzle))) == ("unknown", True)
        for ask in (hint, lambda grid: export(grid, "lp")):
            with pytest.raises(GaveUp, match=WORDS):
                ask(puzzle)
    assert get_solver("csp").solve(parse(text, ignore_words=True)).status == "solved"
    assert diagnose(text, ignore_words=True).status == "several"
    assert WORDS in export(setters(ONE, ruleset=WORDS), "minizinc")


def test_words_survive_added_rules_and_a_batch(cli, tmp_path):
    assert cli("solve", setters("." * 16, ruleset=WORDS), "--rules", "diagonal").out == "unknown\n"
    line = json.dumps({"puzzle": "1" + "." * 80, "rules": WORDS})
    (tmp_path / "many.jsonl").write_text(f"{line}\n" * 20)
    assert cli("solve", tmp_path / "many.jsonl", "--solver", "bitboard").out == "unknown\n" * 20
