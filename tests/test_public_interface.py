"""Programs rely on every line of public_interface.txt. Add to it, and break nothing in it."""

import inspect
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from typing import get_origin

import click
import pytest

import solvers
from solvers import rules, textbook
from solvers.cli.group import commands
from solvers.registry import BUILT_IN, described
from tests.helpers import ROOT

PINNED = (ROOT / "tests" / "public_interface.txt").read_text().splitlines()
RETURNED_ONLY = (solvers.Comparison, solvers.Replay)


def signature(function):
    """Without annotations, which may change freely."""
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def lines_of(name, thing, inherited):
    if not inspect.isclass(thing):
        yield name + signature(thing)
    elif issubclass(thing, Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in thing)
    elif issubclass(thing, Exception):
        yield f"{name} is a {', '.join(base.__name__ for base in thing.__mro__[1:-3]) or 'plain'}"
    else:
        yield name + ("" if thing in RETURNED_ONLY else signature(thing))
        if is_dataclass(thing):
            yield f"{name} has {', '.join(field.name for field in fields(thing))}"
        yield from (f"{name} takes {option}" for option in described(thing))
        owners = thing.__mro__[::-1] if inherited else [thing]
        for key, member in {k: v for owner in owners for k, v in vars(owner).items()}.items():
            if not key.startswith(
                ("_", "OPTIONS", "fewest", "most", "is_set")
            ) and not inspect.ismemberdescriptor(member):
                yield f"{name}.{key}" + (signature(member) if inspect.isfunction(member) else "")


def command_lines():
    context = click.Context(commands)
    for name in commands.list_commands(context):
        yield f"$ {name}"
        for parameter in commands.get_command(context, name).params:
            info = parameter.to_info_dict()
            traits = [
                "flag" * bool(info.get("is_flag")),
                "repeatable" * (parameter.multiple or parameter.nargs == -1),
                "required" * parameter.required,
                "|".join(info["type"].get("choices", ())),
                f"default={info['default']!r}" * bool(info["default"]),
            ]
            yield " ".join(filter(None, [f"$ {name}", *parameter.opts, *traits]))


def interface(*, inherited=False):
    for module, prefix in ((solvers, ""), (textbook, "textbook."), (rules, "rules.")):
        for name in module.__all__:
            thing = getattr(module, name)
            yield from (
                [prefix + name] if get_origin(thing) else lines_of(prefix + name, thing, inherited)
            )
    yield from command_lines()


def test_every_signature_and_option_is_pinned():
    solver_classes = tuple(
        entry.class_name for entry in BUILT_IN.values()
    )  # the registry has these
    assert [n for n in interface() if n not in PINNED and not n.startswith(solver_classes)] == []


def test_every_pinned_line_holds():
    assert sorted(set(PINNED) - set(interface(inherited=True))) == []


@pytest.mark.parametrize(
    "path",
    [
        "backtracking.BacktrackingSolver",
        "best_cell.BestCellSolver",
        "propagation.PropagationSolver",
        "exact_cover.ExactCoverSolver",
        "python_constraint.PythonConstraintSolver",
        "cp_sat.CpSatSolver",
        "sat.SatSolver",
        "csp.CspSolver",
        "min_conflicts.MinConflictsSolver",
        "bitboard.BitboardSolver",
        "grid.Grid",
        "base.Solver",
        "monitor.Monitor",
        "errors.PuzzleError",
        "candidates.digits_in",
    ],
)
def test_the_paths_that_readers_copy_and_result_folders_store(path):
    module, _, name = f"solvers.{path}".rpartition(".")
    assert getattr(import_module(module), name).__module__ == module


def test_what_the_first_solvers_imported_from_the_grid():
    assert {"SYMBOLS", "geometry", "unit_name", "cell_name"} <= set(
        dir(import_module("solvers.grid"))
    )
