"""Decide who takes part in a comparison: built-in solvers, the caller's own, and added ones."""

import os
import pickle
from collections import Counter
from collections.abc import Iterable
from functools import partial

from solvers import registry
from solvers.base import Solver
from solvers.errors import UsageError
from solvers.harness.entrant import Entrant, LatePlayer, entrant_for
from solvers.harness.outside.specs import Added, Spec, added_by, is_spec, named_apart, own_solver
from solvers.harness.plan import Lineup, Settings

Contender = registry.SolverLike | Spec

REFERENCE = "cp-sat"  # the surest at proving that no solution exists, at every size


def lineup(
    solvers: Contender | Iterable[Contender] | None,
    add: Contender | Iterable[Contender],
    takes: str | None,
    settings: Settings,
) -> Lineup:
    if isinstance(solvers, str) and not is_spec(solvers):
        solvers = registry.split_names(solvers)
    entrants: list[Entrant] = []
    added: list[Added] = []
    chosen = registry.installed() if solvers is None else _listed(solvers)
    for index, each in enumerate([*chosen, *_listed(add)]):
        is_name = isinstance(each, str) and index < len(chosen) and not _is_outside(each)
        if (
            is_name
            or isinstance(each, Solver)
            or (isinstance(each, type) and issubclass(each, Solver))
        ):
            (solver,) = registry.chosen_solvers([each])  # type: ignore[list-item]
            entrants.append(
                entrant_for(solver) if registry.is_built_in(solver) else own_solver(solver)
            )
        elif isinstance(each, str | os.PathLike) or callable(each):
            added += added_by(each, takes)
        else:
            raise UsageError(f"{each!r} is not a solver")
    if takes and not added:
        raise UsageError("--takes goes with --add")
    for name, count in Counter(entrant.name for entrant in entrants).items():
        if count > 1:
            raise UsageError(f"two solvers are named {name!r}: drop one, or give it another name")
    entrants += named_apart(added, [entrant.name for entrant in entrants])
    if not entrants:
        raise UsageError("no solvers to compare")
    reference = LatePlayer(partial(registry.get_solver, REFERENCE))
    return Lineup(entrants, Entrant(REFERENCE, pickle.dumps(reference), {}), settings)


def _is_outside(text: str) -> bool:
    return text not in registry.BUILT_IN and is_spec(text)


def _listed(solvers: Contender | Iterable[Contender]) -> list[Contender]:
    return (
        list(solvers)
        if isinstance(solvers, Iterable) and not isinstance(solvers, str)
        else [solvers]
    )
