"""Name a problem that is stated for another tool, where it would be taken for a faulty grid."""

from solvers.errors import PuzzleError

ADVICE = "state it as a solvers.Model, as docs/models.md shows"
LIBRARIES = {
    "constraint": "python-constraint",
    "ortools": "OR-Tools",
    "z3": "Z3",
    "minizinc": "MiniZinc",
    "clingo": "clingo",
    "pysat": "PySAT",
    "cpmpy": "CPMpy",
    "pulp": "PuLP",
}


def refuse_foreign(thing: object, place: str = "this") -> None:
    for kind in type(thing).__mro__:
        if library := LIBRARIES.get(kind.__module__.partition(".")[0]):
            raise PuzzleError(
                f"{place} is a {kind.__name__} of {library}, which is not read: {ADVICE}"
            )
