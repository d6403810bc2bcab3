"""Advice that only a look at all of a solver's runs can give."""

import re
from dataclasses import replace

from solvers.harness.run import Run, Verdict
from solvers.harness.store.manifest import Manifest

_WRONG_TYPE = re.compile(r"(Type|Attribute|Key|Index|Value|Assertion)Error")


def with_advice(runs: list[Run], manifest: Manifest) -> list[Run]:
    """Suggest `--takes` where a function has stumbled on every puzzle as if on its form."""
    forms = {name: given.get("takes") for name, given in manifest.solvers.items()}
    suspects = set(manifest.of_kind("function"))
    for run in runs:
        # A wrong form can also make it find no blank, and return as if there were no solution.
        by_luck = run.verdict in (Verdict.INVALID, Verdict.UNSOLVABLE) or "." not in run.grid
        if not (_stumbled(run) or by_luck):
            suspects.discard(run.solver)
    hint = "\nIt was given the puzzle as `{}`. If it expects another form, name that with --takes."
    return [
        replace(run, message=run.message + hint.format(forms[run.solver]))
        if run.solver in suspects and _stumbled(run)
        else run
        for run in runs
    ]


def _stumbled(run: Run) -> bool:
    if run.verdict is Verdict.CRASHED:
        return bool(_WRONG_TYPE.match(run.message))
    return run.verdict is Verdict.WRONG and "there is no solution" in run.message
