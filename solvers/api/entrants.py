"""Decide who takes part in a comparison: built-in solvers, the caller's own, and added ones."""

import os
import pickle
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from solvers import registry
from solvers.base import Solver
from solvers.errors import UsageError
from solvers.harness.outside.names import Added, named_apart
from solvers.harness.outside.specs import Spec, added_by, is_spec, own_solver
from solvers.harness.plan import Plan, Settings
from solvers.harness.workers.entrant import Entrant, entrant_for, made_late

Contender = registry.SolverLike | Spec

REFERENCE = "cp-sat"  # the surest at proving that no solution exists, at every size


def plan_for(
    solvers: Contender | Iterable[Contender] | None,
    add: Contender | Iterable[Contender],
    takes: str | None,
    settings: Settings,
) -> Plan:
    chosen = registry.installed() if solvers is None else registry.listed(solvers)
    # Text in `add` is always one spec: a path may hold a comma, or look like a name.
    specs = [add] if isinstance(add, str) else registry.listed(add)
    entrants: list[Entrant] = []
    added: list[Added] = []
    for each in [*map(_by_name, chosen), *specs]:
        is_class = isinstance(each, type) and issubclass(each, Solver)
        is_plain = callable(each) and not (is_class or isinstance(each, Solver))
        if is_plain or isinstance(each, str | os.PathLike):
            added += added_by(each, takes)
        else:
            solver = registry.as_solver(each)
            ours = registry.is_built_in(solver)
            entrants.append(entrant_for(solver) if ours else own_solver(solver))
    if takes and not added:
        raise UsageError("--takes goes with --add")
    for name, count in Counter(entrant.name for entrant in entrants).items():
        if count > 1:
            raise UsageError(f"two solvers are named {name!r}: drop one, or give it another name")
    entrants += named_apart(added, [entrant.name for entrant in entrants])
    if not entrants:
        raise UsageError("no solvers to compare")
    reference = partial(made_late, partial(registry.get_solver, REFERENCE))
    return Plan(entrants, Entrant(REFERENCE, pickle.dumps(reference), {}), settings)


def _by_name(each: Any) -> Any:
    is_name = isinstance(each, str) and (each in registry.BUILT_IN or not is_spec(each))
    return registry.get_solver(str(each)) if is_name else each
