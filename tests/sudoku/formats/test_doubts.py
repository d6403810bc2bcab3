"""A file that leaves its puzzle in doubt gets no answer that may be wrong."""

import json
from itertools import product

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
    grids = [puzzle.problem for puzzle in Reader().read(tmp_path / "study.txt")]
    assert grids == list(generate(300, size=6, clues=10, seed=1))


def test_an_empty_row_is_not_dropped_where_it_may_be_a_row():
    with pytest.raises(PuzzleError, match="5 rows"):
        parse("1,,,\n,,,\n,,2,\n,3,,\n0,0,0,0\n")
    assert parse("1,,,\n,,2,\n,,,\n,3,,\n,,,4\n").line() == "1.....2..3.....4"  # between bands


FACTS = [
    "clue({},{},{}).",
    "clue[{}, {}, {}].",
    "clue{{{},{},{}}}.",
    "(clue {} {} {}) .",
    "({},{},{}),",
]
FACTS += ["({} {} {})", "x({},{},{})", "c({},{},{}).", "(({},{}),{}),", "at({},{}) {} ."]
FACTS += ["clue('{}','{}','{}').", "<{},{},{}>,", "[{},{},{}],", "clue(1,1,{},{},{})."]


@pytest.mark.parametrize("form", FACTS)
@pytest.mark.parametrize("first", [0, 1])
def test_coordinates_are_never_a_grid(form, first):
    for across, down in product((1, 2, 3, 4, 12, 27), (1, 4, 6, 8, 9, 12, 15, 16)):
        facts = [form.format(n // 4 % 4 + first, n % 4 + first, n % 3 + first) for n in range(432)]
        text = "\n".join(" ".join(facts[n * across :][:across]) for n in range(down))
        with pytest.raises(PuzzleError) as error:
            parse(text)
        assert "more than one puzzle" not in str(error.value), text


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("form", FACTS[:5])
def test_a_few_facts_are_called_coordinates(cli, form, count):
    clues = [(1, 3, 2), (2, 4, 1), (3, 1, 4), (4, 2, 3)][:count]
    done = cli("solve", stdin="\n".join(form.format(*clue) for clue in clues).encode())
    assert (done.status, done.out) == (2, "")
    assert "line 1: these look like coordinates" in done.err


def test_numbers_in_a_title_or_a_remark_are_no_coordinates():
    rows = ["1 0 0 0", "0 0 2 0 # hint (2,3,2)", "0 3 0 0", "0 0 0 4"]
    assert parse("\n".join(["Puzzle 7 (2, 2) 1", *rows])).line() == "1.....2..3.....4"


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


STORED = {case: text for case, (text, _) in IN_DOUBT.items()} | {
    "with a rule": setters(TWO, ruleset='Grüße: "odd"\n[r1c1]', odd=[{"cell": "R1C2"}]),
    "a number": setters(TWO, ruleset="159"),
    "other JSON": json.dumps({"puzzle": ONE, "rules": WORDS, "solution": SOLUTIONS[1]}),
}


@pytest.mark.parametrize("case", STORED)
def test_a_stored_puzzle_is_still_in_doubt(cli, tmp_path, case):
    grid = parse(STORED[case])
    (tmp_path / "lines").write_text(f"{grid.json_line()}\n" * 2)
    (tmp_path / "list").write_text(json.dumps([json.loads(grid.json_line())], indent=1))
    copies = [parse(grid.json_line()), eval(repr(grid))]
    for copy in copies + [puzzle.problem for puzzle in Reader().read(tmp_path)]:
        assert (copy, copy.words) == (grid, grid.words)
        assert get_solver("csp").solve(copy).status == "unknown"
    for layout in ("line", "grid"):
        assert cli("solve", tmp_path, grid.json_line(), "--format", layout).out == "unknown\n" * 4
    assert parse(grid.json_line(), ignore_words=True).words is None


def test_a_solution_with_blanks_decides_nothing_before_or_after_storing():
    grid = parse(json.dumps({"puzzle": ONE, "rules": WORDS, "solution": ONE}))
    assert parse(grid.json_line()).words == grid.words == (WORDS, "", None)


def test_a_line_with_no_words_is_stored_as_ever():
    line = f'{{"cells":"{TWO}","rules":[]}}'
    assert (parse(line).json_line(), parse(line).words) == (line, None)


def test_words_survive_added_rules_and_a_batch(cli, tmp_path):
    assert cli("solve", setters("." * 16, ruleset=WORDS), "--rules", "diagonal").out == "unknown\n"
    line = json.dumps({"puzzle": "1" + "." * 80, "rules": WORDS})
    (tmp_path / "many.jsonl").write_text(f"{line}\n" * 20)
    assert cli("solve", tmp_path / "many.jsonl", "--solver", "bitboard").out == "unknown\n" * 20
