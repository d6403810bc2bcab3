"""Judge solvers that each list every solution. The lists wait on disk, however long they are."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence

from solvers.lab.harness.judge import Judge
from solvers.lab.harness.workers.spec import LISTING, Claim, SolverSpec
from solvers.model.instance import Instance

LONG = 1000  # solutions
TABLES = """
CREATE TABLE valid (line TEXT PRIMARY KEY);
CREATE TABLE listed (list INT, solution INT, PRIMARY KEY (list, solution)) WITHOUT ROWID;
"""


class ListJudge(Judge):
    """It hears every list before it decides on any, since each may show what another has lost."""

    def __init__(self, instance: Instance, timeout: float, reference: Callable[..., Claim]) -> None:
        super().__init__(instance, timeout, lambda problem, n: reference(problem, n, self.hear))
        self.lists = sqlite3.connect("")  # a temporary file, which goes when this is closed
        self.lists.executescript(TABLES)
        self.heard = self.known = 0  # lists, and different valid solutions

    def hear(self, claim: Claim, lines: Iterable[str]) -> None:
        """Check each solution. If one is wrong or comes twice, the claim is left with just that."""
        self.heard += 1
        claim.list_number, claim.solution_count = self.heard, 0
        for line in lines:
            found = self.lists.execute("SELECT rowid FROM valid WHERE line = ?", [line]).fetchone()
            if not found and self.fault_in(line):
                claim.solutions = [line]
                return
            if not found:
                self.known += 1
                self.lists.execute("INSERT INTO valid VALUES (?)", [line])
            entry = [self.heard, found[0] if found else self.known]
            if not self.lists.execute("INSERT OR IGNORE INTO listed VALUES (?, ?)", entry).rowcount:
                claim.solutions = [line, line]
                return
            claim.solution_count += 1

    def weigh(self, claims: Sequence[tuple[SolverSpec, Claim]]) -> None:
        """Two long lists that agree, one of them ours, spare the wait for the reference's."""
        whole = [spec for spec, claim in claims if claim.solution_count == self.known > LONG]
        if len({spec.name for spec in whole}) > 1 and not all(spec.contained for spec in whole):
            self.all_found = True

    def enough_to_refute(self, wanted: int) -> int:
        return max(self.known + 1, LISTING)

    def lost_by(self, claim: Claim) -> str | None:
        theirs = "SELECT solution FROM listed WHERE list = ?"
        query = f"SELECT line FROM valid WHERE rowid NOT IN ({theirs}) ORDER BY rowid LIMIT 1"
        found = self.lists.execute(query, [claim.list_number]).fetchone()
        if found:
            return str(found[0])
        return None if claim.solutions else super().lost_by(claim)  # one may come with the puzzle

    def close(self) -> None:
        self.lists.close()
