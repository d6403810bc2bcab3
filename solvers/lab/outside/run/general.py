"""Call a function that takes a `Model`, and returns a dict or None."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from reprlib import repr as short
from time import perf_counter
from types import ModuleType
from typing import Any

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor, Stats
from solvers.core.solver import MalformedAnswer
from solvers.errors import PuzzleError
from solvers.lab.harness.handing import HandedModel
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, SolverAdapter, Tell, malformed
from solvers.lab.harness.workers.worker import failure
from solvers.lab.outside.ways import Way
from solvers.model.model import Model
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Bound

CONTRACT = """\
A model needs a Solver, or a function like this (see docs/your-solver.md):
  def solve(model):  # a Model, with its domains and constraints
      return answer  # a dict with a value for each variable, or None if there is no solution
A propagator f becomes a Solver with a last line such as: mine = CspSolver(inference=f)"""


@dataclass
class GeneralAdapter:
    module: ModuleType
    way: Way
    tell: Tell = lambda seconds, line: None
    takes_models = True

    def claim(self, model: object, timeout: float, wanted: int) -> Claim:
        if not isinstance(model, HandedModel):
            return Claim(Verdict.UNSUPPORTED, message="takes a Model, not a Sudoku grid")
        # The source is ours: it comes from `starts`, and never from a stored folder.
        source = self.way.call.replace("{}", self.way.make).removesuffix("(puzzle)")
        function, start = eval(source, vars(self.module)), perf_counter()
        if model.objective:
            rounds = SolverAdapter(_Rounds(function, model), tell=self.tell)
            return replace(rounds.claim(model, timeout, wanted), stats=Stats())  # it counts nothing
        try:
            answer = function(model)
        except BaseException as error:
            claim = failure(error, perf_counter() - start)
            claim.message += "" if model.was_read else f"\n{CONTRACT}"
        else:
            claim = _claim(answer, perf_counter() - start, model.numbers)
        claim.places = ["returned"] * model.was_read
        return claim


class _Rounds(ModelSolver):
    """The function as a solver, which optimises as any does: under ever tighter bounds."""

    takes_inequalities = True

    def __init__(self, function: Callable[[Model], object], handed: HandedModel) -> None:
        super().__init__()
        self.function, self.handed = function, handed

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        bounds = [each for each in model.constraints if isinstance(each, Bound)]
        if (answer := self.function(self.handed.under(bounds))) is not None:
            try:
                yield self.handed.values_in(_line(answer, self.handed.numbers))
            except PuzzleError as error:
                raise MalformedAnswer(str(error)) from None


def _claim(answer: object, seconds: float, numbers: dict[Any, dict[Any, int]]) -> Claim:
    if answer is None:
        return Claim(Verdict.UNSOLVABLE, seconds, exhausted=True)
    try:
        return Claim(Verdict.SOLVED, seconds, [_line(answer, numbers)])
    except PuzzleError as error:
        return malformed(error, seconds, "no value")


def _line(answer: object, numbers: dict[Any, dict[Any, int]]) -> str:
    """Only whole numbers leave the worker."""
    if not isinstance(answer, Mapping):
        wanted = "a dict with a value for each variable, or None if there is no solution"
        raise PuzzleError(f"it returned {short(answer)}, and must return {wanted}")
    for name in (name for name in answer if name not in numbers):
        raise PuzzleError(f"the answer has a value for {name!r}, which is not a variable")
    line = []
    for name, number_of in numbers.items():
        if name not in answer:
            raise PuzzleError(f"the answer has no value for {name!r}")
        try:
            line.append(str(number_of[answer[name]]))
        except (KeyError, TypeError):
            cause = f"{short(answer[name])}, which is not in its domain {short(list(number_of))}"
            raise PuzzleError(f"the answer gives {name!r} the value {cause}") from None
    return " ".join(line)
