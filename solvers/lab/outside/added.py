"""An added solver as the harness meets it."""

import pickle
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from solvers.core.solver import Refusal
from solvers.lab.harness.connecting import Connectable
from solvers.lab.harness.workers.spec import Adapter, Claim, Record, SolverSpec, unsupported
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.lab.outside.choose import NOT_CONNECTED, choose
from solvers.lab.outside.find.starts import Start, rival_files
from solvers.lab.outside.trial import Trial
from solvers.lab.outside.ways import FILE, Way, way_from
from solvers.sudoku.shapes import Box

LOAD_LIMIT = 10.0  # seconds for an import


@dataclass(frozen=True, kw_only=True)
class AddedSpec(Connectable):
    starts: Sequence[Start]
    load: Callable[[Way], Adapter]
    apart: bool = True
    folder: Path | None = None  # of a submission that may have several files
    other_names: Sequence[str] = ()  # longer ones, in case its own is taken

    def connect(self, box: Box, supervisor: Supervisor) -> Record | Claim:
        found = self.failure or choose(self.starts, Trial(self.called, box, supervisor))
        if isinstance(found, Claim):
            if found.cause == NOT_CONNECTED and box != (3, 3):  # it may be written for 9x9 alone
                usual = choose(self.starts, Trial(self.called, (3, 3), supervisor))
                return usual if isinstance(usual, Claim) else unsupported(Refusal(box[0] * box[1]))
            return found
        if found.kind == "program" and not found.file and not found.out.startswith(FILE):
            found = replace(found, apart=False)  # a command that writes no file runs where it is
        rivals = rival_files(self.folder, self.starts, found.file) if self.folder else ()
        return asdict(replace(found, rivals=rivals))

    def recalled(self, stored: Record) -> Record | None:
        """A stored way as the source offers it now. A folder's own text is never run."""
        old = way_from(stored)
        way = next((w for start in self.starts for w in start.ways() if old.covers(w)), None)
        found = {
            key: getattr(old, key)
            for key in ("out", "tail", "apart", "rivals", "others", "failing")
        }
        return asdict(way) | found if way else None

    def connected(self, way: Record) -> SolverSpec:
        return self.called(way_from(way))

    def called(self, way: Way) -> SolverSpec:
        return SolverSpec(
            self.name,
            pickle.dumps(partial(self.load, way)),
            self.settings,
            load_limit=LOAD_LIMIT,
            contained=True,
            apart=self.apart,
            confinement=self.confinement,
            stays_loaded=way.kind not in ("program", "minizinc"),
        )

    def difference(self, settings: Record, way: Record | None) -> str | None:
        """It may be named anew, as long as it is called as before."""
        if not way:
            return super().difference(settings, way)
        free = ["kind", "takes", "file", "entry"]
        if self.settings["kind"] != "program":
            free.append("add")
        if changed := super().difference(settings | {k: self.settings.get(k) for k in free}, way):
            return changed
        cause = f"solver {self.name} was called in a way that --add or --takes rules out"
        return None if self.recalled(way) else f"{cause}: {way_from(way)}"


def named_apart(added: list[AddedSpec], taken: Collection[str]) -> list[AddedSpec]:
    """Give each its shortest name that no other solver has."""
    names = [each.name for each in added]
    for level in range(2):
        counts = Counter([*names, *taken])
        for index, each in enumerate(added):
            if counts[names[index]] > 1 and each.other_names[level:]:
                names[index] = each.other_names[level]
    used, named = set(taken), []
    for name, each in zip(names, added, strict=True):
        numbered = (f"{name}~{number}" for number in range(2, len(used) + 3))
        used.add(free := next(option for option in (name, *numbered) if option not in used))
        named.append(replace(each, name=free))
    return named
