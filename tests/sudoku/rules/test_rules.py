import html
import json
import re
import shlex
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import (
    CpSatSolver,
    CspSolver,
    Grid,
    PropagationSolver,
    PuzzleError,
    Solver,
    compare,
    explain,
    get_solver,
    parse,
    read_puzzles,
    rules,
    textbook,
)
from solvers.lab.puzzles.generate import generate
from solvers.lab.puzzles.rate import rate
from solvers.lab.puzzles.sources import Reader, bundled_sets
from solvers.sudoku.rules.compiler import constraints_of
from solvers.sudoku.rules.kinds import KINDS
from solvers.sudoku.shapes import cell_name
from tests.helpers import INSTALLED, MODEL_SOLVERS, WORKED, WORKED_SOLUTION
from tests.lab.outside.submissions import program, solver

IN_TURN = [name for name in ("minizinc", "mip", "z3", "clingo") if name in INSTALLED]  # slow ones
TAKE_ALL = [
    *(name for name in MODEL_SOLVERS if name not in IN_TURN),
    *("csp:none", "csp:wdeg:forward:backjump=yes", "csp:first:none:backjump=yes"),
    *("csp:arc:lcv", "csp:shaving:implied=no", "sat:minimal", "cp-sat:boolean"),
]
TAKE_UNITS = ["backtracking", "best-cell", "propagation", "exact-cover"]
NAMES = [cell_name(cell, 4) for cell in range(16)]
CAGE = rules.Cage(("r1c1", "r1c2"), 3)
KILLER = Grid([0] * 16, rules=[CAGE])


@cache
def latin_squares():
    return [g.cells for g in PropagationSolver().solutions(Grid([0] * 16, rules=[rules.NoBoxes()]))]


def some(fewest, most, unique=True):
    return st.lists(st.sampled_from(NAMES), min_size=fewest, max_size=most, unique=unique)


DIGITS, PAIR, LINE = st.lists(st.integers(1, 4), max_size=3), some(2, 2), some(2, 6, unique=False)
SIDE = st.sampled_from(
    [(a, b) for a in NAMES for b in NAMES if NAMES.index(b) - NAMES.index(a) == 4]
)
DOT = st.builds(rules.Kropki, SIDE, st.sampled_from(["white", "black"]), st.sampled_from([None, 3]))
XV = st.builds(rules.XV, SIDE, st.just(5))
ROWS = [NAMES[n : n + 4] for n in range(0, 16, 4)]
ANY = {
    "diagonal": st.builds(rules.Diagonal, st.sampled_from(["both", "rising", "falling"])),
    "extra-region": st.builds(rules.ExtraRegion, some(2, 4)),
    "jigsaw": st.tuples(st.permutations(NAMES), st.integers(1, 2)).map(
        lambda drawn: rules.Jigsaw([drawn[0][4 * n : 4 * n + 4] for n in range(drawn[1])])
    ),
    "non-consecutive": st.builds(rules.NonConsecutive, st.booleans()),
    "kropki": DOT,
    "xv": XV,
    "negative-ratio": st.builds(rules.NegativeRatio, st.integers(2, 4)),
    "greater-than": st.builds(rules.GreaterThan, PAIR),
    "cage": st.builds(rules.Cage, some(2, 3), st.none() | st.integers(3, 8)),
    "sum": st.builds(rules.Sum, LINE, st.integers(4, 14))
    | st.builds(rules.Sum, PAIR, st.integers(0, 3), st.just([2, -1])),
    "little-killer": st.builds(rules.LittleKiller, st.just(NAMES[1:12:5]), st.integers(3, 12)),
    "arrow": st.builds(rules.Arrow, some(1, 2), some(1, 6, unique=False)),
    "sandwich": st.builds(
        rules.Sandwich, st.sampled_from([*ROWS, *zip(*ROWS, strict=True)]), st.integers(0, 5)
    ),
    "region-sum-line": st.builds(rules.RegionSumLine, LINE),
    "thermo": st.builds(rules.Thermo, some(2, 4)),
    "between": st.builds(rules.Between, some(3, 4, unique=False)),
    "whispers": st.builds(rules.Whispers, some(2, 4), st.sampled_from([None, 1, 3])),
    "renban": st.builds(rules.Renban, some(2, 4)),
    "palindrome": st.builds(rules.Palindrome, LINE),
    "odd-even": st.builds(rules.OddEven, some(1, 3), st.sampled_from(["odd", "even"])),
    "candidates": st.builds(rules.Candidates, some(1, 2), DIGITS),
    "clone": st.builds(rules.Clone, PAIR, PAIR),
    "quadruple": st.builds(rules.Quadruple, some(4, 4), DIGITS),
}
# What changes the meaning of a kind, or gives it room on so small a grid.
BESIDE = {
    "non-consecutive": st.lists(DOT, max_size=6),
    "negative-ratio": st.lists(DOT, max_size=2),
    "negative-xv": st.lists(XV, max_size=2),
    "cage": st.lists(ANY["cage"], max_size=2),
    "disjoint": st.lists(ANY["jigsaw"], max_size=1),
    "region-sum-line": st.lists(ANY["jigsaw"], max_size=1),
}


@pytest.mark.parametrize("kind", KINDS)
def test_solvers_find_exactly_the_grids_that_a_rules_own_check_accepts(kind):
    turns = cycle(IN_TURN)

    @settings(max_examples=4 if kind in ANY or kind in BESIDE else 2)
    @given(ANY.get(kind, st.just(None)), BESIDE.get(kind, st.just([])), st.integers(0, 575))
    def check(rule, beside, number):
        empty = Grid([0] * 16, rules=[rule or KINDS[kind](), *beside])
        accepted = [c for c in latin_squares() if not empty.with_cells(c).clash()]
        source = (accepted or latin_squares())[number % len(accepted or latin_squares())]
        kept = Random(number).sample(range(16), 2)
        grid = empty.with_cells([digit * (cell in kept) for cell, digit in enumerate(source)])
        expected = [c for c in accepted if all(c[cell] == source[cell] for cell in kept)]
        for name in [*TAKE_ALL, next(turns), *TAKE_UNITS * (not constraints_of(grid))]:
            found = [solution.cells for solution in get_solver(name).solutions(grid)]
            assert sorted(found) == sorted(expected), name
        assert sorted(s.cells for s in CspSolver().solutions(empty)) == sorted(accepted)
        moved = (empty.with_cells(cells).shuffled(Random(number)).cells for cells in accepted)
        assert sorted(moved) == sorted(accepted)
        assert parse(grid.json_line()) == grid == eval(repr(grid))

    check()


@pytest.mark.parametrize("size", [6, 9])
@pytest.mark.parametrize(
    "kind", ["windoku", "disjoint", "anti-king", "non-consecutive", "negative-xv"]
)
def test_whole_grid_rules_on_grids_with_room_for_them(kind, size):
    """The check objects to two digits exactly when a constraint does."""
    random, empty = Random(0), Grid([0] * size**2, rules=[KINDS[kind]()])
    neighbours, objections = empty.numbered().neighbours(), 0
    for _ in range(1500):
        a = random.randrange(size * size - size)
        b, cells = (
            random.choice([a + 1, a + size, random.randrange(a + 1, size * size)]),
            [0] * size**2,
        )
        cells[a] = random.randint(1, size)
        cells[b] = random.choice([cells[a], random.randint(1, size)])
        grid = empty.with_cells(cells)
        tables = [
            each
            for each in constraints_of(empty)
            if not each.all_differ and tuple(each.cells) == (a, b)
        ]
        objects = any((cells[a], cells[b]) not in table.rows for table in tables)
        objects |= cells[a] == cells[b] and b in neighbours[a]
        assert bool(grid.clash()) == objects
        objections += bool(empty.rules[0].broken(grid))
    assert objections


@pytest.mark.parametrize(
    ("name", "count"), [("diagonal", "48"), ("anti-knight", "24"), ("no-boxes", "576")]
)
def test_known_counts(cli, name, count):
    assert cli("solve", "." * 16, "--rules", name, "--count").out == count + "\n"


def test_givens_that_break_a_rule_are_invalid():
    result = get_solver("csp").solve(KILLER.with_cells([1, 3] + [0] * 14))
    assert result.status == "invalid"
    assert "the cage of 3 at r1c1 is broken by r1c1=1 and r1c2=3" in result.message
    assert compare(KILLER.with_cells([4] + [0] * 15), solvers="csp").runs[0].verdict == "invalid"


class Inherits(PropagationSolver):
    pass


class Ignores(Solver):
    takes_rules = "all"

    def search(self, grid, monitor):
        return reversed([list(s.cells) for s in PropagationSolver().solutions(Grid(grid.cells))])


def test_no_solver_ignores_a_rule_in_silence(tmp_path):
    (tmp_path / "mine.py").write_text(solver("return fill(b)"))
    added = [
        Inherits,
        textbook.backTrack,
        tmp_path / "mine.py",
        program(tmp_path, "print(answer(input()))"),
    ]
    diagonal = Grid(WORKED.cells, rules=[rules.Diagonal()])
    comparison = compare([diagonal, KILLER], solvers=["bitboard", *added, "propagation"])
    for run in comparison.runs:
        kind = "diagonal" if run.puzzle == "inline:1" else "cage"
        if (run.solver, kind) != ("propagation", "diagonal"):
            assert (run.verdict, run.message) == (
                "unsupported",
                f"does not support the {kind} rule",
            )
    assert "Rules that bitboard does not take: cage, diagonal." in str(comparison)
    for name in set(INSTALLED) - {*MODEL_SOLVERS, "min-conflicts"}:
        with pytest.raises(PuzzleError, match="does not support the cage rule"):
            get_solver(name).solve(KILLER)
    with pytest.raises(PuzzleError, match="does not keep its rules"):
        parse(str(KILLER))


def test_a_solver_that_ignores_a_cage_is_caught():
    comparison = compare(KILLER, solvers=Ignores)
    assert comparison.runs[0].verdict == "wrong"
    assert "the cage of 3 at r1c1 is broken by r1c1=4 and r1c2=3" in str(comparison)
    assert "+ rule: cage, cells r1c1 r1c2, total 3" in str(comparison)


def test_added_rules_reach_a_large_plain_file(cli, tmp_path):
    (tmp_path / "many.txt").write_text(f"{WORKED.line()}\n" * 1300)
    assert set(cli("solve", tmp_path / "many.txt", "--rules", "diagonal").out.split()) <= {
        "invalid",
        "unsolvable",
    }
    assert "choose from" in cli("solve", "easy", "--rules", "cage").err


def test_cages_imply_sums_unless_that_is_switched_off():
    killers = [puzzle.problem for puzzle in Reader().read("rules")][-4:]
    on, off = (
        sum(
            get_solver(f"csp:singles:implied={word}").solve(grid, timeout=3).stats.dead_ends
            for grid in killers
        )
        for word in ("yes", "no")
    )
    assert on < off


@pytest.mark.usefixtures("with_plots")
def test_families_are_ranked_apart_and_shuffled_as_far_as_they_allow(tmp_path):
    knight = Grid([1] + [0] * 15, rules=[rules.AntiKnight()])
    lopsided = Grid([0] * 16, rules=[CAGE, rules.Thermo(("r2c3", "r3c3"))])
    comparison = compare(
        [WORKED, knight, lopsided], solvers="bitboard,csp", shuffle=4, out=tmp_path
    )
    text = str(comparison)
    assert comparison.agree
    assert re.findall(r"(?m)^(.*, 1 puzzle), the fastest", text) == [
        "4x4 anti-knight, 1 puzzle",
        "4x4 mixed, 1 puzzle",
        "9x9, 1 puzzle",
    ]
    assert re.search(r"-\nbitboard .* 1/1", text)
    assert "Not shuffled: 1 puzzle whose rules keep no symmetry." in text
    assert len({run.grid for run in comparison.runs if run.puzzle == "inline:2"}) > 1
    assert (knight.can_be_shuffled(), lopsided.can_be_shuffled()) == (True, False)
    assert (tmp_path / "cactus-4x4-mixed.svg").exists()


@dataclass(frozen=True)
class Corner(rules.Rule):
    kind = "corner"
    digit: int

    def broken(self, grid):
        return [] if grid.cells[0] == self.digit else [0]

    def constraints(self, grid):
        yield rules.Table([0], [(self.digit,)])


@pytest.mark.parametrize(
    "make", [Corner, lambda n: rules.Candidates(["r1c1"], [n])], ids=["own", "ours"]
)
def test_rules_are_stored_and_a_changed_one_is_not_resumed(cli, tmp_path, monkeypatch, make):
    monkeypatch.setattr("solvers.lab.views.files.plots_of", lambda *_: [])

    def run(digit):
        return compare(
            Grid([0] * 16, rules=[make(digit)]), solvers="csp,sat", out=tmp_path, timeout=20
        ).runs

    first = run(3)
    assert {(each.verdict, each.solutions[0][0]) for each in first} == {("solved", "3")}
    log = tmp_path / "runs.jsonl"
    log.write_text(log.read_text().splitlines(keepends=True)[0])
    assert [each.solutions for each in run(3)] == [each.solutions for each in first]
    assert json.loads(cli("report", tmp_path, "--json").out)["solvers"][0]["rules"] == make(3).kind
    with pytest.raises(ValueError, match="the rules of puzzle inline:1 have changed"):
        run(2)


@pytest.mark.parametrize(
    ("size", "names"),
    [(5, "jigsaw"), (7, "jigsaw"), (6, "killer"), (6, "diagonal"), (6, "anti-knight")],
)
def test_generated_puzzles_are_unique(cli, size, names):
    done = cli("generate", 2, "--size", size, "--rules", names, "--seed", 3)
    assert cli(*done.out.splitlines()[0].split()[2:]).out == done.out
    for grid in map(parse, done.out.splitlines()[2:]):
        assert (grid.size, bool(grid.rules), CpSatSolver().count(grid)) == (size, True, 1)
    runs = json.loads(
        cli("compare", "-", "--solvers", "csp", "--json", stdin=done.out.encode()).out
    )["runs"]
    assert [run["verdict"] for run in runs] == ["solved"] * 2


def test_the_bundled_set():
    puzzles = list(read_puzzles(bundled_sets()["rules"]))
    assert len(puzzles) == 40
    for puzzle in puzzles:
        assert (rate(puzzle.grid), get_solver("sat").count(puzzle.grid)) == (puzzle.level, 1)
    assert [p.grid for p in puzzles[10:12]] == list(
        islice(generate(size=9, level="easy", seed=1, rules="jigsaw"), 2)
    )


@pytest.mark.parametrize("name", ["csp:none", "csp:forward", "csp:arc", "python-constraint"])
def test_every_dead_end_under_rules_has_a_reason(name):
    grid = next(generate(size=6, level="medium", seed=1, rules="killer"))
    text = str(explain(grid, solvers=name, max_steps=3000, timeout=2))
    assert "Dead end: " in text or name == "csp:arc"
    assert "does not give" not in text


def test_every_kind_that_has_a_picture_is_drawn(visit, tmp_path):
    drawn = [
        rule for rule in EVERY_KIND if rule.named_cells() or rule.kind in ("diagonal", "windoku")
    ]
    pictures = {
        Grid([0] * 81, rules=[rule])._repr_html_().partition("<svg")[2].partition("</svg")[0]
        for rule in drawn
    }
    assert {rule.kind for rule in EVERY_KIND} == set(KINDS)
    assert (len(pictures), "" in pictures) == (len(drawn), False)
    explain(Grid(WORKED_SOLUTION.cells, rules=drawn), max_steps=5).save(tmp_path / "replay.html")
    page = visit(tmp_path / "replay.html", 360)
    assert (
        page.locator("svg.marks").first.bounding_box()
        == page.locator(".board").first.bounding_box()
    )


def cells(text):
    return [f"r{pair[0]}c{pair[1]}" for pair in text.split()]


EVERY_KIND = [
    *(KINDS[kind]() for kind in KINDS if kind not in ANY),
    *(rules.Diagonal(), rules.NonConsecutive(), rules.NegativeRatio()),
    rules.ExtraRegion(cells("22 23 24 34 44 45 46 56 66")),
    rules.Jigsaw([cells("11 12 13 14 21 22 23 31 32"), cells("15 16 24 25 26 33 34 35 36")]),
    rules.Kropki(cells("11 12"), "black"),
    rules.XV(cells("21 31"), 10),
    rules.GreaterThan(cells("41 42")),
    rules.Cage(cells("51 52 62 63"), 17),
    rules.Sum(cells("81 82 93"), 9),
    rules.LittleKiller(cells("13 22 31"), 12),
    rules.Arrow(cells("15 16"), cells("27 38 39")),
    rules.Sandwich([f"r5c{n}" for n in range(1, 10)], 14),
    rules.RegionSumLine(cells("33 34 45")),
    rules.Thermo(cells("55 56 67 68")),
    rules.Between(cells("74 75 76 86")),
    rules.Whispers(cells("94 95 96")),
    rules.Renban(cells("77 78 79")),
    rules.Palindrome(cells("87 98 89")),
    rules.OddEven(cells("48 49"), "odd"),
    rules.Candidates(cells("19"), [1, 5, 9]),
    rules.Clone(cells("71 72"), cells("17 18")),
    rules.Quadruple(cells("43 44 53 54"), [1, 2, 7]),
]


def test_the_command_in_a_report_keeps_the_rules(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    compare(KILLER, solvers="csp:arc,cp-sat", out="out")
    command = re.search(
        r"<pre>sudoku-solvers (.*)</pre>", (tmp_path / "out/report.html").read_text()
    )
    monkeypatch.chdir("out")
    assert cli(*shlex.split(html.unescape(command[1]))).status == 0
    assert '"caption":"cage"' in (tmp_path / "out/replay.html").read_text()


@pytest.mark.parametrize(("size", "least"), [(5, 3), (6, 3), (9, 5)])
def test_whispers_differ_by_half_the_size_rounded_up(size, least):
    empty = Grid([0] * size**2, rules=[rules.NoBoxes(), rules.Whispers(["r1c1", "r1c2"])])
    for second, is_allowed in ((least, False), (least + 1, True)):
        grid = empty.with_cells([1, second] + [0] * (size**2 - 2))
        assert ((1, second) in constraints_of(grid)[0].rows, not grid.clashes()) == (
            is_allowed,
        ) * 2


def test_a_rule_that_bans_nothing_adds_no_constraint():
    grid = Grid([0] * 625, rules=[rules.NegativeRatio(n) for n in range(26, 126)])
    assert constraints_of(grid) == ()
