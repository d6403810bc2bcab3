"""`CspSolver(inference=f)`, and the tracing of a solution that it loses."""

import re
from itertools import islice
from random import Random

import pytest

from solvers import (
    CspSolver,
    Grid,
    Model,
    Monitor,
    Solver,
    UsageError,
    explain,
    get_solver,
    problems,
)
from solvers.lab.replay.recording import loss_of, record
from solvers.rules import Predicate
from tests.helpers import WORKED, WORKED_SOLUTION


def forward(csp, changed):
    for x in changed:
        for constraint in csp.constraints_on[x]:
            for y in constraint.cells:
                if y not in csp.assignment:
                    for value in sorted(csp.domains[y]):
                        if not csp.allows(constraint, {**csp.assignment, y: value}):
                            csp.prune(y, value, constraint)


@pytest.mark.parametrize(
    ("problem", "dead_ends"),
    [(problems.queens(8), 35), (problems.zebra(), 66), (problems.usa(), 205)],
    ids=["queens", "zebra", "usa"],
)
def test_forward_checking_meets_the_dead_ends_of_ours(problem, dead_ends):
    assert CspSolver(order="first", inference=forward).solve(problem).stats.dead_ends == dead_ends


@pytest.mark.parametrize("inference", [forward, lambda csp, changed: None], ids=["forward", "none"])
def test_a_weak_function_is_only_slow(inference):
    solver = CspSolver(inference=inference)
    assert [solver.count(each) for each in (problems.queens(6), problems.money())] == [4, 1]
    assert solver.solve(WORKED).solution == WORKED_SOLUTION


def test_a_given_has_its_constraints_and_each_question_is_one_check():
    seen = []

    def look(csp, changed):
        (constraint,) = csp.constraints_on[0]
        before = csp.checks
        seen.append([csp.allows(constraint, values) for values in ({1: 1}, {1: 2}, {0: 1})])
        seen.append(csp.checks - before)

    model = Model({"a": [1], "b": [1, 2]}, [Predicate("ab", lambda a, b: a < b)])
    CspSolver(inference=look).solve(model)
    assert seen[:2] == [[False, True, True], 3]


def test_each_pruning_is_in_the_replay():
    solver = CspSolver(order="first", inference=forward)
    text = str(explain(problems.australia(), solvers=[solver]))
    assert "Strike red from NT: the inference function says so, because of" in text


def test_a_replay_says_that_no_solution_is_wrong():
    hopeless = CspSolver(inference=lambda csp, _: [csp.prune(0, value) for value in range(1, 5)])
    told = [str(explain(problems.queens(4), solvers=[hopeless]))]
    told.append(str(explain(problems.queens(3), solvers=[CspSolver(inference=forward)])))
    assert ["no solution, but there is one" in each for each in told] == [True, False]


def test_a_set_of_constraints_has_the_same_order_in_every_run():
    orders = []

    def look(csp, changed):
        orders.append([each.cells for each in set(csp.constraints)])
        raise TimeoutError

    kept = [problems.queens(8) for _ in range(2)]
    for model in kept:
        CspSolver(inference=look).solve(model)
    assert orders[0] == orders[1]


def prune_in_a_loop(csp, changed):
    for value in csp.domains[0]:
        csp.prune(0, value)


@pytest.mark.parametrize(
    ("slip", "error"),
    [
        (
            lambda csp, _: csp.prune(0, 9),
            r"cannot remove 9: variable 0, which is q1, has only \[1,",
        ),
        (lambda csp, _: csp.prune("q1", 1), "takes a variable first, from 0 to 3, and not 'q1'"),
        (lambda csp, _: csp.prune(0, 1, 2), "takes a constraint last"),
        (lambda csp, _: csp.allows({0: 1}, csp.constraints[0]), "takes a constraint, and a dict"),
        (lambda csp, _: csp.domains[0].discard(1), r"changed csp.domains itself: use csp.prune"),
        (lambda csp, _: csp.assignment.update({0: 1}), "changed csp.assignment"),
        (prune_in_a_loop, r"loop over sorted\(csp.domains\[x\]\)"),
    ],
    ids=["value", "variable", "constraint", "swapped", "domain", "assignment", "loop"],
)
def test_a_slip_is_named(slip, error):
    with pytest.raises(UsageError, match=error):
        CspSolver(inference=slip).solve(problems.queens(4))


def test_each_lost_solution_is_traced_to_the_planted_step():
    models = [problems.queens(6), problems.australia(), problems.random(6, 3, tightness=0.3)]
    traced = 0
    for seed in range(30):
        random = Random(seed)
        model = random.choice(models)
        numbered = model.numbered()
        solutions = list(map(list, get_solver("csp").search(model, Monitor())))
        target, depth = random.choice(solutions), random.randrange(4)
        x = random.randrange(depth, len(target))
        place = dict(islice(enumerate(target), depth))

        def unsound(csp, changed, place=place, x=x, value=target[x]):
            forward(csp, changed)
            if csp.assignment == place:
                csp.prune(x, value)

        solver = CspSolver(order="first", inference=unsound)
        found = list(map(list, solver.search(model, Monitor())))
        lost = [each for each in solutions if each not in found]
        assert target in lost
        steps = record(solver, model, max_steps=5000, timeout=None, all_solutions=True).steps
        choices = [f"{numbered.names[y]}={numbered.value_name(y, v)}" for y, v in place.items()]
        pruned = f"{numbered.value_name(x, target[x])} from {numbered.names[x]}"
        for solution in lost[:4]:
            said, step = loss_of(solver, model, solution, 60)
            assert said.endswith(f", it pruned {pruned}, which this solution needs")
            assert re.findall(r"\w+=\w+", said) == choices
            assert steps[step - 1].words == f"Strike {pruned}: the inference function says so"
            traced += 1
    assert traced > 50


class Careless(Solver):
    """Plain backtracking, which does not try one digit."""

    tells_of_undoing = True

    def search(self, grid, monitor):
        board = list(grid.cells)

        def fill():
            if all(board):
                yield board
                return
            cell = board.index(0)
            for digit in sorted({1, 2, 3} - {board[peer] for peer in grid.peers[cell]}):
                monitor.place(cell, digit)
                board[cell] = digit
                yield from fill()
                board[cell] = 0
                if self.tells_of_undoing:
                    monitor.undo(cell)

        return fill()


def test_a_value_that_was_never_tried_is_named_only_where_the_search_can_be_followed():
    empty, solver = Grid([0] * 16), Careless()
    lost = [1, 4, 2, 3, 2, 3, 1, 4, 3, 1, 4, 2, 4, 2, 3, 1]
    said, _ = loss_of(solver, empty, lost, 60)
    assert said == "With r1c1=1, it never tried 4 in r1c2, which this solution needs"
    solver.tells_of_undoing = False
    assert loss_of(solver, empty, lost, 60) == ("", 0)


@pytest.mark.parametrize("name", ["csp", "cdcl", "csp:forward:backjump=yes", "python-constraint"])
def test_a_sound_search_is_never_accused(name):
    model = problems.queens(6)
    for solution in get_solver("csp").search(model, Monitor()):
        assert loss_of(get_solver(name), model, solution, 60) == ("", 0)
