"""Decide who takes part in a comparison: built-in solvers, the caller's own, and added ones."""

import os
import pickle
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from solvers import registry
from solvers.core.options import options_of
from solvers.core.solver import Solver
from solvers.errors import UsageError, warn
from solvers.lab.harness.connecting import needs_of
from solvers.lab.harness.plan import Plan, Settings
from solvers.lab.harness.workers.spec import SolverSpec, made_late, spec_for
from solvers.lab.outside.added import named_apart
from solvers.lab.outside.specs import Addable, added_by, is_defined, is_spec, own_solver
from solvers.model.instance import Instance

SolverArgument = registry.SolverLike | Addable

REFERENCE = "cp-sat"  # the surest at proving that no solution exists, at every size


def plan_for(
    instances: Sequence[Instance],
    solvers: SolverArgument | Iterable[SolverArgument] | None,
    add: SolverArgument | Iterable[SolverArgument],
    takes: str | None,
    settings: Settings,
    trust: bool = False,
) -> Plan:
    needs = needs_of(instances)
    if solvers is None:
        solvers = registry.default_names(for_models=needs.has_models)
    given, to_add = solvers_and_specs(solvers, add)
    specs = list(map(_spec_of, given))
    added = [each for text in to_add for each in added_by(text, takes, trust=trust)]
    if takes and not added:
        raise UsageError("--takes goes with --add")
    if takes and needs.has_models and not needs.box:
        raise UsageError("--takes is for Sudoku grids: a function gets a model as a Model")
    for name, count in Counter(spec.name for spec in specs).items():
        if count > 1:
            raise UsageError(f"two solvers are named {name!r}: drop one, or give it another name")
    specs += named_apart(added, [spec.name for spec in specs])
    if not specs:
        raise UsageError("no solvers to compare")
    reference = partial(made_late, partial(registry.get_solver, REFERENCE))
    built_in = frozenset(filter(None, map(registry.built_in_name, given)))
    versions = partial(registry.versions, built_in)
    return Plan(specs, SolverSpec(REFERENCE, pickle.dumps(reference), {}), settings, versions)


def solvers_and_specs(
    solvers: SolverArgument | Iterable[SolverArgument],
    add: SolverArgument | Iterable[SolverArgument],
) -> tuple[list[Solver], list[Addable]]:
    """What a user names, as the solvers that are at hand and the specs of those that are not."""
    # Text in `add` is always one spec: a path may hold a comma, or look like a name.
    named = [solver for each in registry.each_solver(solvers) for solver in _by_name(each)]
    at_hand: list[Solver] = []
    to_add: list[Addable] = []
    for each in named + ([add] if isinstance(add, str) else registry.each_solver(add)):
        is_class = isinstance(each, type) and issubclass(each, Solver)
        is_function = callable(each) and not (is_class or isinstance(each, Solver))
        if is_function or isinstance(each, str | os.PathLike):
            to_add.append(each)
        else:
            at_hand.append(registry.as_solver(each))
    return at_hand, to_add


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


def is_wholly_ours(solver: Solver) -> bool:
    """Whether it is built in, and has no function of the user's as an option."""
    has_function = any(map(callable, options_of(solver).values()))
    return bool(registry.built_in_name(solver)) and not has_function


def _spec_of(solver: Solver) -> SolverSpec:
    if is_wholly_ours(solver):
        return spec_for(solver)
    return own_solver(solver, is_built_in=bool(registry.built_in_name(solver)))
