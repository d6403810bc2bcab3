"""A comparison for someone who is new to it: few columns, plain words, and what to try next."""

from collections.abc import Iterator
from statistics import fmean

from solvers.core.monitor import Stats
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.scoring.curves import by_parameter
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Ranking, Score
from solvers.lab.views.conclusions import marks_explained, mean
from solvers.lab.views.sentences import WORK, work_measure
from solvers.lab.views.tables import (
    Table,
    asked_for,
    baseline_table,
    breakdown_tables,
    spread_table,
)
from solvers.lab.views.text import count, marked, plural, printable
from solvers.registry import BUILT_IN
from solvers.sudoku.grid import grid_of

WIDTH = 80
BY_TIME, COUNTS = ["mean time", "dead ends"], ["nodes", "dead_ends", "checks"]  # the columns
NEXT = """Try next, with `sudoku-solvers` in front:
  explain hard --out replay.html    watch three searches, step by step
  compare --details                 medians, ratios and how sure they are
  list                              all the solvers and puzzle sets"""


def is_first_run(findings: Findings) -> bool:
    """The usual solvers on one kind of small grid, as `compare.py` runs them with no option."""
    names = findings.manifest.solvers
    is_usual = len(names) > 4 and all(n in BUILT_IN and BUILT_IN[n].by_default for n in names)
    is_small = len(findings.rankings) == 1 and findings.rankings[0].family.side in range(10)
    return is_usual and is_small and not findings.counter


def example(findings: Findings) -> list[str]:
    """The first puzzle that was solved, beside its solution."""
    for run in (run for run in findings.runs if run.verdict is Verdict.SOLVED):
        like = findings.grids.get(run.puzzle)
        if not like or like.words or findings.instances[run.puzzle].rules_text:
            continue  # under a setter's words, this may not be its solution
        before = marked(grid_of(run.grid, like), set())
        after = marked(grid_of(run.solutions[0], like), set())
        notes = ["", "One of the puzzles, and", "its solution. Each row,", "column and box must"]
        notes += ["hold every digit once.", *[""] * len(before)]
        return [f"{a}  {b}  {note}" for a, b, note in zip(before, after, notes, strict=False)]
    return []


def tables_of(findings: Findings, ranking: Ranking) -> list[Table]:
    """Under a table of families, the rest is kept short: `--details` has it all."""
    swept = breakdown_tables(findings, ranking) if by_parameter(findings, ranking) else []
    own = [_ranking(findings, ranking), *swept]
    if not findings.has_families:
        return own + asked_for(findings, ranking)
    asked = list(filter(None, [baseline_table(findings, ranking), spread_table(findings, ranking)]))
    return own + asked if asked or ranking.puzzles[1:] else []


def _ranking(findings: Findings, ranking: Ranking) -> Table:
    # Puzzles whose givens clash are not timed, but do count.
    puzzles = [each.name for each in findings.finished if each.family == ranking.family]
    puzzles = [name for name in puzzles if name not in findings.unconfirmed]
    titles = [name.replace("_", " ") for name in COUNTS] if findings.counter else BY_TIME
    lines = [["solver", "idea", "proved" if ranking.measure.is_of_proofs else "right", *titles]]
    for score in ranking.scores:
        right = sum(findings.timings[score.name][puzzle].answered for puzzle in puzzles)
        counted = [timing.means for timing in ranking.timings[score.name]]
        figures = [score.trouble, *["-"] * len(titles)]
        if score.rank and findings.counter:
            figures = [f"{right}/{len(puzzles)}", *_mean_counts(ranking, score, counted)]
        elif score.rank:
            figures = [f"{right}/{len(puzzles)}", mean(ranking, score), _work(counted)]
        lines.append([printable(score.name), _idea(findings, score.name), *figures])
    width = sum(max(map(len, column)) + 2 for column in zip(*lines, strict=True)) - 2
    has_ideas = width <= WIDTH and len({line[1] for line in lines[1:]}) > 1
    header, *rows = (line if has_ideas else [line[0], *line[2:]] for line in lines)
    fastest = "the soonest proof" if ranking.measure.is_of_proofs else "the fastest solver"
    best = f"the fewest {findings.measure}" if findings.counter else fastest
    title = f"{printable(ranking.title)}, {plural(len(puzzles), findings.noun)}, {best} first"
    return Table(title, header, rows, text_columns=1 + has_ideas)


def _idea(findings: Findings, solver: str) -> str:
    entry = BUILT_IN.get(solver.partition(":")[0])
    if findings.counter:  # the counts need the room
        return ""
    return entry.approach if entry and solver not in findings.manifest.ways else ""


def _work(counted: list[Stats]) -> str:
    """The mean, since the median of most solvers is 0."""
    if not (name := work_measure(*counted)):
        return "-"
    counts = [getattr(stats, name) for stats in counted]
    return count(fmean(n for n in counts if n is not None)) + WORK[name][0]


def _mean_counts(ranking: Ranking, score: Score, counted: list[Stats]) -> Iterator[str]:
    for name in COUNTS:
        counts = [getattr(stats, name) for stats in counted]
        if name == ranking.measure.counter:
            yield mean(ranking, score)
        else:
            yield "-" if None in counts else count(fmean(counts))


def legend(findings: Findings) -> str:
    # A table of families has explained these already.
    marks = [] if findings.has_families else marks_explained(findings.rankings)
    if findings.counter:
        counts = (
            f"Each figure is the mean for a {findings.noun}. A node is a value tried, a dead end a "
            "branch given up, and a check one look at a constraint."
        )
        return " ".join([counts, *marks])
    rows = [row for ranking in findings.rankings for row in ranking.timings.values()]
    used = {work_measure(*(timing.stats for timing in row)) for row in rows}
    is_cut = any(s.rank and s.answered + s.unknown < s.puzzles for s in findings.scores)
    noun = findings.noun
    each = f"a {noun} that it answered" if is_cut else f"a {noun}"
    sentences = [f"Dead ends are the branches that a search had to give up, on average for {each}."]
    if "conflicts" in used:
        sentences.append("* The library's own count of its failures.")
    if "nodes" in used:
        sentences.append("** Values tried, as it counts no dead ends.")
    sentences += marks
    sentences.append(f"A {noun} is cross-checked when two or more solvers answered it.")
    return " ".join(sentences)
