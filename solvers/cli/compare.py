"""`sudoku-solvers compare`."""

import click

from solvers.cli.options import COUNT, source_options, timeout_option
from solvers.cli.output import json_option, print_results
from solvers.cli.progress import progress_bar
from solvers.comparing import DEFAULT_SET, Contest, enter, gather_puzzles
from solvers.grid import Box
from solvers.harness.plan import Settings
from solvers.puzzles.sources import Reader


@click.command("compare")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--solvers", metavar="A,B", help="Which solvers to run.  [default: all]")
@timeout_option(1.0, "Seconds allowed for each run.")
@click.option("--repeat", metavar="N", type=COUNT, default=1, help="Take the median of N runs.")
@click.option("--check-unique", is_flag=True, help="Also look for a second solution.")
@source_options
@json_option
def command(
    sources: tuple[str, ...],
    solvers: str | None,
    timeout: float,
    repeat: int,
    check_unique: bool,
    box: Box | None,
    limit: int | None,
    skip_bad: bool,
    as_json: bool,
) -> int:
    """Check that the solvers agree, and time them.

    A SOURCE is a bundled set (see `list`), a file, a folder, a puzzle typed inline, or `-` for
    standard input. The default is the set `standard`.
    """
    settings = Settings(timeout=timeout, repeat=repeat, check_unique=check_unique)
    puzzles = gather_puzzles(sources or DEFAULT_SET, Reader(box, limit, skip_bad))
    contest = Contest(puzzles, enter(solvers), settings)
    try:
        with progress_bar("Comparing", contest.manifest.planned_runs) as progress:
            contest.run(progress)
    except KeyboardInterrupt:
        print_results(contest.results(), as_json=as_json)
        raise
    return print_results(contest.results(), as_json=as_json)
