"""Decide who takes part in a comparison: built-in solvers, the caller's own, and added ones."""

import os
import pickle
import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from solvers import registry
from solvers.core.options import options_of
from solvers.core.solver import Solver
from solvers.errors import UsageError, warn
from solvers.lab.harness.plan import Plan, Settings
from solvers.lab.harness.workers.entrant import Entrant, entrant_for, made_late
from solvers.lab.outside.names import named_apart
from solvers.lab.outside.specs import Spec, added_by, is_defined, is_spec, own_solver

Contender = registry.SolverLike | Spec

REFERENCE = "cp-sat"  # the surest at proving that no solution exists, at every size


def plan_for(
    solvers: Contender | Iterable[Contender],
    add: Contender | Iterable[Contender],
    takes: str | None,
    settings: Settings,
    trust: bool = False,
) -> Plan:
    given, specs = sorted_out(solvers, add)
    entrants = list(map(_entrant, given))
    added = [each for spec in specs for each in added_by(spec, takes, trust=trust)]
    if takes and not added:
        raise UsageError("--takes goes with --add")
    for name, count in Counter(entrant.name for entrant in entrants).items():
        if count > 1:
            raise UsageError(f"two solvers are named {name!r}: drop one, or give it another name")
    entrants += named_apart(added, [entrant.name for entrant in entrants])
    if not entrants:
        raise UsageError("no solvers to compare")
    reference = partial(made_late, partial(registry.get_solver, REFERENCE))
    versions = partial(
        registry.versions, frozenset(filter(None, map(registry.built_in_name, given)))
    )
    return Plan(entrants, Entrant(REFERENCE, pickle.dumps(reference), {}), settings, versions)


def sorted_out(
    solvers: Contender | Iterable[Contender], add: Contender | Iterable[Contender]
) -> tuple[list[Solver], list[Spec]]:
    """What a user names, as the solvers that are at hand and the specs of those that are not."""
    # Text in `add` is always one spec: a path may hold a comma, or look like a name.
    named = [solver for each in registry.each_solver(solvers) for solver in _by_name(each)]
    at_hand: list[Solver] = []
    specs: list[Spec] = []
    for each in named + ([add] if isinstance(add, str) else registry.each_solver(add)):
        is_class = isinstance(each, type) and issubclass(each, Solver)
        is_plain = callable(each) and not (is_class or isinstance(each, Solver))
        if is_plain or isinstance(each, str | os.PathLike):
            specs.append(each)
        else:
            at_hand.append(registry.as_solver(each))
    return at_hand, specs


def _by_name(each: Any) -> list[Any]:
    if not isinstance(each, str):
        return [each]
    if each == "all":
        hints = {name: registry.install_hint(name) for name in registry.BUILT_IN}
        for name in filter(hints.get, hints):
            warn(f"Left out: {name} is not installed; {hints[name]}")
        return [registry.get_solver(name) for name, hint in hints.items() if not hint]
    head, _, options = each.partition(":")
    has_options = re.fullmatch(r"(?!cmd:)[\w-]{2,}:[\w/]*[:=][\w/:=.-]*", each)  # as no spec has
    if head not in registry.BUILT_IN and is_spec(each) and not has_options:
        return [each]
    try:
        return [registry.get_solver(name) for name in registry.expanded(each)]
    except UsageError:
        if options and is_defined(each):  # such as csp:solve, from a csp.py of their own
            return [each]
        raise


def _entrant(solver: Solver) -> Entrant:
    is_built_in = bool(registry.built_in_name(solver))
    if is_built_in and not any(map(callable, options_of(solver).values())):
        return entrant_for(solver)
    return own_solver(solver, is_built_in=is_built_in)
