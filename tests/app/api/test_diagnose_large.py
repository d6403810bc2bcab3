"""`diagnose` takes every model within the documented limits, and finds a conflict by halving."""

from random import Random

import pytest

from solvers import Grid, Model, diagnose, get_solver, problems
from solvers.lab.puzzles import diagnosis
from solvers.lab.puzzles.portfolio import ready
from solvers.rules import AllDifferent, AtMost, Count, Linear, Predicate

INSTALLS = {"full": (), "no Numba": ("fast-csp",), "small": ("fast-csp", "cp-sat")}
PATH = [(n, n + 1) for n in range(499)]
TRIANGLE_ON_A_PATH = problems.colouring([*PATH, (250, 252)], 2)


@pytest.fixture
def searches(monkeypatch):
    """Each problem that a solver is asked about."""
    asked, real = [], diagnosis.Examiner.solutions

    def solutions(self, problem, *others):
        asked.append(problem)
        return real(self, problem, *others)

    monkeypatch.setattr(diagnosis.Examiner, "solutions", solutions)
    return asked


@pytest.mark.parametrize("missing", INSTALLS.values(), ids=INSTALLS)
@pytest.mark.parametrize("values", [range(100), (0, 2**70)], ids=["wide", "large"])
def test_a_model_that_csp_and_fast_csp_both_refuse(monkeypatch, missing, values):
    monkeypatch.setattr(diagnosis, "ready", lambda name: None if name in missing else ready(name))
    domains = {"a": values} | dict.fromkeys(range(1000), (0, 1))
    top, zeros = Linear("a", values[-1]), [Linear([n], 0) for n in range(1000)]
    found = diagnose(Model(domains, [top, *zeros]))
    assert found.solutions == [{"a": values[-1]} | dict.fromkeys(range(1000), 0)]
    found = diagnose(Model(domains, [top, *zeros[1:]]))
    assert (found.candidates["a"], found.candidates[0]) == ({values[-1]}, {0, 1})
    differ = AllDifferent([0, 1])
    found = diagnose(Model(domains, [top, *zeros[:5], differ]))
    assert (found.conflict.constraints, found.unknown) == ((*zeros[:2], differ), ())


def random_model(random):
    def some(count):
        return random.sample("abcde", count)

    constraints = [
        AllDifferent(some(3)),
        Linear(some(3), random.randint(3, 7)),
        AtMost(some(2), random.randint(0, 6), [2, -1]),
        Count(some(4), 1, least=random.randint(0, 2)),
        Predicate(some(2), lambda a, b: a < b),
        Predicate(some(3), lambda a, b, c: a * b != c),
    ]
    return Model({x: random.sample(range(5), 3) for x in "abcde"}, constraints)


@pytest.mark.parametrize("name", diagnosis.FALLBACKS)
def test_each_fallback_against_enumeration(monkeypatch, name):
    monkeypatch.setattr(diagnosis, "ready", lambda each: each == name and ready(name))
    monkeypatch.setattr(diagnosis, "LISTED", 0)  # so that it searches from narrowed domains
    solver = get_solver("csp:first:forward")
    for model in (random_model(Random(seed)) for seed in range(25)):
        found, every = diagnose(model), list(solver.solutions(model))
        assert found.candidates == {x: {each[x] for each in every} for x in model.domains}
        assert (found.conflict is None, found.unknown) == (bool(every), ())
        if conflict := found.conflict:
            places = set(range(len(conflict.constraints)))
            assert not solver.solve(conflict).solution
            assert all(solver.solve(conflict.only(sorted(places - {n}))).solution for n in places)


def test_the_command_on_a_large_latin_square(cli):
    done = cli("diagnose", "latin:70:given=0.8", "--timeout", 20)
    assert (done.err, done.out.splitlines()[1]) == ("", "Several solutions, such as these two.")


def test_few_searches_find_a_conflict_among_many_constraints(searches):
    found = diagnose(TRIANGLE_ON_A_PATH)
    edges = [tuple(each.cells) for each in found.conflict.constraints]
    assert (sorted(edges), found.unknown) == ([(250, 251), (250, 252), (251, 252)], ())
    assert len(searches) <= 1 + 2 * 3 * 9  # two for each of the three edges, at each halving


def test_few_searches_find_a_conflict_among_many_givens(searches):
    cells = [(4 * row + row // 4 + column) % 16 + 1 for row in range(16) for column in range(16)]
    cells[-1] = cells[-2]
    conflict = diagnose(Grid(cells)).conflict
    assert conflict == Grid([0] * 254 + cells[-2:])
    assert len(searches) <= 1 + 2 * 2 * 9


def test_the_time_limit_gives_the_smallest_conflict_so_far(monkeypatch, searches):
    def check(clock):
        if len(searches) > 8:
            raise TimeoutError

    monkeypatch.setattr(diagnosis.Monitor, "check", check)
    found = diagnose(TRIANGLE_ON_A_PATH)
    edges = {tuple(each.cells) for each in found.conflict.constraints}
    assert (found.status, found.unknown) == ("unsolvable", ("conflict",))
    assert edges > {(250, 251), (250, 252), (251, 252)}
    assert len(edges) < 400


def test_few_searches_do_where_a_solution_takes_longer_than_the_proof(searches):
    """To leave out an edge of this path makes no proof hard, but adds a node to each search."""
    found = diagnose(problems.colouring([(n, n + 1) for n in range(1499)] + [(1497, 1499)], 2))
    edges = [tuple(each.cells) for each in found.conflict.constraints]
    assert sorted(edges) == [(1497, 1498), (1497, 1499), (1498, 1499)]
    assert len(searches) < 100
