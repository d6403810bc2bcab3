import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import CspSolver, Model, Monitor, get_solver, parse, read_puzzles
from solvers.csp import inference, orders
from solvers.csp.inference import alldiff
from solvers.csp.problem import CSP
from solvers.model.numbered import NumberedModel
from solvers.rules import AllDifferent
from tests.helpers import CASES, ROOT, WORKED, WORKED_SOLUTION, grids, small_searches

SEARCHES = json.loads((ROOT / "tests" / "csp" / "search_cases.json").read_text())
SEVENTEENS = ROOT.parent / "shared" / "puzzles" / "17-clue.txt"
COMBINATIONS = [
    dict(zip(("order", "values", "inference", "backjump"), words, strict=True))
    for words in product(*(option.words for option in list(CspSolver.OPTIONS.values())[:4]))
    if words[3] == "no" or words[2] in ("none", "forward")
]


@pytest.mark.parametrize("case", SEARCHES, ids=lambda case: case["name"])
def test_nodes_and_dead_ends(case):
    for switches, expected in case["counts"].items():
        stats = get_solver("csp:" + switches.replace(" ", ":")).solve(case["cells"]).stats
        assert [stats.nodes, stats.dead_ends] == expected, switches


@pytest.mark.parametrize("case", SEARCHES, ids=lambda case: case["name"])
@pytest.mark.parametrize(
    ("tuned", "switches"), [("backtracking", "first none"), ("best-cell", "mrv forward")]
)
def test_a_tuned_solver_has_the_dead_ends_of_its_idea(case, tuned, switches):
    assert get_solver(tuned).solve(case["cells"]).stats.dead_ends == case["counts"][switches][1]


@pytest.mark.skipif(not SEVENTEENS.exists(), reason="needs the public 17-clue list")
@pytest.mark.parametrize(("level", "finished"), [("arc", 0), ("singles", 511), ("alldiff", 844)])
def test_inference_alone_on_17_clues(level, finished):
    solver, puzzles = CspSolver(inference=level, guess=False), list(read_puzzles(SEVENTEENS))[::10]
    assert sum(solver.solve(puzzle.grid).status == "solved" for puzzle in puzzles) == finished


def test_inference_alone():
    ladder = ["none", "forward", "arc", "singles", "alldiff", "shaving"]
    results = [get_solver(f"csp:{level}:guess=no").solve(SEARCHES[3]["cells"]) for level in ladder]
    assert [result.status for result in results[:4]] == ["unknown"] * 4
    assert (results[-1].status, results[-1].stats.dead_ends) == ("solved", 0)
    assert "inference alone leaves" in results[0].message
    assert [result.stats.removals for result in results[:3]] == [0, 0, 15]


@settings(max_examples=12)
@given(small_searches(sizes=(4, 6)))
def test_every_combination_finds_the_same_solutions(grid):
    expected = sorted(solution.line() for solution in get_solver("exact-cover").solutions(grid))
    assert len(COMBINATIONS) == 64
    for options in COMBINATIONS:
        assert sorted(each.line() for each in CspSolver(**options).solutions(grid)) == expected


@settings(max_examples=400)
@given(st.lists(st.sets(st.integers(1, 6), min_size=1, max_size=4), min_size=2, max_size=6))
def test_alldiff_keeps_exactly_the_values_that_brute_force_supports(sets):
    solutions = [values for values in product(*sets) if len(set(values)) == len(values)]
    cells = range(len(sets))
    model = NumberedModel(cells, [tuple(sorted(each)) for each in sets], [AllDifferent(cells)])
    csp = CSP(model, Monitor())
    is_dead = not all(csp.domains.values()) or csp.dead_end(
        inference.alldiff, csp.unassigned.copy()
    )
    assert bool(is_dead) == (not solutions)
    if solutions:
        assert list(csp.domains.values()) == list(map(set, zip(*solutions, strict=True)))


@settings(max_examples=60)
@given(small_searches(), st.sampled_from(["none", "forward"]))
def test_backjumping_never_visits_more_nodes_in_a_fixed_order(grid, level):
    plain, jumping = (
        CspSolver(order="first", inference=level, backjump=jumps).solve(grid)
        for jumps in (False, True)
    )
    assert jumping.solution == plain.solution
    assert jumping.stats.nodes <= plain.stats.nodes


def test_backjumping_does_jump():
    assert get_solver("csp:first:none:backjump=yes").solve(WORKED).stats.nodes < 4706 * 0.8


def test_the_orders_pick_what_they_say():
    csp = CSP(parse("12.." + "...." * 3).numbered(), Monitor())
    assert orders.mrv(csp) == 2
    assert orders.degree(csp) == 4 - 2  # r1c3 and r2c1 tie with five blank peers each
    csp.assign(10, 1)  # one of r1c3's peers
    assert (orders.mrv(csp), orders.degree(csp)) == (2, 3)
    csp.failures[csp.constraints[3]] = 100  # row 4
    assert orders.dom_wdeg(csp) == 12


def test_lcv_tries_first_the_digit_that_fewest_peers_want():
    csp = CSP(WORKED.numbered(), Monitor())
    blank_peers = [peer for peer in WORKED.peers[0] if not WORKED.cells[peer]]
    wanted = [sum(digit in csp.domains[p] for p in blank_peers) for digit in orders.lcv(csp, 0)]
    assert wanted == sorted(wanted)
    assert orders.lcv(csp, 0) != sorted(orders.lcv(csp, 0)) == [1, 2, 4, 6, 9]


@pytest.mark.parametrize("level", ["none", "forward"])
def test_wdeg_learns_from_dead_ends(level):
    mrv, wdeg = (get_solver(f"csp:{order}:{level}") for order in ("mrv", "wdeg"))
    hard = CASES[1]["cells"]
    assert wdeg.solve(hard).stats.dead_ends != mrv.solve(hard).stats.dead_ends


def test_orders_of_ones_own():
    def last(csp):
        return csp.unassigned[-1]

    solver = CspSolver(order=last, values=lambda csp, x: sorted(csp.legal_values(x))[::-1])
    assert solver.name == "csp:order=last:values=<lambda>"
    assert solver.solve(WORKED).solution == WORKED_SOLUTION
    with pytest.raises(ValueError, match=r"one of csp\.unassigned, not 3"):
        CspSolver(order=lambda csp: 3).solve(WORKED)
    with pytest.raises(ValueError, match="in some order"):
        CspSolver(values=lambda csp, x: [1]).solve(grids("hard", 1)[0])


def test_the_trail_keeps_each_reason_as_data():
    csp = CSP(parse("1..." + "...." * 3).numbered(), Monitor())
    csp.assign(1, 2)
    inference.forward_checking(csp, [1])
    why, constraint, cells, values, *_ = next(each[2] for each in csp.trail if each[:2] == (2, 2))
    assert (why.name, constraint.name, cells, values) == ("TAKEN", "row 1", [1], [2])


def test_a_monitor_of_ones_own_still_hears_text():
    class Listener(Monitor):
        recording = True

        def remove(self, cell, digit, reason):
            heard.append(reason)

    heard = []
    next(iter(CspSolver(inference="forward").search(WORKED, Listener())))
    assert heard[0] == "r2c5 is 6"


@settings(max_examples=150)
@given(st.lists(st.sets(st.integers(0, 5), min_size=1, max_size=4), min_size=2, max_size=5))
def test_regin_prunes_what_trying_every_combination_does(domains):
    rows = [row for row in product(*domains) if len(set(row)) == len(row)]
    model = Model(dict(enumerate(domains)), [AllDifferent(range(len(domains)))]).numbered()
    csp = CSP(model, Monitor())
    has_failed = not all(csp.domains.values()) or csp.dead_end(alldiff, csp.unassigned.copy())
    assert bool(has_failed) == (not rows)
    assert not rows or list(csp.domains.values()) == list(map(set, zip(*rows, strict=True)))
