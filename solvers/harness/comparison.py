"""The public face of a comparison's results."""

from solvers.harness.results import Results
from solvers.harness.run import Run


class Comparison:
    """What `compare` returns. Printing it gives the command's table."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @property
    def agree(self) -> bool:
        """False if any run was wrong."""
        return not self._results.wrong

    @property
    def cross_checked(self) -> int:
        """How many puzzles at least two solvers answered."""
        return self._results.cross_checked

    @property
    def runs(self) -> list[Run]:
        return list(self._results.runs)

    def __str__(self) -> str:
        from solvers.views.terminal import as_text

        return as_text(self._results)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._results.runs)} runs, agree={self.agree}>"

    def _repr_html_(self) -> str:
        from solvers.views.report import summary_html

        return summary_html(self._results)
