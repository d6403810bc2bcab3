"""The puzzles on which the solvers lie furthest apart, each with the commands to look closer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from heapq import nlargest
from pathlib import PurePath
from statistics import median
from typing import NamedTuple

from solvers.lab.harness.run import RIGHT, UNANSWERED, Run
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Ranking
from solvers.lab.harness.scoring.timings import CLOCK_TICK, Timing, timings_of
from solvers.lab.harness.store.fingerprints import fingerprint
from solvers.lab.outside.ways import of_kind
from solvers.lab.puzzles.stock import names_a_file
from solvers.lab.system import join_command
from solvers.lab.views import sentences
from solvers.lab.views.commands import HERE, spec_from
from solvers.lab.views.text import count, duration, figure, inline
from solvers.registry import BUILT_IN, is_name
from solvers.sudoku.grid import Grid, grid_of

MOST_CARDS = 4
RECORDING = 3.0  # seconds at least for a replay, since to be recorded slows a search
ENDS = 5  # of a long list of solvers, the fastest and the slowest so many are shown
MOST_ADDED = 3  # in one replay


class Separator(NamedTuple):
    title: str
    grid: Grid | None  # as it was timed; a model is not drawn
    rows: list[tuple[str, str, str]]  # solver, time and nodes; or solver, work and time
    commands: list[str]
    file: str  # in the result folder, for a puzzle whose rules are too much for a command line
    where: str  # the folder in which to run the commands, if that matters


def separators(findings: Findings, ranking: Ranking, folder: PurePath = HERE) -> list[Separator]:
    if ranking.is_one_model and not findings.settings.shuffle:  # a card would repeat the table
        return []
    gap = partial(_gap, counter=findings.counter)
    puzzles, solvers = set(ranking.puzzles), set(ranking.sound)
    variants = {name: defaultdict[int, list[Run]](list) for name in ranking.puzzles}
    for run in findings.runs:
        if run.puzzle in puzzles and run.solver in solvers and run.verdict in RIGHT | UNANSWERED:
            variants[run.puzzle][run.variant].append(run)
    widest = [max(each.values(), key=gap) for each in variants.values() if each]
    chosen = nlargest(MOST_CARDS, widest, key=gap)
    return [_card(findings, runs, folder) for runs in chosen if gap(runs) > (0, 1)]


def _gap(runs: Sequence[Run], counter: str | None) -> tuple[int, float]:
    """Where some timed out, the ratio would be the limit over the winner's time, which is noise.

    So those come first, by how many did, and then by the work of the others.
    """
    right = [run for run in runs if run.verdict in RIGHT]
    if len({run.solver for run in runs}) < 2 or not right:
        return 0, 0
    if late := len(runs) - len(right):
        return late, sum(run.dead_ends or run.conflicts or 0 for run in right)
    amounts = defaultdict(list)
    for run in right:
        amount = getattr(run, counter) + 1 if counter else max(run.seconds, CLOCK_TICK)
        amounts[run.solver].append(amount)
    medians = [median(each) for each in amounts.values()]
    return 0, max(medians) / min(medians)


def _card(findings: Findings, runs: Sequence[Run], folder: PurePath) -> Separator:
    name, variant = runs[0].puzzle, runs[0].variant
    timed = timings_of(runs, findings.limit, findings.counter)
    timings = {solver: each[name] for solver, each in timed.items()}
    order = sorted(timings, key=lambda s: (timings[s].amount.high, s))
    late = sum(not timing.answered for timing in timings.values())
    gap = f"{late} of {len(order)} did not answer"
    if not late:
        ends = "least to most work" if findings.counter else "fastest to slowest"
        gap = f"{figure(_gap(runs, findings.counter)[1], 2)}x from {ends}"
    shown = order if len(order) <= 2 * ENDS + 1 else order[:ENDS] + order[-ENDS:]
    rows = [_row(findings, solver, timings[solver]) for solver in shown]
    if shown != order:
        rows.insert(ENDS, (f"({len(order) - len(shown)} others)", "", ""))
    place = f"{name}, variant {variant}" if findings.settings.shuffle else name
    grid, source, file = findings.grids.get(name), findings.instances[name].source, ""
    if grid:  # as it was run: shuffled, and without a setter's words
        grid = grid_of(runs[0].grid, grid)
        file = f"puzzles/{fingerprint([grid.json_line().encode()])[:8]}.json" if grid.rules else ""
    named = file or (inline(grid) if grid else join_command(source))
    shuffled = variant if source and findings.settings.shuffle else None
    run_from = folder if file else HERE
    commands = _commands(findings, named, shuffled, order, run_from) if named else []
    where = ""
    if commands and file:
        where = "that holds this report"
    elif commands and (findings.manifest.ways or names_a_file(findings.instances[name])):
        where = "where the comparison ran"
    return Separator(f"{place}: {gap}", grid, rows, commands, file, where)


def _row(findings: Findings, solver: str, timing: Timing) -> tuple[str, str, str]:
    """A replay stops at one solution, so the nodes of a search for two would not match it."""
    nodes = None if findings.settings.wanted == 2 else timing.stats.nodes
    time = duration(timing.seconds.high) if timing.answered else sentences.unanswered([timing])
    if findings.counter:
        return solver, count(timing.amount.high) if timing.answered else "-", time
    return solver, time, "-" if nodes is None else f"{nodes:,.0f}"


def _commands(
    findings: Findings, source: str, variant: int | None, order: list[str], folder: PurePath
) -> list[str]:
    """Replay some of those that were compared; time again the slowest and the fastest, if they are
    added ones that cannot be watched."""
    ends, settings = [order[-1], order[0]], findings.manifest.solvers
    # `csp` and `csp:mrv` are one solver under two names.
    ours = list({(n.partition(":")[0], repr(settings[n])): n for n in order if is_name(n)}.values())
    specs = {name: spec for name in (*ends, *order) if (spec := spec_from(findings, name, folder))}
    watched = [solver for solver in specs if solver in of_kind(findings.manifest, "class")]
    seen = [name for name in ours if BUILT_IN[name.partition(":")[0]].is_watchable]
    solvers = dict.fromkeys([*seen[-1:], *seen[len(seen) // 2 :][:1], *seen[:1]])

    def command(verb: str, names: Iterable[str], added: list[str], *more: str) -> str:
        limit = max(findings.settings.timeout, RECORDING * (verb == "explain"))
        options = ["--solvers", ",".join(names), "--timeout", f"{limit:g}"]
        options += [word for solver in added for word in ("--add", specs[solver])]
        options += ["--all-solutions"] if findings.settings.all_solutions else []
        if variant is not None:  # `compare` runs all the variants up to that one
            which = ("--variant", variant) if verb == "explain" else ("--shuffle", variant + 1)
            options += map(str, (*which, "--seed", findings.settings.seed))
        return f"sudoku-solvers {verb} {source} {join_command([*options, *more])}"

    commands = []
    if solvers or watched:
        commands.append(command("explain", solvers, watched[:MOST_ADDED], "--out", "replay.html"))
    if unwatched := [solver for solver in ends if solver in specs and solver not in watched]:
        commands.append(command("compare", ours[:1], unwatched))
    return commands
