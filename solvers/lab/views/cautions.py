"""What a reader should know before trusting the table. Each function gives one kind of note."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from solvers.lab.harness.run import Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.outside.ways import of_kind, way_from
from solvers.lab.views.sentences import left_out
from solvers.lab.views.text import first_few, plural
from solvers.sudoku.shapes import in_words
from solvers.sudoku.words import Words

MOST_DOUBTS = 10
MOST_NAMED = 3


def cautions(findings: Findings) -> list[str]:
    kinds = (progress, _conditions, _ratios, _added, _unranked, _puzzles, _unsolvable, _uniqueness)
    notes = [note for kind in kinds for note in kind(findings)]
    return notes + list(islice(_doubts(findings), MOST_DOUBTS))


def remarks(findings: Findings) -> dict[str, str]:
    """For each solver, the first misbehaviour that was not a failure."""
    found: dict[str, str] = {}
    for run in findings.runs:
        if run.message and run.ending in (Verdict.SOLVED, Verdict.OPTIMAL, Verdict.TIMEOUT):
            found.setdefault(run.solver, run.message)
    return found


def progress(findings: Findings) -> Iterator[str]:
    if len(findings.runs) < (planned := findings.manifest.planned_runs):
        yield (
            f"Unfinished: {len(findings.runs):,} of {planned:,} runs are done. "
            f"The ranking covers the {plural(len(findings.finished), 'puzzle')} that all have had."
        )


def _conditions(findings: Findings) -> Iterator[str]:
    """Whatever makes the runs' times unlike each other."""
    environments = findings.manifest.environments
    if len(machines := sorted({run.machine for run in findings.runs})) > 1:
        yield (
            f"Machines differ: these runs come from {', '.join(machines)}. "
            "Ratios pair runs on the same puzzle, but medians and PAR-2 mix the machines."
        )
    for key in ("processor", "python", "packages", "jobs"):
        if any(where.get(key) != environments[0].get(key) for where in environments):
            yield f"Conditions differ: not all runs had the same {key}."
    if late := findings.manifest.late:
        yield f"Timed later than the others, and not in turns with them: {', '.join(late)}."
    if len({run.timing for run in findings.runs}) > 1:
        yield (
            "These runs were timed in two ways: some on cold caches, by an earlier release, which "
            "makes a quick solver look slower. Use a new --out folder for times that compare."
        )
    if groups := max((where.get("groups", 0) for where in environments), default=0):
        yield (
            f"The solvers ran in {groups} groups, one after another, to stay within the limit on "
            "open files. With a higher ulimit -n, all would take turns."
        )
    if any(where["jobs"] > where["cores"] for where in environments):
        yield "There were more jobs than cores, so the times include waiting for one."


def _ratios(findings: Findings) -> Iterator[str]:
    if any(score.slower and score.slower.both_timed_out for score in findings.scores):
        yield "A ratio marked ~ may be far out, as both solvers were stopped. Raise --timeout."
    if findings.baseline and (lost := [r.title for r in findings.rankings if not r.baseline]):
        cause = "gave a wrong answer" if findings.baseline in findings.wrong else "has no rank"
        yield f"No ratios for {', '.join(lost)}: the baseline {findings.baseline} {cause}."


def _added(findings: Findings) -> Iterator[str]:
    if programs := of_kind(findings.manifest, "program", "minizinc"):
        yield f"Times include process start for {', '.join(programs)}."
    plain = of_kind(findings.manifest, "function", "program", "minizinc", "asp")
    if plain and findings.settings.wanted == 2 and not findings.only_optimises:
        yield f"Asked for one solution only, which is less work: {', '.join(plain)}."
    for solver, record in findings.manifest.ways.items():
        if note := way_from(record).note:
            yield f"{solver}: {note}."
    yield from (f"{solver}: {remark}." for solver, remark in remarks(findings).items())


def _unranked(findings: Findings) -> Iterator[str]:
    """The runs that have no time in the table."""
    settled = sum(puzzle.name not in findings.unconfirmed for puzzle in findings.finished)
    if clashing := settled - sum(len(ranking.puzzles) for ranking in findings.rankings):
        count = plural(clashing, "puzzle")
        yield f"Checked but not timed: {count} whose given digits already break a rule."
    for verdict, what in (
        (Verdict.TIMEOUT, "Timed out"),
        (Verdict.CRASHED, "Crashed"),
        (Verdict.MEMORY, "Out of memory"),
        (Verdict.UNKNOWN, "Gave up"),
    ):
        if names := [run.solver for run in findings.runs if run.ending == verdict]:
            yield f"{what}: {plural(len(names), 'run')} of {', '.join(sorted(set(names)))}."
    refused = defaultdict(set)
    for run in findings.runs:
        if run.refused_rule:
            refused[run.solver].add(run.refused_rule)
    for solver, kinds in refused.items():
        yield f"Rules that {solver} does not take: {', '.join(sorted(kinds))}."
    reasons = defaultdict(set)
    for run in findings.runs:
        is_told = run.variant or (run.grid and not findings.settings.all_solutions)
        if run.verdict is Verdict.UNSUPPORTED and not is_told:
            reasons[run.message].add(run.solver)
    for reason, solvers in islice(reasons.items(), MOST_DOUBTS):
        yield f"Unsupported by {', '.join(sorted(solvers))}: {reason}."
    if uncounted := sorted(
        {score.name for score in findings.scores if score.trouble == "no count"}
    ):
        yield f"Unranked, with no count of {findings.measure}: {', '.join(uncounted)}."


def _puzzles(findings: Findings) -> Iterator[str]:
    if findings.unconfirmed:
        yield left_out(findings)
    shuffled = findings.instances.values() if findings.settings.shuffle else ()
    if fixed := sum(not each.problem.can_be_shuffled() for each in shuffled):
        yield f"Not shuffled: {plural(fixed, 'puzzle')} whose rules keep no symmetry."


def _doubts(findings: Findings) -> Iterator[str]:
    """Solvers are judged on the rules that were read, which may not be all the setter's."""
    carried = {}
    for name, grid in findings.grids.items():
        instance = findings.instances[name]
        if words := grid.words or (instance.rules_text and Words(instance.rules_text)):
            yield f"{name} was run by the rules that were read. {words}"
        if grid.rules and instance.solution and not findings.settings.shuffle:
            carried[name] = instance.solution.line()
    solved = (r for r in findings.runs if r.verdict is Verdict.SOLVED and r.puzzle in carried)
    for name in dict.fromkeys(r.puzzle for r in solved if carried[r.puzzle] not in r.solutions):
        yield f"{name}: our solution is not the one that it carries."


def _unsolvable(findings: Findings) -> Iterator[str]:
    """A typing slip leaves no solution, and solvers that all say so do agree."""
    denials = (run for run in findings.runs if run.verdict in (Verdict.UNSOLVABLE, Verdict.INVALID))
    names = list(dict.fromkeys(run.puzzle for run in denials))
    # The bundled edge cases are meant to have none.
    if names := [name for name in names if findings.instances[name].level != "edge"]:
        listed = first_few(names, MOST_NAMED)
        have = "have" if names[1:] else "has"
        is_named = names[0] in findings.grids or findings.instances[names[0]].source
        asked = "sudoku-solvers diagnose" if is_named else "diagnose(model)"
        yield f"{listed} {have} no solution: `{asked}` says why."


def _uniqueness(findings: Findings) -> Iterator[str]:
    listed = (run for run in findings.runs if run.verdict is Verdict.SOLVED and run.solution_count)
    if counts := {run.puzzle: run.found for run in listed}:
        shown = [f"{count:,} of {name}" for name, count in islice(counts.items(), MOST_DOUBTS)]
        total = f"{sum(counts.values()):,}, of {plural(len(counts), findings.noun)} in all"
        yield f"Solutions listed: {in_words(shown) if len(shown) == len(counts) else total}."
    if findings.settings.check_unique and not findings.only_optimises:
        several = len({run.puzzle for run in findings.runs if run.unique is False})
        one = len({run.puzzle for run in findings.runs if run.unique})
        yield f"Uniqueness: {plural(one, 'puzzle')} with one solution, {several} with more."
