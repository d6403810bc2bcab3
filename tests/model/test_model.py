import json
import pickle
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, count, islice, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import (
    CspSolver,
    GaveUp,
    Grid,
    Model,
    ModelSolver,
    PuzzleError,
    compare,
    export,
    get_solver,
    hint,
    model_of,
    rate,
    rules,
)
from solvers.lab.harness.problems import problem_from_json
from solvers.model import clauses, constraints, encodings
from solvers.python_constraint import adapting
from solvers.rules import AllDifferent, AtLeast, AtMost, Automaton, Count, Linear, Predicate, Table
from solvers.sudoku.shapes import cell_names
from tests.helpers import MODEL_SOLVERS, VARIED, WORKED, WORKED_SOLUTION

UNDER_EACH_OPTION = MODEL_SOLVERS + [
    # Implied sums come from a grid's cages, so a model never reads that option.
    name
    for name in VARIED
    if name.partition(":")[0] in MODEL_SOLVERS and "implied" not in name
]
NUMBERS, THINGS = [-3, -1, 0, 1, 2, 4, 7], ["red", None, (1, 2), 2.5, 1, 2]
NAMES = ["a", ("b", 1), 7, None, "x y"]


def holds(constraint, values):
    """Each kind by its definition, with none of the model's code."""
    match constraint:
        case AllDifferent():
            return all(a != b for a, b in combinations(values, 2))
        case Linear():
            return sum(map(int.__mul__, constraint.weights, values)) == constraint.total
        case AtMost():
            return sum(map(int.__mul__, constraint.weights, values)) <= constraint.total
        case AtLeast():
            return sum(map(int.__mul__, constraint.weights, values)) >= constraint.total
        case Count():
            most = 99 if constraint.most is None else constraint.most
            return constraint.least <= sum(each == constraint.value for each in values) <= most
        case Table():
            return list(values) in map(list, constraint.rows)
        case Predicate():
            return constraint.holds(*values)
    state = constraint.start
    for value in values:
        state = None if state is None else constraint.step(state, value)
    return state == constraint.end


def brute_force(model):
    picks = (dict(zip(model.domains, p, strict=True)) for p in product(*model.domains.values()))
    return [s for s in picks if all(holds(c, [s[x] for x in c.cells]) for c in model.constraints)]


def models():
    return st.randoms(use_true_random=True).map(random_model)


def random_model(random):
    names = random.sample(NAMES, random.randint(2, 5))
    pools = {x: THINGS if random.random() < 0.25 else NUMBERS[random.randrange(5) :] for x in names}
    domains = {x: random.sample(pools[x], random.choice([1, 2, 3, 3])) for x in names}
    some = {x: random.choice(domains[x]) for x in names}  # most constraints keep this solution
    code = {value: number for number, value in enumerate(dict.fromkeys(NUMBERS + THINGS))}

    def step(state, value):
        return None if (state, code[value]) == (1, 3) else (2 * state + code[value]) % 3

    def one():
        cells = random.choices(names, k=random.randint(1, 4))
        values, numeric = [some[x] for x in cells], [x for x in cells if pools[x] is not THINGS]
        weights = random.choice([[1] * len(numeric), random.choices([-2, 0, 1, 3], k=len(numeric))])
        rows = [[random.choice([*domains[x], 9]) for x in cells] for _ in range(8)]
        total = sum(weight * some[x] for weight, x in zip(weights, numeric, strict=True))
        pair = random.choices(names, k=2)  # perhaps the same one twice
        steps, is_allowed = random.sample(range(-4, 5), 4), random.random() < 0.5

        def by_difference(a, b):
            is_listed = a - b in steps if type(a) is type(b) is int else a == b
            return is_listed == is_allowed

        pairs = product(*(domains[x] for x in pair))
        return random.choice(
            [
                Predicate(pair, by_difference),
                Table(pair, [row for row in pairs if by_difference(*row)]),
                Count(names, values[0], random.randrange(3), random.choice([None, 1, 2])),
                AllDifferent(random.sample(names, random.randint(2, len(names)))),
                Linear(numeric, total + (random.random() < 0.1), weights),
                AtMost(numeric, total + random.randint(-2, 3), weights),
                AtLeast(numeric, total + random.randint(-3, 2), weights),
                Count(cells, values[0], random.randrange(3), random.choice([None, 0, 1, 2, 3])),
                Table(cells, [*rows, values]),
                Automaton(cells, 0, step, random.randrange(3)),
                Predicate(cells, lambda *values: sum(code[value] for value in values) % 3),
            ]
        )

    return Model(domains, [one() for _ in range(random.randint(1, 3))])


@st.composite
def schedules(draw):
    """Domains with holes, and wide enough that a solver gets gaps in place of rows."""
    random = draw(st.randoms(use_true_random=True))
    domains = {x: random.sample(range(-4, 4), random.choice([1, 4, 6, 6])) for x in "abc"}

    def apart(pair):
        starts = random.sample(range(-8, 5), 2)
        banned = {start + n for start in starts for n in range(random.choice([1, 2, 5]))}
        return Predicate(pair, lambda x, y: x - y not in banned)

    count = Count("abc", random.choice(domains["a"]), *random.choice([(0, 0), (0, 1), (1, 2)]))
    return Model(domains, [*map(apart, ["ab", "cb", "ac"]), count][: random.choice([3, 4])])


def assert_finds_all(name, model):
    expected = brute_force(model)
    try:
        found = list(get_solver(name).solutions(model))
    except GaveUp:
        assert "guess=no" in name
        return
    assert sorted(map(repr, found)) == sorted(map(repr, expected))


@pytest.mark.parametrize("name", UNDER_EACH_OPTION)
def test_against_brute_force(name):
    @settings(
        max_examples=(70 if name in MODEL_SOLVERS else 20) // (8 if "minizinc" in name else 1)
    )
    @given(models())
    def check(model):
        assert_finds_all(name, model)

    check()


@pytest.mark.parametrize("name", [*MODEL_SOLVERS, "z3:int", "cp-sat:boolean"])
def test_differences_against_brute_force(name, monkeypatch):
    monkeypatch.setattr("solvers.model.numbered.FEW_PARTNERS", 0)

    @settings(max_examples=3 if name in ("minizinc", "mip") else 12)
    @given(schedules())
    def check(model):
        assert all(each.gaps is not None for each in model.numbered().constraints[:3] if each.rows)
        assert_finds_all(name, model)

    check()


@pytest.mark.parametrize(
    ("values", "holds", "gaps"),
    [
        (range(12), lambda a, b: abs(a - b) != 3, (range(-3, -2), range(3, 4))),
        (range(-150, 151, 15), lambda a, b: a + 30 <= b or b + 45 <= a, (range(-15, 31),)),
        ("abcdefghijkl", lambda a, b: a != b, (range(1),)),
        (range(8), lambda a, b: a != b and (a, b) != (5, 2), None),
        ([0, 2**31], lambda a, b: a != b, None),
    ],
)
def test_a_difference_is_recognised_even_if_shuffled_or_stored(values, holds, gaps):
    model = Model(dict.fromkeys("ab", values), [Predicate("ab", holds)])
    stored = problem_from_json(model.to_json(), None)
    for each in (model, stored, *([model.shuffled(Random(0))] if gaps else [])):
        assert each.numbered().afresh().constraints[0].gaps == gaps


def test_a_worker_gets_a_count_as_a_count():
    model = Model(dict.fromkeys("abc", "xy"), [Count("abc", "y", 1, 2)])
    (automaton,) = problem_from_json(model.to_json(), None).numbered().afresh().constraints
    assert automaton.count.bounds == (1, 2)


@settings(max_examples=150)
@given(models(), st.sampled_from(["sat", "cp-sat:boolean", "csp", "csp:none", "python-constraint"]))
def test_what_only_large_models_need(model, name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encodings, "MOST_MOVES", 0)
        patch.setattr(constraints, "WIDEST_SUM", -1)
        patch.setattr(adapting, "SPARSE", 0)
        for limit in ("MOST_IN_PAIRS", "FEW"):
            patch.setattr(clauses, limit, 1)
        assert_finds_all(name, model)


@settings(max_examples=150)
@given(models(), st.randoms(use_true_random=True))
def test_a_shuffled_or_stored_model_has_the_same_solutions(model, random):
    solver, expected = get_solver("csp"), brute_force(model)
    twin = model.shuffled(random)
    found = list(solver.solutions(twin))
    assert len(found) == len(expected)
    assert all(each in expected for each in found)
    stored = problem_from_json(json.loads(json.dumps(twin.to_json())), None)
    words = [{str(name): str(value) for name, value in each.items()} for each in found]
    assert list(solver.solutions(stored)) == words


@settings(max_examples=150)
@given(models())
def test_min_conflicts_never_says_more_than_it_knows(model):
    result, expected = get_solver("min-conflicts:max_steps=3000").solve(model), brute_force(model)
    assert result.solution in expected if expected else result.status in ("unknown", "unsolvable")


@settings(max_examples=100)
@given(models())
def test_a_solver_of_your_own_meets_only_the_four_kinds(model):
    class Own(ModelSolver):
        def search_model(self, model, monitor):
            assert set(map(type, model.constraints)) <= {AllDifferent, Linear, Table, Automaton}
            return CspSolver().search_model(model, monitor)

    assert Own().count(model) == len(brute_force(model))


@pytest.mark.parametrize("name", MODEL_SOLVERS)
def test_inequalities_and_counts(name):
    solver = get_solver(name)
    assert solver.count(Model(dict.fromkeys(range(7), range(10)), [AtMost(range(7), 3)])) == 120
    many = Model(dict.fromkeys(range(10), "abcd"), [Count(range(10), "a", least=3)])
    assert list(solver.solve(many).solution.values()).count("a") >= 3
    weights, worths = ([(n * step) % 997 + 1 for n in range(30)] for step in (389, 613))
    limits = [AtMost(range(30), sum(weights) // 2, weights), AtLeast(range(30), 7000, worths)]
    packed = solver.solve(Model(dict.fromkeys(range(30), (0, 1)), limits), timeout=60).solution
    assert sum(worths[n] for n in packed if packed[n]) >= 7000


def test_one_function_is_tabled_once():
    calls = []

    def shared(*pair):
        calls.append(pair)

    Model(dict.fromkeys(range(9), "ab"), [Predicate([n, n + 1], shared) for n in range(8)])
    assert len(calls) == 4


def test_a_table_is_not_scanned_for_each_solution():
    scans = []

    class Rows(tuple):
        def __iter__(self):
            scans.append(self)
            return super().__iter__()

    model = Model(dict.fromkeys(range(8), (0, 1)), [Table([0, 1], Rows([(0, 1), (1, 0)]))])
    scans.clear()
    assert (get_solver("csp").count(model), len(scans)) == (128, 2)


def own_rule(make):
    @dataclass(frozen=True)
    class Own(rules.Rule):
        kind = "own"

        def broken(self, grid):
            return ()

        def constraints(self, grid):
            yield make()

    return Grid([0] * 16, rules=[Own()])


STEPS = [(a, a + 1) for a in range(1, 5)]
ODD = [
    (lambda: Table([0, 1], (row for row in [(1, 2), (2, 1)])), 48),
    (lambda: Table([0, 1], [[1, 2], [2, 1]]), 48),
    (lambda: AllDifferent([0, 0]), 0),
    (lambda: Automaton([0, 0], 0, lambda s, d: s + d, 5), 0),
    (lambda: Automaton([0, 1, 0], 0, lambda s, d: s + d, 5), 48),
    (lambda: Linear([], 1), 0),
    (lambda: Table([0, 1], STEPS), 72),
    (lambda: Predicate([0, 1], lambda a, b: b == a + 1), 72),
    (lambda: Linear([0, 1], 10**10 + 2, [10**10, 1]), 24),
]


@pytest.mark.parametrize(("make", "expected"), ODD)
@pytest.mark.parametrize("name", [*MODEL_SOLVERS, "csp:none", "cp-sat:boolean"])
def test_odd_constraints_in_a_users_rule(name, make, expected):
    try:
        assert get_solver(name).count(own_rule(make)) == expected
    except PuzzleError as error:
        assert (expected, "takes numbers up to" in str(error)) == (24, True)
        assert name in ("minizinc", "clingo", "fast-csp")


def test_a_table_that_reaches_past_the_digits_can_be_shuffled():
    runs = compare(own_rule(lambda: Table([0, 1], STEPS)), solvers="csp", shuffle=2).runs
    assert [run.verdict for run in runs] == ["solved"] * 2


@pytest.mark.parametrize(
    ("domains", "constraint", "cause"),
    [
        ({"a": [1]}, AllDifferent(["a", "b"]), "constraint 1: there is no variable 'b'"),
        ({"a": [1]}, Table(["a"], [1]), "1 is not a row of 1 values"),
        ({"a": [1]}, Table(["a"], [(1, 2)]), r"\(1, 2\) is not a row of 1"),
        ({"a": ["x"]}, Linear(["a"], 1), "whole numbers, but 'a' may be 'x'"),
        ({"a": [1]}, Linear(["a"], 1.5), "whole numbers, not 1.5"),
        ({"a": ["x"]}, AtLeast(["a"], 1), "AtLeast needs whole numbers, but 'a' may be 'x'"),
        ({"a": [1]}, Count(["a"], 1, most="two"), "Count needs whole numbers, not 'two'"),
        ({"a": [1]}, "a < 2", "'a < 2' is not a constraint"),
        ({"a": [[1]]}, AllDifferent([]), "domain of 'a' must be a list of hashable"),
        ({"a": count()}, AllDifferent([]), "1,000,000 values"),
        (dict.fromkeys("abc", range(101)), Predicate("abc", max), "this has 1,030,301"),
        (["a"], AllDifferent([]), "takes a dict"),
    ],
)
def test_a_bad_model_names_the_cause(domains, constraint, cause):
    with pytest.raises(PuzzleError, match=cause):
        Model(domains, [constraint])


@pytest.mark.parametrize("name", MODEL_SOLVERS)
def test_nothing_to_choose(name):
    solver = get_solver(name)
    assert list(solver.solutions(Model({}))) == [{}]
    assert solver.solve(Model({"a": [], "b": [1]})).status == "unsolvable"
    assert solver.count(Model({"a": [1], "b": [1]}, [AllDifferent("ab")])) == 0
    assert solver.solve(Model({"a": [True]})).solution["a"] is True


def test_a_model_never_changes():
    domains, rows = {"a": [1, 2]}, [(1,)]
    model = Model(domains, [Table("a", rows)])
    copy = pickle.loads(pickle.dumps(model))
    domains["a"].clear(), rows.clear()
    assert [CspSolver().solve(each).solution for each in (model, copy)] == [{"a": 1}] * 2
    with pytest.raises(AttributeError):
        model.domains = {}
    with pytest.raises(TypeError):
        model.domains["a"] = ()


def test_a_sudoku_as_a_model():
    model, solver = model_of(WORKED.line()), get_solver("csp:first:singles")
    assert (list(model.domains)[8:10], len(model.constraints)) == (["r1c9", "r2c1"], 27)
    assert tuple(solver.solve(model).solution.values()) == WORKED_SOLUTION.cells
    assert solver.solve(model).stats == solver.solve(WORKED).stats
    row = Grid([0] * 16, rules=[rules.Cage(["r1c1", "r1c2", "r1c3"], 6)])
    implied = model_of(row).constraints[len(model_of(row, implied=False).constraints) :]
    assert (["r1c4"], 4) in [(each.cells, each.total) for each in implied]


@pytest.mark.parametrize("use", [rate, hint, get_solver("best-cell").solve])
def test_what_needs_a_grid_refuses_a_model(use):
    with pytest.raises(PuzzleError, match="takes a Sudoku grid, not a Model"):
        use(Model({"a": [1]}))


def test_only_a_subclass_that_searches_the_model_takes_rules():
    class OnGrids(CspSolver):
        def search(self, grid, monitor):
            return []

    class OnModels(ModelSolver):
        def search_model(self, model, monitor):
            return product(*model.domains)

    assert (OnGrids.takes_rules, OnModels.takes_rules) == ("none", "all")
    assert OnModels().count(Model({"a": "xyz"})) == 3
    with pytest.raises(PuzzleError, match="not a Model"):
        OnGrids().solve(Model({"a": [1]}))


@pytest.mark.parametrize("cells", [100, 625])
def test_a_long_sum_takes_few_clauses(cells):
    model = model_of(Grid([0] * 625, rules=[rules.Sum(cell_names(25)[:cells], 13 * cells)]))
    formula = clauses.Formula(vars(model)["_numbered"], lambda: None)
    assert sum(1 for _ in formula.encoded(formula.model.constraints[75])) < 300 * cells


@pytest.mark.parametrize("name", MODEL_SOLVERS)
def test_translating_an_automaton_with_endless_states_obeys_the_limit(name):
    endless = Automaton(range(30), (), lambda state, value: (*state, value), None)
    model = Model(dict.fromkeys(range(30), range(9)), [endless])
    assert get_solver(name).solve(model, timeout=0.1).status == "timeout"


def test_csp_says_when_a_model_is_too_deep_for_python():
    with pytest.raises(PuzzleError, match="csp recurses once for each variable"):
        CspSolver().solve(Model(dict.fromkeys(range(5000), "ab")))


@pytest.mark.parametrize("flags", [np.array([False, True]), [Decimal(0), Decimal(1)], [0j, 1 + 0j]])
def test_one_variables_values_never_change_anothers(flags):
    for constraint in (Automaton(["n"], 0, lambda s, v: s + v, 1), Linear(["n"], 1)):
        found = list(get_solver("csp").solutions(Model({"f": flags, "n": [0, 1, 2]}, [constraint])))
        assert found == [{"f": flag, "n": 1} for flag in flags]
        assert [type(each["n"]) for each in found] == [int, int]


@pytest.mark.parametrize(
    "constraint",
    [
        AllDifferent("ab"),
        Linear("ab", 3),
        Table("ab", [[1, 2]]),
        Automaton("ab", 0, lambda state, value: value if value > state else None, 2),
        Predicate("ab", lambda a, b: a < b),
    ],
)
def test_a_faulty_model_solver_is_caught(constraint):
    class FirstValues(ModelSolver):
        def search_model(self, model, monitor):
            yield [domain[0] for domain in model.domains]

    model = Model({"a": [1, 2], "b": [1, 2]}, [Linear("a", 1), constraint])
    with pytest.raises(RuntimeError, match="breaks constraint 2"):
        FirstValues().solve(model)
    with pytest.raises(RuntimeError, match="breaks constraint 2"):
        next(FirstValues().solutions(model))
    assert model.broken({"a": 1, "b": 1}) == [constraint]
    assert model.broken({"a": 1, "b": 2}) == []


def test_a_sum_has_distinct_values_only_if_every_pair_differs():
    differing = [AllDifferent("ab"), AllDifferent("ac")]
    assert (
        CspSolver().count(Model(dict.fromkeys("abc", (1, 2, 3)), [*differing, Linear("abc", 5)]))
        == 2
    )


def test_in_dimacs_the_helpers_follow_from_the_variables():
    moves = {(0, 1): 2, (0, 2): 0, (0, 3): 1, (1, 1): 1, (1, 2): 1, (1, 3): 2, (1, 4): 0}
    moves |= {(2, 1): 0, (2, 2): 0, (2, 3): 1, (2, 4): 1}
    walk = Automaton("abcd", 0, lambda state, value: moves.get((state, value)), 0)
    text = export(Model(dict.fromkeys("abcd", range(1, 5)), [walk]), "dimacs")
    formula = pytest.importorskip("pysat.formula").CNF(from_string=text)
    with pytest.importorskip("pysat.solvers").Solver(bootstrap_with=formula) as sat:
        assert sum(1 for _ in islice(sat.enum_models(), 200)) == 49


@settings(max_examples=60)
@given(models())
def test_each_propagator_keeps_exactly_the_values_that_have_support(model):
    numbered = model.numbered()
    for each in numbered.constraints:
        if isinstance(each, constraints.Relation) and not getattr(each, "choices", None):
            domains = [set(numbered.domains[x]) for x in each.cells]
            rows = [row for row in product(*domains) if each.is_met_by(row)]
            kept = each.supported(domains)
            assert (
                kept == [set(column) for column in zip(*rows, strict=True)]
                if rows
                else not any(kept)
            )


@settings(max_examples=40)
@given(models())
def test_plain_data_keeps_the_solutions_and_their_words(model):
    twin = problem_from_json(json.loads(json.dumps(model.to_json())), None)
    found = [list(each.values()) for each in CspSolver().solutions(twin)]
    assert sorted(found) == sorted([*map(str, each.values())] for each in brute_force(model))
