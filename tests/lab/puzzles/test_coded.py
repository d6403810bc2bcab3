"""`file.py:name` as a source, and problems that are stated for other tools."""

import re
import sys
from pathlib import Path

import pytest

from solvers import Model, PuzzleError, UsageError, compare, solve
from solvers.lab.puzzles.coded import CODED
from solvers.lab.puzzles.sources import Reader
from solvers.rules import AtMost, Automaton, Count, Linear, Predicate, Table

EXAMS = """\
import os
from exam_slots import SLOTS
from solvers import Model, parse
from solvers.rules import Predicate

print("loading")
os.write(1, b"still loading")
model = Model(dict.fromkeys("ab", SLOTS), [Predicate("ab", lambda a, b: print(a) or a > b)])
models = [Model({"a": range(n)}) for n in (1, 2)]
grid = parse(".....1..1.43.31.")
"""


@pytest.fixture(autouse=True)
def exams(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("term").mkdir()
    Path("term/exams.py").write_text(EXAMS)
    Path("term/exam_slots.py").write_text("SLOTS = [1, 2]")


def test_what_it_prints_stays_out_of_the_answers(capfd):
    (instance,) = Reader().read("term/exams.py:model")
    assert solve(instance.problem).solution == {"a": 2, "b": 1}
    out, err = capfd.readouterr()
    assert (out, "still loading" in err) == ("", True)
    assert "exam_slots" not in sys.modules


def test_a_list_is_one_family_and_each_member_can_be_named_again(cli):
    first, second = Reader().read("term/exams.py:models")
    assert first.family == second.family
    (again,) = Reader().read(*second.source)
    assert (again.name, again.problem.domains) == ("exams.py:models:2", {"a": (0, 1)})
    assert cli("solve", "term/exams.py:grid", "--count").out == "2\n"


def test_members_that_share_a_name_can_each_be_named_again():
    code = "from solvers import Model\nall = [Model({'a': [n]}, name='m') for n in (1, 2)]"
    Path("alike.py").write_text(code)
    first, second = Reader().read("alike.py:all")
    (again,) = Reader().read(*second.source)
    assert (first.name, second.name, again.name) == ("m", "m~2", "m~2")


def test_feedback_names_the_file_without_its_folder():
    Path("mine.py").write_text("def solve(model):\n    return {}")
    compare("term/exams.py:model", solvers="mine.py", out="out")
    page = Path("out/feedback/mine.html").read_text("utf-8")
    assert "sudoku-solvers compare exams.py:model --solvers csp --add mine.py" in page


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("\nmodel = 1 / 0", "a.py, line 2: ZeroDivisionError"),
        ("\nmodel = (", "a.py, line 2: SyntaxError"),
        ("raise SystemExit(0)", "a.py, line 1: SystemExit"),
        ("from solvers import Model\nmodel = Model({1: 2})", "a.py, line 2: the domain of 1"),
        ("models = []", "does not define model: did you mean 'models'"),
        ("model = []", "model has no problem in it"),
        ("model = [3]", "must be a Model, a Grid or a list of them, not [3]"),
        (
            "import constraint\nmodel = constraint.Problem()",
            "model is a Problem of python-constraint",
        ),
    ],
)
def test_errors_name_the_place(code, said):
    Path("a.py").write_text(code)
    with pytest.raises(UsageError, match=re.escape(said)):
        list(Reader().read("a.py:model"))


def test_a_drive_letter_is_no_name():
    assert not CODED.fullmatch(r"C:\term\exams.py")
    assert CODED.fullmatch(r"C:\term\exams.py:model")[1] == r"C:\term\exams.py"


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("a.py", "open('ran', 'w')", "name its Model as in a.py:model"),
        ("a.mzn", "array[1..2, 1..3] of int: d = [|1,2,3|4,5,6|];", "a MiniZinc model.*models.md"),
        ("a.txt", "var 1..3: x;\nsolve satisfy;", "a MiniZinc model.*models.md"),
        ("a.lp", "edge(1,2).", "an answer set program.*models.md"),
    ],
)
def test_code_is_only_read_and_is_called_what_it_is(cli, file, text, said):
    Path(file).write_text(text)
    assert re.search(said, cli("solve", file).err)
    assert not Path("ran").exists()


@pytest.mark.parametrize("use", [solve, compare, lambda problem: compare([problem])])
def test_another_librarys_problem_is_named(use):
    from constraint import Problem

    with pytest.raises(PuzzleError, match=r"a Problem of python-constraint.*docs/models.md"):
        use(Problem())


@pytest.mark.parametrize(
    "swapped",
    [
        lambda: Predicate(max, "ab"),
        lambda: Linear(3, "ab"),
        lambda: AtMost(3, "ab"),
        lambda: Table([(1, 2)], "ab"),
        lambda: Count("red", "ab"),
        lambda: Automaton(0, max, 1, "ab"),
    ],
)
def test_the_variables_come_first(swapped):
    with pytest.raises(PuzzleError, match=r"the variables come first, as in \w+\(cells, "):
        Model(dict.fromkeys("ab", (1, 2)), [swapped()])
