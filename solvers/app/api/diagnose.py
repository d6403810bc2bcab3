"""`diagnose`: whether a puzzle or a model has one solution, and if not, why."""

from solvers.errors import InDoubt, displayed
from solvers.lab.puzzles import diagnosis
from solvers.lab.puzzles.diagnosis import Examiner, GridExaminer, Progress
from solvers.model.model import Model
from solvers.sudoku.formats.reading import as_problem
from solvers.sudoku.grid import Grid, GridLike


class Diagnosis(diagnosis.Diagnosis):
    """What `diagnose` returns. It prints as text, and a notebook draws it."""

    def __str__(self) -> str:
        from solvers.lab.views.diagnosis import as_text

        return as_text(self)

    def _repr_html_(self) -> str | None:
        return displayed("diagnosis_html", self)


def diagnose(
    grid: GridLike | Model, timeout: float | None = None, *, ignore_words: bool = False
) -> Diagnosis:
    """Find up to two solutions; and then a conflict, the spare givens, or each cell's candidates.

    At the time limit it returns what it knows, and `unknown` names what is incomplete.
    """
    return diagnosed(as_problem(grid, ignore_words=ignore_words), timeout, lambda done, total: None)


def diagnosed(grid: Grid | Model, timeout: float | None, progress: Progress) -> Diagnosis:
    result = Diagnosis(grid)
    examiner = GridExaminer if isinstance(grid, Grid) else Examiner
    try:
        examiner(result, timeout, progress).examine()
    except InDoubt as doubt:
        result.doubt = doubt
    return result
