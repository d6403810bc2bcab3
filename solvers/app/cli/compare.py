"""`sudoku-solvers compare`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from solvers.app.api.compare import DEFAULT_SET, gather
from solvers.app.api.line_up import plan_for
from solvers.app.cli.options import at_least_one, source_options, timeout_option, trust_option
from solvers.app.cli.output import output_options, print_findings
from solvers.app.cli.progress import progress_bar
from solvers.errors import warn
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.runner import Runner
from solvers.lab.outside.forms import TAKES
from solvers.lab.puzzles.sources import Reader


def _last_form(context: click.Context, option: click.Parameter, forms: list[str]) -> str | None:
    if forms[1:]:
        cause = f"--takes is for all added solvers, so only the last counts ({forms[-1]})"
        warn(f"Warning: {cause}. Without it, each one's form is found by trying.")
    return forms[-1] if forms else None


@click.command("compare")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--solvers",
    metavar="A,B",
    help="Which solvers to run, with any options: csp:first/mrv:arc,cp-sat; or `all`. See `list`.  "
    "[default: the usual ones]",
)
@click.option(
    "--add",
    metavar="SPEC",
    multiple=True,
    help="Add a solver of your own: mine.py[:solve], package.module:name, a .mzn, .lp or .ipynb "
    'file, a folder of them, or "cmd:PROGRAM ARGS". May be repeated.',
)
@click.option(
    "--takes",
    metavar="FORM",
    multiple=True,
    callback=_last_form,
    help=f"How added solvers take a puzzle: {', '.join(TAKES)}.  [default: found by trying]",
)
@trust_option
@click.option(
    "--memory",
    metavar="MB",
    type=at_least_one,
    default=Settings.memory,
    show_default=True,
    help="Memory allowed for each added solver.",
)
@timeout_option(Settings.timeout, "Seconds allowed for each run.")
@click.option(
    "--repeat", metavar="N", type=at_least_one, default=1, help="Take the median of N runs."
)
@click.option("--check-unique", is_flag=True, help="Also look for a second solution.")
@click.option("--all-solutions", is_flag=True, help="Have each solver list every solution.")
@click.option(
    "--shuffle",
    metavar="N",
    default=0,
    help="Run N logically equal variants of each puzzle.",
)
@click.option("--seed", metavar="N", default=0, show_default=True, help="Seed of the variants.")
@click.option("--out", metavar="DIR", help="Keep the runs and write a report; resumes if rerun.")
@click.option(
    "--retry",
    is_flag=True,
    help="With --out, do the failed runs again, and those of a solver that was edited.",
)
@click.option("--jobs", metavar="N", type=at_least_one, default=1, help="Run N puzzles at a time.")
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
@source_options
@output_options
def command(sources: tuple[str, ...], as_json: bool, details: bool, **options: Any) -> int:
    """Check that the solvers agree, and time them.

    A SOURCE is a set or a problem (see `list`), a file, a folder, FILE.py:NAME, a puzzle typed
    inline, or `-` for standard input. The default is the set `standard`.
    """

    def take(*names: str) -> dict[str, Any]:
        return {name: options.pop(name) for name in names}

    settings = Settings(**take(*(field.name for field in fields(Settings))))
    reader = Reader(**take("box", "limit", "skip_bad", "rules", "ignore_words", "colours"))
    instances = gather(sources or DEFAULT_SET, reader)
    plan = plan_for(instances, settings=settings, **take("solvers", "add", "takes", "trust"))
    options["by"] = options["by"] or "time"
    runner, out = Runner(instances, plan, **options), options["out"]
    try:
        with progress_bar("Comparing", runner.manifest.planned_runs) as progress:
            runner.run(progress)
    except KeyboardInterrupt:
        print_findings(runner.findings(), as_json=as_json, details=details)
        if out:
            warn("Interrupted. The same command resumes.")
        raise
    findings = runner.findings()
    print_findings(findings, as_json=as_json, details=details, folder=Path(out) if out else None)
    return 1 if findings.failures else 0
