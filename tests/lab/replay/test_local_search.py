"""Replays of min-conflicts, held against a plain recount."""

import re
from itertools import combinations

import pytest

from solvers import Model, explain, get_solver, problems
from solvers.lab.replay.recording import record
from solvers.rules import AllDifferent, AtMost, Linear
from tests.lab.replay.test_learning_and_rules import INKALA, KILLER

SUMS = Model(
    {"<i>a": range(30), "b": range(5), "c": range(5), "d": [2]},
    [Linear(["<i>a", "b", "c"], 25), AtMost("bcd", 3), AllDifferent("bcd"), Linear("bc", 7)],
)
PROBLEMS = {
    "grid": INKALA,
    "killer": KILLER,
    "map": problems.usa(),
    "queens": problems.queens(8),
    "sums": SUMS,
}
BRIEF = "min-conflicts:max_steps=80"


def conflicts_in(model, values, x=None):
    """The variables of each conflict, or of each that x is in, by the definitions alone."""
    pairs, others = set(), []
    for each in (each for each in model.constraints if x is None or x in each.cells):
        if each.all_differ:
            pairs |= {
                (y, z) for y, z in combinations(sorted(each.cells), 2) if values[y] == values[z]
            }
        elif not each.is_met_by(tuple(values[y] for y in each.cells)):
            others.append(tuple(each.cells))
    return [cells for cells in [*pairs, *others] if x is None or x in cells]


def counts_for(model, values, x):
    boards = ([*values[:x], value, *values[x + 1 :]] for value in model.domains[x])
    return [len(conflicts_in(model, board, x)) for board in boards]


def assignments(walk):
    found = [walk.start]
    for x, value, *_ in walk.repairs:
        found.append([*found[-1][:x], value, *found[-1][x + 1 :]])
    return found


def recorded(problem, solver=BRIEF, max_steps=1000):
    return record(get_solver(solver), problem, max_steps=max_steps, timeout=None)


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_every_step_agrees_with_a_recount(problem):
    recording, model = recorded(problem), problem.numbered()
    walk, unwatched = recording.walk, get_solver(BRIEF).solve(problem)
    boards, present = assignments(walk), set(walk.at_start)
    assert len(walk.repairs) == unwatched.stats.nodes > 10 and not recording.cut
    assert (recording.result.stats, recording.result.message) == (
        unwatched.stats,
        unwatched.message,
    )
    assert recording.values in (None, boards[-1])
    for before, after, repair in zip(boards, boards[1:], walk.repairs, strict=False):
        present ^= set(repair.toggled)
        assert sorted(walk.conflicts[n][1] for n in present) == sorted(conflicts_in(model, after))
        counts = [count for count, length in repair.counts for _ in range(length)]
        assert counts == counts_for(model, before, repair.cell)
        is_best = counts[model.domains[repair.cell].index(repair.value)] == min(counts)
        assert is_best or repair.words.endswith("at random")
        assert ("keeps" in repair.words) == (before == after)
    assert sum(each.words.endswith("at random") for each in walk.repairs) < len(walk.repairs) / 3


@pytest.mark.parametrize("problem", [INKALA, PROBLEMS["queens"]], ids=["grid", "queens"])
def test_the_text_can_be_recounted_from_itself(problem):
    text, model = str(explain(problem, solvers=BRIEF)), problem.numbered()
    steps = re.findall(r"\d  (\S+) (.*)\. Total (\d+)(?:\n {8}(.*))?", text)
    assert len(steps) == len(recorded(problem).walk.repairs) + 1
    for name, words, total, line in steps:
        if line:  # a step that moves nothing leaves the last line standing
            shown = re.findall(r"(\w)(\*?)", re.sub(r"\w+=", "", line))
        spelt = [{model.value_name(x, v): v for v in each} for x, each in enumerate(model.domains)]
        values = [spelt[x][symbol] for x, (symbol, _) in enumerate(shown)]
        conflicts = conflicts_in(model, values)
        assert int(total) == len(conflicts)
        assert {x for x, (_, star) in enumerate(shown) if star} == set().union(*conflicts)
        if name != "Start":
            counts = counts_for(model, values, model.names.index(name))
            assert re.findall(r": (\d+)", words) == list(map(str, counts))


def test_a_cut_is_told_and_a_long_run_of_equal_counts_is_one_entry():
    assert not recorded(SUMS, max_steps=80).cut
    text = str(explain(SUMS, solvers=BRIEF, max_steps=79))
    assert "Cut after 79 steps" in text and "\n    80  " not in text and "80 nodes" in text
    assert re.search(r"\(0 to \d+: 1, \d+: 0, ", text)


def test_the_page_shows_each_step_beside_a_tree_search(visit, tmp_path):
    problem, cut, steps = PROBLEMS["queens"], 40, [0, 40, 1, 17, 3]
    explain(problem, solvers=f"{BRIEF},csp:first:none", max_steps=cut).save(tmp_path / "both.html")
    page, model = visit(tmp_path / "both.html", 390, 844), problem.numbered()
    look = """(steps) => steps.map((step) => {
      jump(step);
      const parts = [".domains b", ".domains .conflicted i", ".counts b", ".taken i", ".counters"];
      const all = (part) => [...document.querySelectorAll(`.solver:first-child ${part}`)];
      return parts.map((part) => all(part).map((each) => each.textContent));
    })"""
    *seen, past_the_cut = page.evaluate(look, [*steps, cut + 1])
    recording = recorded(problem)
    for step, (shown, marked, counts, taken, [total]) in zip(steps, seen, strict=True):
        values = assignments(recording.walk)[step]
        conflicts = conflicts_in(model, values)
        assert shown == list(map(model.value_name, range(8), values))
        assert set(marked) == {model.names[x] for cells in conflicts for x in cells}
        assert total == f"Total {len(conflicts)} · {len(marked)} variables in conflict"
        if step:
            x = recording.walk.repairs[step - 1].cell
            assert (counts, taken) == (list(map(str, counts_for(model, values, x))), [shown[x]])
    answer = list(map(model.value_name, range(8), recording.values))
    assert past_the_cut == [answer, [], [], [], ["Total 0 · 0 variables in conflict"]]
    assert page.locator(".tree").count() == 1
