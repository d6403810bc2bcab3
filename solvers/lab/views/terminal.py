"""A comparison in the terminal, within 80 columns."""

from io import StringIO
from textwrap import fill

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.outside.ways import way_from
from solvers.lab.views import conclusions, first_look, quality, sentences
from solvers.lab.views.cautions import cautions
from solvers.lab.views.commands import replay_of_loss
from solvers.lab.views.failures import Failure, failure_of, failures_by_solver
from solvers.lab.views.tables import Leading, Table, family_tables, tables_of
from solvers.lab.views.text import marked, plural, printable, printable_lines

LINES_SHOWN = 6
UNDERLINED = box.Box("    \n    \n -  \n    \n    \n    \n    \n    \n", ascii=True)


def as_text(findings: Findings, *, details: bool = True) -> str:
    text = StringIO()
    console = Console(file=text, width=80, force_jupyter=False, color_system=None)
    show(findings, console, details=details)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def show(findings: Findings, console: Console, *, details: bool) -> None:
    width = min(console.width, 80)

    def say(text: str = "", style: str = "") -> None:
        for line in printable_lines(text).splitlines() or [""]:
            # A grid on one line stays whole, so that it can be copied.
            wrapped = fill(line, width, break_long_words=False, break_on_hyphens=False)
            console.print(Text(wrapped, style), soft_wrap=True)

    def draw(tables: list[Table]) -> None:
        for table in tables:
            say()
            say(table.title, "bold")
            console.print(_drawn(table), width=width)

    for solver, (run, *others) in failures_by_solver(findings).items():
        more = f" (and {plural(len(others), 'more failed run')})" if others else ""
        say(printable(f"{run.verdict.upper()}: {solver} on {run.puzzle}{more}"), "bold red")
        failure = failure_of(findings, run)
        say("\n".join(filter(None, [failure.note, run.message])))
        if run.verdict == "crashed" and (printed := run.output.splitlines()[-LINES_SHOWN:]):
            say("\n".join(["It printed:", *(f"  {line[:160]}" for line in printed)]), "dim")
        if failure.was_reached and failure.puzzle:
            say("\n".join(_grids(failure)))
        if command := replay_of_loss(findings, run):
            say(f"That is step {run.step:,}, the last that this replay records:")
            console.print(
                Text(printable(command)), soft_wrap=True
            )  # whole, so that it can be copied
        say()
    say(sentences.scope(findings), "bold")
    is_first = not details and not findings.failures and first_look.is_first_run(findings)
    if is_first and (example := first_look.example(findings)):
        say("\n".join(example))
    draw(family_tables(findings))
    if legend := sentences.family_legend(findings):
        say(legend, "dim")
    for ranking in findings.rankings:
        draw((tables_of if details else first_look.tables_of)(findings, ranking))
    for conclusion in conclusions.of(findings.rankings, findings.overall, details=details):
        say("\n" + printable(conclusion))
    if findings.rankings:
        say()
        say((sentences if details else first_look).legend(findings), "dim")
    for each in findings.qualities:
        draw([quality.table(findings, each)])
        say("\n" + printable(quality.conclusion(each)))
    if findings.qualities:
        say("\n" + quality.LEGEND, "dim")
    for solver, record in findings.manifest.ways.items():
        if not (way := way_from(record)).goes_without_saying:
            say(printable(f"{solver}: {way}."), "dim")
    for caution in cautions(findings):
        say(printable(caution))
    say(printable(sentences.agreement(findings)), "bold red" if findings.failures else "bold green")
    if is_first:
        say("\n" + first_look.NEXT)


def _drawn(table: Table) -> RichTable:
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    gap = int(sum(widths) + 2 * len(widths) - 2 <= 80)  # give up spacing before folding a name
    drawn = RichTable(box=UNDERLINED, show_edge=False, pad_edge=False, padding=(0, gap, 0, 0))
    for index, title in enumerate(table.header):
        is_name = index == table.name_column
        widest = max(len(row[index]) for row in table.rows) if table.rows else 0
        may_fold = is_name or len(title) > max(widest, 9)
        drawn.add_column(
            Text(title.replace(":", ": ") if may_fold and not gap else title),  # to fold there
            justify="left" if 0 <= index - table.name_column < table.text_columns else "right",
            overflow="fold",
            # Only names and headings may fold: a number split over two lines misleads.
            min_width=None if is_name else widest,
            no_wrap=not may_fold,
        )
    for row in table.rows:
        drawn.add_row(*(Text(cell, "bold" if isinstance(cell, Leading) else "") for cell in row))
    return drawn


def _grids(failure: Failure) -> list[str]:
    """The puzzle, and the answer with the offending cells in brackets."""
    if not failure.puzzle:
        return []
    lines = str(failure.puzzle).splitlines()
    drawn = len(lines) - len(failure.puzzle.rules)
    puzzle, rules = ["puzzle", *lines[:drawn]], lines[drawn:]
    if not failure.answer:
        return puzzle + rules
    answer = [failure.answer_is, *marked(failure.answer, failure.cells)]
    width = len(puzzle[1])
    if 2 * width + 3 > 80:
        return puzzle + answer + rules
    return [f"{left:{width}}   {right}" for left, right in zip(puzzle, answer, strict=True)] + rules
