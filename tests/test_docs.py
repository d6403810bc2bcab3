"""The examples in the README and docs/ do what they say."""

import doctest
import re
import shlex

import pytest

from solvers import parse
from tests.helpers import INSTALLED, ROOT, WORKED, WORKED_SOLUTION, python

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
GUIDE = ROOT / "docs" / "guide.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


COMMANDS = [
    line
    for page in PAGES
    for block in blocks(page, "sh")
    for line in block.splitlines()
    if line.startswith("sudoku-solvers ") and "compare inkala.txt" not in line  # see the tables
]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda p: p.name
)
def test_python_examples(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried > failed == 0


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[15:50])
def test_commands(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "submissions").mkdir()
    for name in ("mine.py", "submissions/ann.py"):
        (tmp_path / name).write_text(blocks(ROOT / "docs/your-solver.md", "python")[0])
    (tmp_path / "puzzles.csv").write_text(f"puzzle\n{WORKED.line()}\n")
    (tmp_path / "inkala.txt").write_text(blocks(GUIDE, "text")[0])
    arguments = shlex.split(command, comments=True)[1:]
    if arguments[0] == "compare":
        arguments += ["--limit", "2", *["--solvers", "best-cell"] * ("--solvers" not in arguments)]
    done = cli(*arguments)
    assert done.status == 0, done.out + done.err
    assert "--add" not in command or re.search(r"(mine|ann) +2/2", done.out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("number", range(4))
def test_the_guides_four_programs(number):
    done = python(blocks(GUIDE, "python")[number])
    assert "".join(done.stdout.split()) == WORKED_SOLUTION.line(), done.stderr


OUTPUTS = [block for page in PAGES for block in blocks(page, "text") if block.startswith("$ ")]


@pytest.mark.parametrize("block", OUTPUTS, ids=lambda block: block[17:40])
def test_the_output_that_is_shown(cli, block):
    """Times vary, and so does a library's own count, with its version."""

    def steady(line):
        return re.sub(r"[\d.]+ [mµ]?s\b|[\d.]+\*|--+", "", line).split()

    command, *shown = block.splitlines()
    printed = list(map(steady, cli(*command.split()[2:]).out.splitlines()))
    assert [line for line in shown if steady(line) not in printed] == []


def test_the_conflict_that_the_guide_follows(cli):
    out = cli("explain", blocks(GUIDE, "text")[0].strip(), "--solvers", "cdcl").out
    shown = "".join(blocks(ROOT / "docs/guide/learning.md", "text")).splitlines()
    assert shown
    assert {*shown, shown[-1].replace("57", "301")} <= set(map(str.strip, out.splitlines()))


@pytest.mark.usefixtures("with_plots")
def test_the_hardness_study_on_a_smaller_grid(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (block,) = blocks(ROOT / "docs/guide/hardness.md", "shell")
    making, comparing = (line.split()[1:] for line in block.replace("25", "9").splitlines())
    (tmp_path / making[-1]).write_text(cli(*making[:-2]).out)
    assert cli(*comparing).status == 0
    page = (tmp_path / "phase/report.html").read_text(encoding="utf-8")
    assert re.search(r'<h2 id="(\w+)', page)[1] == "clues"
    assert "The work has no clear peak for " in page  # a grid so small is easy throughout


def test_a_file_of_constraints_and_a_grid():
    grid = parse(blocks(ROOT / "docs/rules.md", "text")[0])
    assert (len(grid.rules), grid.cells.count(3)) == (1, 2)


def test_ci_runs_the_readme_test_command():
    assert blocks(PAGES[0], "sh")[0].splitlines()[1] in (ROOT / ".ci/run").read_text()


TABLES = [
    found
    for page in PAGES
    for found in re.findall(
        r"sudoku-solvers (compare inkala.*)\n```\n\n((?:\|.*\n)+)", page.read_text("utf-8")
    )
]


@pytest.mark.parametrize(("command", "table"), TABLES, ids=[command[42:] for command, _ in TABLES])
def test_the_guides_tables_are_what_their_commands_give(cli, command, table):
    if "minizinc" in command and "minizinc" not in INSTALLED:
        pytest.skip("no minizinc on PATH")
    arguments = command.replace("inkala.txt", blocks(GUIDE, "text")[0]).split()
    printed = [line.split() for line in cli(*arguments).out.splitlines()]
    header, _, *rows = (
        [cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines()
    )
    for name, *cells in rows:
        line = next(words for words in printed if words[:1] == [name])
        if "--by" in command:
            counts = dict(zip(["nodes", "dead ends", "checks"], line[2:], strict=True))
            assert [counts[title] for title in header[1:]] == cells
        elif "conflicts" not in header:  # those vary with the libraries' versions
            assert " ".join(cells) in " ".join(line)
