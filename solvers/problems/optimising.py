"""Problems that ask for the best solution."""

from itertools import combinations
from random import Random

from solvers.errors import warn, whole_number
from solvers.model.constraints import Constraint
from solvers.model.model import Model
from solvers.problems.parameters import source_of
from solvers.rules import AllDifferent, AtMost, Linear


def knapsack(items: int = 15, seed: int = 0) -> Model:
    """Pack the most valuable items, with room for half their weight. 1 means "packed"."""
    whole_number("items", items, least=1, most=1000)
    whole_number("seed", seed, least=0)
    random = Random(int(seed))
    names = [f"item{number}" for number in range(1, items + 1)]
    weights = [random.randint(1, 100) for _ in names]
    values = {name: random.randint(1, 100) for name in names}
    room = AtMost(names, sum(weights) // 2, weights, name="the weight limit")
    domains = dict.fromkeys(names, (0, 1))
    return Model(domains, [room], source_of(knapsack, items, seed), maximize=values)


def golomb(marks: int, longest: int = 63) -> Model:
    """The shortest ruler on which no two pairs of marks are the same distance apart."""
    whole_number("marks", marks, least=2, most=30)
    whole_number("longest", longest, least=1, most=2000)
    if marks > 10 and longest < 72:  # the length of the shortest with 11
        warn(f"{marks} marks need more than {longest}: raise longest, as in golomb:11:longest=100")
    # The first mark is at 0, so its distance to another is that mark's own place.
    distance = {
        (i, j): f"m{j}" if i == 1 else f"m{j}-m{i}" for i, j in combinations(range(1, marks + 1), 2)
    }
    domains = {"m1": range(1)}
    constraints: list[Constraint] = [AllDifferent([*distance.values()], name="the ruler")]
    for (i, j), name in distance.items():
        gaps = j - i  # they all differ, so they add up to at least 1 + 2 + ... + gaps
        domains[name] = range(gaps * (gaps + 1) // 2, longest + 1)
        if i > 1:
            label = f"the distance from m{i} to m{j}"
            constraints.append(Linear([f"m{j}", f"m{i}", name], 0, [1, -1, -1], name=label))
    if marks > 2:  # a ruler's mirror image is just as good, so leave it out
        ends = [distance[1, 2], distance[marks - 1, marks]]
        constraints.append(AtMost(ends, -1, [1, -1], name="'the first gap is less than the last'"))
    return Model(domains, constraints, source_of(golomb, marks, longest), minimize=f"m{marks}")
