"""A model's objective, and each solver's optimum against brute force."""

import pickle
from itertools import pairwise, product
from random import Random

import pytest

from solvers import (
    CspSolver,
    Model,
    ModelSolver,
    Monitor,
    PuzzleError,
    diagnose,
    get_solver,
    problems,
    solve,
)
from solvers.core.solver import MalformedAnswer
from solvers.lab.harness.problems import problem_from_json
from solvers.rules import AllDifferent, AtMost
from tests.helpers import MODEL_SOLVERS
from tests.model.test_model import UNDER_EACH_OPTION, brute_force, random_model

BAG = problems.knapsack(8)


def random_case(seed):
    """A model, the value of each of its solutions by the definition, and the best of those."""
    random = Random(seed)
    plain = random_model(random)
    numeric = [x for x, values in plain.domains.items() if {*map(type, values)} == {int}]
    weights = {x: random.choice([-7, -2, -1, 0, 1, 1, 3, 10]) for x in numeric}
    sense, best = random.choice([("minimize", min), ("maximize", max)])

    def value(solution):
        return sum(weight * solution[x] for x, weight in weights.items())

    model = Model(plain.domains, plain.constraints, **{sense: weights})
    return model, value, best(map(value, brute_force(model)), default=None)


def assert_finds_the_best(solver, seed):
    model, value, best = random_case(seed)
    result = solver.solve(model)
    if result.solution is not None:
        assert not model.broken(result.solution)
        assert value(result.solution) == result.objective == result.improvements[-1][1]
    if result.status in ("feasible", "unknown"):
        assert "guess=no" in solver.name or "min-conflicts" in solver.name
    else:
        assert (result.status, result.objective) == (
            "unsolvable" if best is None else "optimal",
            best,
        )


@pytest.mark.parametrize("name", [*UNDER_EACH_OPTION, "min-conflicts:max_steps=50"])
def test_against_brute_force(name):
    count = (20 if name in MODEL_SOLVERS else 6) // (5 if "minizinc" in name else 1)
    for seed in range(count):
        assert_finds_the_best(get_solver(name), seed)


def forward(csp, changed):
    for x in changed:
        for constraint in csp.constraints_on[x]:
            for y in set(constraint.cells) - set(csp.assignment):
                for value in sorted(csp.domains[y]):
                    if not csp.allows(constraint, {**csp.assignment, y: value}):
                        csp.prune(y, value, constraint)


@pytest.mark.parametrize("order", ["first", "mrv", "degree", "wdeg"])
def test_branch_and_bound_with_each_order_and_inference(order):
    levels = [*CspSolver.OPTIONS["inference"].words, forward]
    solvers = [CspSolver(order=order, inference=level) for level in levels]
    solvers += [CspSolver(order=order, inference=n, backjump=True) for n in ("none", "forward")]
    for solver, seed in product(solvers, range(20, 40)):
        assert_finds_the_best(solver, seed)
    best = solve(BAG).objective
    for solver in solvers:  # each solution that it reaches is an improvement
        found = [BAG.objective.value(each) for each in solver.optimise(BAG.numbered(), Monitor())]
        assert found[-1] == best
        assert all(a < b for a, b in pairwise(found))


def test_csp_stays_in_its_tree_and_the_bound_cuts_it():
    class Again(CspSolver):
        def search_model(self, model, monitor):
            return super().search_model(model, monitor)

    staying, again = CspSolver(order="first").solve(BAG), Again(order="first").solve(BAG)
    assert [value for _, value in staying.improvements] == [v for _, v in again.improvements]
    assert staying.stats.nodes < min(again.stats.nodes, get_solver("csp").count(BAG))


def test_the_counters_cover_every_round():
    one_round = get_solver("fast-csp").solve(BAG.without_objective()).stats.nodes
    result = get_solver("fast-csp").solve(BAG)
    assert result.stats.nodes > one_round + len(result.improvements) > 8


class GenerateAndTest(ModelSolver):
    def search_model(self, model, monitor):
        assert (model.objective, monitor.max_solutions) == (None, 1)
        for values in product(*model.domains):
            if all(c.is_met_by(tuple(values[x] for x in c.cells)) for c in model.constraints):
                yield values


def test_a_users_solver_optimises():
    for seed in range(20):
        assert_finds_the_best(GenerateAndTest(), seed)


def test_a_solver_that_ignores_the_bound_is_told():
    class Empty(ModelSolver):
        def search_model(self, model, monitor):
            yield [0] * len(model.domains)

    with pytest.raises(MalformedAnswer, match="a better value than 0, and its answer has 0"):
        Empty().solve(BAG)


@pytest.mark.parametrize("name", ["csp", "fast-csp", "cp-sat"])
def test_listing_ignores_the_objective(name):
    assert get_solver(name).count(BAG) == len(brute_force(BAG))


def test_a_stopped_or_incomplete_search_keeps_its_best():
    large = problems.knapsack(60)
    stopped = get_solver("csp").solve(large, timeout=0.3)
    gave_up = get_solver("min-conflicts:max_steps=20").solve(large)
    for result, cause in ((stopped, "time limit"), (gave_up, "still in conflict")):
        assert (result.status, large.broken(result.solution)) == ("feasible", [])
        assert cause in result.message
        assert result.objective == sum(w * result.solution[x] for x, w in large.maximize.items())
    nothing = get_solver("csp").solve(large, timeout=0)
    assert (nothing.status, nothing.objective, nothing.improvements) == ("timeout", None, [])


def test_solve_keeps_the_best_from_turn_to_turn(monkeypatch):
    monkeypatch.setattr("solvers.lab.puzzles.portfolio.LOADING", 0.02)
    model = problems.knapsack(30)
    result = solve(model)
    assert (result.status, result.objective) == (
        "optimal",
        get_solver("mip").solve(model).objective,
    )


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({"minimize": "c"}, "minimize: there is no variable 'c'"),
        ({"maximize": {"a": 1, "c": 0}}, "maximize: there is no variable 'c'"),
        ({"minimize": {"a": 0.5}}, "the objective needs whole numbers, not 0.5"),
        ({"minimize": {"a": "2"}}, "the objective needs whole numbers, not '2'"),
        ({"minimize": "b"}, "the objective needs whole numbers, but 'b' may be 'red'"),
        ({"minimize": ["a"]}, "minimize takes a variable's name, or a dict of names and weights"),
        ({"minimize": sum}, "minimize takes a variable's name, or a dict of names and weights"),
        ({"minimize": "a", "maximize": "a"}, "one objective"),
    ],
)
def test_a_bad_objective_is_refused(objective, message):
    with pytest.raises(PuzzleError, match=message):
        Model({"a": [1, 2], "b": ["red", 1]}, **objective)


def test_any_name_and_any_size_of_weight():
    assert solve(Model({0: [3, 5]}, maximize=0)).objective == 5
    assert solve(Model({(1, 2): [3, 5]}, minimize=(1, 2))).objective == 3
    huge = Model(dict.fromkeys("ab", (0, 1)), [AtMost("ab", 1)], maximize={"a": 10**30, "b": 1})
    assert solve(huge).objective == 10**30
    with pytest.raises(PuzzleError, match=r"takes numbers up to .* the objective"):
        get_solver("fast-csp").solve(huge)


def test_copies_keep_the_objective():
    weights = {"a": 2, "b": -1}
    model = Model(dict.fromkeys("abc", range(4)), [AllDifferent("abc")], maximize=weights)
    weights["a"] = 0
    shuffled = [model.shuffled(Random(seed)) for seed in range(5)]
    stored = problem_from_json(model.to_json(), None)
    for each in (*shuffled, stored, pickle.loads(pickle.dumps(model))):
        assert get_solver("csp").solve(each).objective == 6
    assert (model.maximize, model.minimize) == ({"a": 2, "b": -1}, None)


def test_a_variant_keeps_its_seed_without_the_objective():
    variant = BAG.shuffled(Random(1))
    listed = variant.without_objective()
    assert (listed.objective, listed.numbered().seed) == (None, variant.numbered().seed)
    assert variant.numbered().seed


def test_a_diagnosis_is_about_the_constraints_alone():
    found = diagnose(problems.knapsack(3))
    assert found.status == "several"
    assert diagnose(Model({"a": [1, 2, 3]}, minimize="a")).candidates == {"a": {1, 2, 3}}
    assert "about the constraints alone" in str(found)
    assert "constraints alone" not in str(diagnose(problems.australia()))
