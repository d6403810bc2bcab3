"""An added solver as the harness meets it."""

import pickle
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from solvers.core.solver import Refusal
from solvers.lab.harness.connecting import Connectable, Needs
from solvers.lab.harness.workers.spec import Adapter, Claim, Record, SolverSpec, unsupported
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.lab.outside.choose import NOT_CONNECTED, choose
from solvers.lab.outside.find.starts import Start, rival_files
from solvers.lab.outside.for_models import attempts_on_a_model, choose_for_models
from solvers.lab.outside.trial import Trial
from solvers.lab.outside.ways import FILE, THE_MODEL, Way, way_from
from solvers.sudoku.shapes import Box

LOAD_LIMIT = 10.0  # seconds for an import


@dataclass(frozen=True, kw_only=True)
class AddedSpec(Connectable):
    starts: Sequence[Start]
    load: Callable[[Way], Adapter]
    apart: bool = True
    folder: Path | None = None  # of a submission that may have several files
    other_names: Sequence[str] = ()  # longer ones, in case its own is taken

    def connect(self, needs: Needs, supervisor: Supervisor) -> Record | Claim:
        found = self.failure or self._way(needs, partial(Trial, self.called, supervisor=supervisor))
        if isinstance(found, Claim):
            return found
        if found.kind == "program" and not found.file and not found.out.startswith(FILE):
            found = replace(found, apart=False)  # a command that writes no file runs where it is
        rivals = rival_files(self.folder, self.starts, found.file) if self.folder else ()
        return asdict(replace(found, rivals=rivals))

    def _way(self, needs: Needs, trial: Callable[[Box], Trial]) -> Way | Claim:
        box = needs.box
        attempts = attempts_on_a_model(self.starts, trial((3, 3))) if needs.has_models else []
        # Beside grids, a function is for models only if it has looked into one.
        if not box or any(found.claim.places for found in attempts):
            return choose_for_models(self.starts, attempts)
        found = choose(self.starts, trial(box))
        if isinstance(found, Claim) and found.cause == NOT_CONNECTED and box != (3, 3):
            usual = choose(self.starts, trial((3, 3)))  # it may be written for 9x9 alone
            return usual if isinstance(usual, Claim) else unsupported(Refusal(box[0] * box[1]))
        return found

    def recalled(self, stored: Record) -> Record | None:
        """A stored way as the source offers it now. A folder's own text is never run."""
        old = way_from(stored)
        ways = (way for start in self.starts for way in (*start.ways(), start.way_for_models))
        way = next((way for way in ways if way and old.covers(way)), None)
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
            takes_the_model=way.layout == THE_MODEL,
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
