"""Replays of a search for the best solution."""

import re
from itertools import pairwise

import pytest

from solvers import CspSolver, Model, explain, get_solver, problems
from solvers.lab.replay.narration import PLACED, UNDONE, Kind
from solvers.lab.replay.recording import loss_of, record
from solvers.rules import AllDifferent, AtLeast, Table

KNAPSACK, BEST = problems.knapsack(6), 210
MARKUP = "<img src=x onerror=alert(1)>"
MIXED = Model(
    dict.fromkeys("abcd", range(-1, 4)),
    [AllDifferent("abc"), AtLeast("abd", 4, [2, 1, -1])],
    minimize={"a": 3, "b": -2, "c": -1, "d": 2},
)
TREES = ["csp:first:none", "csp:arc", "csp:forward:backjump=yes", "cdcl", "python-constraint"]


def recorded(solver, problem, max_steps=5000):
    return record(solver, problem, max_steps=max_steps, timeout=60)


def follow(step, choices):
    if step.kind in PLACED:
        choices.append((step.cell, step.digit))
    elif step.kind in UNDONE:
        choices.pop()
    elif step.kind in (Kind.JUMP, Kind.AGAIN):
        del choices[step.cell :]


@pytest.mark.parametrize("problem", [KNAPSACK, MIXED, problems.golomb(4, 9)])
@pytest.mark.parametrize("name", [*TREES, "min-conflicts:max_steps=100"])
def test_watching_changes_nothing_and_each_step_is_true(name, problem):
    solver, goal = get_solver(name), problem.objective
    recording, plain = recorded(solver, problem), solver.solve(problem)
    assert (recording.result.stats, recording.result.status) == (plain.stats, plain.status)
    assert [value for _, value in recording.improvements] == [v for _, v in plain.improvements]
    assert (recording.values and goal.value(recording.values)) == plain.objective
    every = [list(each.values()) for each in get_solver("csp").solutions(problem)]
    choices, best, improvements = [], None, dict(recording.improvements)
    for number, step in enumerate(recording.steps, 1):
        follow(step, choices)
        below = [goal.value(each) for each in every if all(each[x] == v for x, v in choices)]
        if step.kind is Kind.SOLUTION:
            best = improvements[number]
            assert best in below
        elif step.kind is Kind.CUT:
            hope = re.search(r"no \w+ than (\S+), and", step.words)
            limit = int(hope[1]) if hope else best
            assert not any(goal.is_better(value, than=best) for value in [*below, limit])
            if name == "csp:first:none":  # others have struck values that only the bound forbids
                assert not any(goal.is_better(value, than=limit) for value in below)
        if step.source:  # a clause of this search, and not of an earlier one
            assert Kind.AGAIN not in [each.kind for each in recording.steps[step.source : number]]


@pytest.mark.parametrize("name", [*TREES, "csp", "csp:singles"])
def test_a_branch_that_holds_a_solution_ends_in_a_cut(name):
    """Each worker's job has a cost, so the bound reaches the jobs only through the tables."""
    costs = {"a": [7, 2, 9, 4], "b": [3, 8, 1, 6], "c": [5, 4, 8, 2], "d": [6, 9, 3, 7]}
    domains = dict.fromkeys(costs, range(4)) | {x.upper(): row for x, row in costs.items()}
    tables = [Table([x, x.upper()], list(enumerate(row))) for x, row in costs.items()]
    model = Model(domains, [*tables, AllDifferent("abcd")], maximize=dict.fromkeys("ABCD", 1))
    every = [list(each.values()) for each in get_solver("csp").solutions(model)]
    choices, steps = [], recorded(get_solver(name), model).steps
    for step in steps:
        follow(step, choices)
        if step.kind is Kind.DEAD_END:
            assert not any(all(each[x] == v for x, v in choices) for each in every)
    assert Kind.CUT in [step.kind for step in steps]


def test_a_dead_end_that_owes_nothing_to_the_bound_is_no_cut():
    recording = recorded(get_solver("csp:first:forward"), problems.golomb(5, 14))
    kinds = [step.kind for step in recording.steps]
    assert Kind.DEAD_END in kinds[kinds.index(Kind.CUT) :]


def test_it_speaks_in_the_authors_direction():
    text = str(explain(problems.knapsack(5), solvers="csp:arc"))
    for part in [
        "\nMaximize: 66*item1 + 63*item2 + 52*item3 + 39*item4 + 62*item5\n",
        "\nthe weight limit: 50*item1 + 98*item2 + 54*item3 + 6*item4 + 34*item5 <= 121\n",
        "From now on the value must be more than 62\n",
        "[best 62]  Strike 0 from item5: the bound 'more than 62' leaves no room for that\n",
        "with what is left, the value can be no more than 102, and the best so far is 153\n",
        "\nOptimal: the value is 167, and a full search for a better solution found none: ",
    ]:
        assert part in text
    text = str(explain(problems.golomb(4, 9), solvers="python-constraint"))
    assert "Strike 6, 7, 8 and 9 from m4: the bound 'less than 6' leaves no room" in text


def test_each_ending_shows_the_best():
    cut = str(explain(KNAPSACK, solvers="csp", max_steps=8))
    assert f"unrecorded.\nOptimal: the value is {BEST}" in cut
    assert cut.endswith("item1=1 item2=0 item3=1 item4=1 item5=1 item6=0")
    local = str(explain(KNAPSACK, solvers="min-conflicts:max_steps=50"))
    assert re.search(r"with no proof: the value is \d+\. Stopped, as .* after 50 steps", local)
    library = str(explain(KNAPSACK, solvers="sat"))
    assert "\nsat\nThis search cannot be watched" in library
    every = str(explain(KNAPSACK, solvers="csp", all_solutions=True))
    assert f"It listed {get_solver('csp').count(KNAPSACK)} solutions" in every
    assert "Maximize" not in every


def never_the_third(csp, changed):
    if 2 not in csp.assignment and len(csp.assignment) == 2 and 1 in csp.domains[2]:
        csp.prune(2, 1)


class Again(CspSolver):
    def search_model(self, model, monitor):
        return super().search_model(model, monitor)


@pytest.mark.parametrize("kind", [CspSolver, Again])
def test_a_loss_is_a_step_of_the_replay(kind):
    solver, best = kind(order="first", inference=never_the_third), [1, 0, 1, 1, 1, 0]
    said, number = loss_of(solver, KNAPSACK, best, 60)
    assert said == "With item1=1 and item2=0, it pruned 1 from item3, which this solution needs"
    assert recorded(solver, KNAPSACK).steps[number - 1].struck == ((2, 1),)
    assert loss_of(kind(), KNAPSACK, best, 60) == ("", 0)


def test_an_added_solver_is_told_that_there_is_better(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from solvers import CspSolver\nclass Mine(CspSolver):\n takes_objective = True\n"
        " def search_model(*args):\n  yield next(CspSolver.search_model(*args))"
    )
    text = str(explain(KNAPSACK, solvers=[], add=tmp_path / "mine.py"))
    assert "From now on the value must be more than 0" in text
    assert f"Its 0 is not optimal: {BEST} is possible." in text


def test_the_page_follows_the_best_and_draws_the_graph(visit, tmp_path):
    path, names = tmp_path / "replay.html", "csp:first:none,cdcl,min-conflicts:max_steps=100"
    explain(KNAPSACK, solvers=names).save(path)
    page = visit(path, 390)
    assert page.locator('.domains [data-x="0"] em').all_inner_texts()[:2] == ["63", "50"]
    # Backwards, so that a local search has to put each fresh start back.
    shown = page.evaluate("""() => panels.flatMap((panel) =>
      panel.solver.improvements.toReversed().map(([step]) => {
        jump(step);
        const packed = [...panel.section.querySelectorAll(".domains [data-x]")].map((row) =>
          row.querySelector("b").textContent * row.querySelector("em").textContent);
        return [packed.reduce((a, b) => a + b), Number(panel.part(".best b").textContent)];
      }))""")
    assert len(shown) > 10
    assert all(packed == best for packed, best in shown)
    page.keyboard.press("End")
    bests = page.locator(".best span:last-child").all_inner_texts()
    assert bests == [f"optimal: {BEST}", f"optimal: {BEST}", "best so far: 200"]
    assert page.locator(".solver").first.locator(".domains b").all_inner_texts() == [*"101110"]
    assert page.locator(".node.cut").count() and page.locator(".node.new-search").count()

    ring = problems.colouring(pairwise([MARKUP, *"abcd", MARKUP]))
    domains = {"colours": ring.domains["colours"], **ring.domains}
    explain(Model(domains, ring.constraints, minimize="colours"), solvers="csp").save(path)
    page.reload()
    page.keyboard.press("End")
    assert page.locator(".picture [data-x][style*=paint]").count() == 5
    assert page.locator(".picture [data-x]").count() == 5
    assert (page.inner_text(".best b"), page.locator("img").count()) == ("3", 0)


def test_answers_that_differ_in_value_are_no_sign_of_several_solutions():
    text = str(explain(problems.knapsack(6), solvers="csp,min-conflicts:max_steps=0:seed=1,cp-sat"))
    assert "more than one solution" not in text
    assert "Best so far" in text
    assert "AllDifferent" not in text
