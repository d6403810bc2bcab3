"""The examples in the README and docs/ do what they say."""

import doctest
import json
import re
import shlex

import pytest

from tests.helpers import INSTALLED, ROOT, WORKED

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
    runs = json.loads(cli(*arguments, "--json").out)["runs"]
    header, _, *rows = (
        [cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines()
    )
    for run, row in zip(runs, rows, strict=True):
        for title, cell in zip(header, row, strict=True):
            if title != "conflicts":  # these vary with the libraries' versions
                assert str(run[title.replace(" ", "_")]) == cell.replace(",", "")
