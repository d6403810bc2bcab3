"""Problems with no structure at all."""

from itertools import combinations, product
from random import Random

from solvers.errors import UsageError, whole_number
from solvers.model.model import Model
from solvers.problems.parameters import share, source_of
from solvers.rules import Table

MOST_PAIRS = 2_000_000  # of values, in all the tables together


def random(
    variables: int = 20,
    values: int = 10,
    density: float = 0.5,
    tightness: float = 0.38,
    seed: int = 0,
) -> Model:
    """Random constraints on pairs of variables.

    This is the literature's model B. A share `density` of the pairs has a constraint, and each
    constraint forbids a share `tightness` of the pairs of values.
    """
    whole_number("variables", variables, least=1, most=300)
    whole_number("values", values, least=1, most=300)
    whole_number("seed", seed, least=0)
    share("density", density)
    share("tightness", tightness)
    chance, domain = Random(int(seed)), range(1, values + 1)
    names = [f"x{number}" for number in range(1, variables + 1)]
    scopes, rows = list(combinations(names, 2)), list(product(domain, domain))
    count, allowed = round(density * len(scopes)), len(rows) - round(tightness * len(rows))
    if count * len(rows) > MOST_PAIRS:
        raise UsageError(f"the constraints may cover {MOST_PAIRS:,} pairs of values in all")
    tables = [
        Table([x, y], chance.sample(rows, allowed), name=f"the table for {x} and {y}")
        for x, y in chance.sample(scopes, count)
    ]
    name = source_of(random, variables, values, density, tightness, seed)
    return Model(dict.fromkeys(names, domain), tables, name)
