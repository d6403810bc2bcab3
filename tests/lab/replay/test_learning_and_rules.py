"""Replays of clause learning, the tree, and replays with extra rules."""

import re
from functools import cache
from itertools import pairwise

import pytest

from solvers import Grid, compare, explain, get_solver, parse
from solvers.lab.replay.narration import PLACED, Kind
from solvers.lab.replay.recording import record
from solvers.lab.views.replay import sentence
from solvers.rules import Cage, LittleKiller
from solvers.sudoku.grid import family_of, geometry_of
from tests.helpers import CASES, CLASHING, WORKED, WORKED_SOLUTION, grids

INKALA = parse(CASES[1]["cells"])
KILLER, JIGSAW = (
    [grid for grid in grids("rules") if family_of(grid) == family][-1]
    for family in ("killer", "jigsaw")
)


@cache
def steps_of(name, grid):
    return record(get_solver(name), grid, max_steps=4000, timeout=1).steps


@pytest.fixture
def replay(visit, tmp_path):
    def replay(grid, solvers, width=1280, **options):
        explain(grid, solvers=solvers, **options).save(tmp_path / "replay.html")
        return visit(tmp_path / "replay.html", width)

    return replay


@pytest.mark.parametrize("name", ["cdcl", "cdcl:luby", "cdcl:learn=no", "cdcl:minimal"])
@pytest.mark.parametrize("grid", [INKALA, KILLER], ids=["classic", "killer"])
def test_every_sentence_of_cdcl_is_true(name, grid):
    """On a board of this test's own, which knows only what the steps have shown."""
    recording = record(get_solver(name), grid, max_steps=10**6, timeout=None)
    plain = {(c, d) for c in range(81) for d in range(1, 10) if not grid.cells[c]}
    neighbours = grid.numbered().neighbours()
    left = {(c, d) for c, d in plain if d not in {grid.cells[peer] for peer in neighbours[c]}}
    true, saved, clauses = set(), [], {}
    units = dict(zip(geometry_of(grid).unit_names, grid.units, strict=True))

    def is_open(cell, digit):
        return (cell, digit) in left and all(d == digit for c, d in true if c == cell)

    def facts(text):
        found = re.findall(r"(r\dc\d) is (not )?(\d)", text)
        return [(*grid.locate([cell]), int(digit), not no) for cell, no, digit in found]

    def may_hold(clause):
        return [(c, d) for c, d, yes in clause if (is_open(c, d) if yes else (c, d) not in true)]

    for number, step in enumerate(recording.steps, 1):
        words, moved = step.words, list(step.struck) or [(step.cell, step.digit)]
        if step.source:
            assert (
                sentence(step)[0].endswith("learnt at step ") and sentence(step)[1] == step.source
            )
            assert set(may_hold(clauses[step.source])) <= set(moved)
        elif found := re.search(r"(\d) (fits nowhere else|has no place left) in (\w+ \d)$", words):
            assert {c for c in units[found[3]] if is_open(c, int(found[1]))} <= {step.cell}
        elif found := re.search(r"(r\dc\d) has no candidate|only candidate", words):
            (cell,) = grid.locate([found[1]]) if found[1] else [step.cell]
            assert {d for d in range(1, 10) if (cell, d) in left} <= {step.digit}
        elif step.kind is Kind.STRIKE and (cause := facts(words.partition(":")[2])):
            assert all(cause[0][:2] in true and cause[0][0] in neighbours[c] for c, _ in moved)
        elif found := re.search(r"(r\dc\d) and (r\dc\d) both hold (\d)", words):
            assert {(cell, int(found[3])) for cell in grid.locate(found.groups()[:2])} <= true
        if step.kind in (Kind.JUMP, Kind.RESTART):
            assert step.cell == 0 or words.endswith(f"choice {step.cell} of {len(saved)}")
            clauses[number] = facts(words)
            assert not may_hold(clauses[number])
            (true, left), saved[step.cell :] = saved[step.cell], []
        elif step.kind is Kind.STRIKE:
            left = left - set(moved)
        elif step.kind is not Kind.DEAD_END:
            saved += [(true, left)] * (step.kind in PLACED)
            true = true | set(moved)
    assert true == {(c, recording.result.solution.cells[c]) for c, _ in plain}
    assert recording.result.stats == get_solver(name).solve(grid).stats


def test_the_tree(replay):
    page = replay(INKALA, "cdcl:luby,csp:singles:random:luby,backtracking", 360, max_steps=20_000)
    assert page.locator(".tree .node").count() == 3
    page.keyboard.press("End")
    assert page.locator(".solution[aria-current]").count() == 2
    assert page.locator(".restart").count()
    assert page.locator(".folded").count() > 3
    assert page.locator(".node").count() < 400
    node = page.locator(".tree").first.locator(".choice").first
    step, (cell, digit) = (
        node.get_attribute("data-step"),
        node.locator("text").first.text_content().split("="),
    )
    node.click()
    assert page.input_value("#scrubber") == step
    assert re.fullmatch(rf"{cell} .*: try {digit}\.", page.inner_text(".reason"))
    page.keyboard.press("ArrowDown")
    assert int(page.input_value("#scrubber")) > int(step)
    page.keyboard.press("ArrowUp")
    assert page.input_value("#scrubber") == step


def test_a_choice_is_told_by_the_solvers_own_candidates():
    steps = steps_of("csp:mrv:none", KILLER)
    assert re.search(r"only (\d) \(the cage of \1 at r\dc\d rules out .*: write \1", steps[0].words)
    for step, after in pairwise(steps):
        assert (step.kind is Kind.FORCED) == (step.kind in PLACED and ", only " in step.words)
        assert after.kind is not Kind.DEAD_END or "has no candidate" in after.words


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        *((name, KILLER) for name in ("csp:forward", "csp:singles", "python-constraint", "cdcl")),
        *((name, JIGSAW) for name in ("propagation", "exact-cover", "csp:singles")),
        ("python-constraint", INKALA),
    ],
)
def test_what_a_sentence_names_is_shaded(name, grid):
    places = dict(zip(geometry_of(grid).unit_names, grid.units, strict=True))
    places |= {str(rule): grid.locate(rule.cells) for rule in grid.rules if rule.kind == "cage"}
    steps, named = steps_of(name, grid), 0
    for step in steps:
        assert "does not give" not in step.words
        for place in filter(step.words.__contains__, places):
            assert set(places[place]) <= {*step.shaded, *step.behind}, step.words
            named += 1
    assert named or grid == INKALA
    assert not any(step.kind is Kind.SKIP for step in steps)


def test_a_cage_and_the_source_of_an_implied_sum_are_named():
    text = str(
        explain(
            Grid([0] * 81, rules=[Cage(["r1c3", "r1c4", "r2c4"], None)]),
            solvers="csp:first:forward",
        )
    )
    assert "r2c4: r1c3 is 3, and the cage at r1c3 allows no repeat" in text
    text = str(explain(KILLER, solvers="csp:arc"))
    assert re.search(r"implied sum [^(]* \(from rows \d to \d and the cages at r\dc\d", text)


def test_clashing_givens_are_marked(replay):
    assert replay(CLASHING, "csp").locator(".clash").count() == 2


def overlaps(page, ours, theirs):
    code = """([ours, theirs]) => {
      const boxes = (selector) => [...document.querySelectorAll(selector)].map((node) => {
        const range = document.createRange();
        range.selectNodeContents(node);
        return range.getBoundingClientRect();
      });
      return boxes(ours).filter((a) => boxes(theirs).some((b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5)).length;
    }"""
    return page.evaluate(code, [ours, theirs])


def test_candidates_keep_their_size_and_their_room(replay):
    def height(page):
        return page.evaluate(
            "parseFloat(getComputedStyle(document.querySelector('small')).fontSize)"
        )

    page = replay(KILLER, "csp")
    assert overlaps(page, ".cell small", ".rules text") == 0
    assert page.evaluate("getComputedStyle(document.querySelector('small')).scale") == "none"
    assert height(page) == height(replay(WORKED, "csp")) > 10
    arrow = LittleKiller(["r1c3", "r2c2", "r3c1"], 15)
    assert overlaps(replay(Grid([0] * 81, rules=[arrow]), "csp"), ".columns i", ".rules text") == 0


def test_every_strike_shows_on_a_large_grid(replay):
    grid = Grid([0] * 256)
    number, step = next((n, s) for n, s in enumerate(steps_of("csp:arc", grid), 1) if s.struck)
    page = replay(grid, "csp:arc", max_steps=10)
    page.locator("#scrubber").fill(str(number))
    assert page.locator(".board s").count() == len(step.struck) == 39


def test_the_ends_of_a_replay(replay):
    page = replay(CASES[9]["cells"], "csp:shaving")
    page.keyboard.press("End")
    assert "0 dead ends" in page.inner_text(".counters")
    assert page.inner_text(".reason").startswith("Contradiction: ")
    page = replay(WORKED, "backtracking,propagation", max_steps=200)
    page.locator("#scrubber").fill("200")
    assert "Solved" not in page.inner_text(".reason")
    page.keyboard.press("End")
    assert "Solved" in page.inner_text(".reason")
    assert "".join(page.inner_text(".board").split()) == WORKED_SOLUTION.line()
    assert page.inner_text(".counters").startswith("Up to the cut: ")
    assert page.locator(".board").last.locator(".latest").count() == 1
    page.goto("data:text/html,elsewhere")
    page.go_back()
    page.wait_for_timeout(100)
    assert page.inner_text("#position").startswith(f"step {page.input_value('#scrubber')} of")
    page.set_viewport_size({"width": 740, "height": 340})
    board, controls = (page.locator(part).first.bounding_box() for part in (".board", "#controls"))
    assert controls["height"] <= board["y"] < board["y"] + board["height"] <= 340


def test_giving_up_is_not_slowness():
    puzzles = [*grids("easy", 12), *grids("hard", 4)]
    comparison = compare(puzzles, solvers="csp:arc:guess=no,csp:arc", timeout=100)
    assert comparison.ratio("csp:arc", "csp:arc:guess=no").puzzles == 12
    assert re.search(r"Share solved(.*\n)+csp:arc:guess=no +75% +4 ", str(comparison))
