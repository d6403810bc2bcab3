"""Each form is read back by a program that is not ours."""

import re
import subprocess
import sys

import pytest

from solvers import Model, UsageError, export, get_solver
from solvers.app.api.export import FORMS
from solvers.rules import AllDifferent, Count, Linear, Predicate
from solvers.sudoku.grid import family_of
from solvers.sudoku.shapes import cell_names
from tests.helpers import SEVERAL, WORKED, grids, needs, on_a_full_disk, posix_only

KILLER = next(grid for grid in grids("rules") if family_of(grid) == "killer")


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def by_minizinc(file):
    text = output("minizinc", "--solver", "gecode", "-G", "std", file)
    return dict(zip(cell_names(9), re.findall(r"\d+", text.partition("[")[2]), strict=False))


def by_picosat(file):
    true = set(output("picosat", file).split())
    meanings = re.findall(r"(?m)^c (\d+)\b.*?(r\dc\d) = (\d)", file.read_text())
    return {cell: digit for number, cell, digit in meanings if number in true}


def by_glpsol(file):
    output("glpsol", "--lp", file, "-o", answer := file.with_suffix(".out"))
    return dict(re.findall(r"(r\dc\d)\w*_(\d)\s+\*\s+1 ", answer.read_text()))


def by_cvc5(file):
    return dict(re.findall(r"\((r\dc\d) (\d)\)", output("cvc5", file)))


def by_clingo(file):
    return dict(re.findall(r"holds\((r\dc\d),(\d)\)", output(sys.executable, "-m", "clingo", file)))


each_form = pytest.mark.parametrize(
    ("form", "read"),
    [
        pytest.param("minizinc", by_minizinc, marks=needs("minizinc")),
        pytest.param("dimacs", by_picosat, marks=needs("picosat")),
        pytest.param("lp", by_glpsol, marks=needs("glpsol")),
        pytest.param("smtlib", by_cvc5, marks=needs("cvc5")),
        ("asp", by_clingo),
    ],
)


@each_form
@pytest.mark.parametrize("grid", [WORKED, KILLER], ids=["plain", "killer"])
def test_read_back(cli, tmp_path, grid, form, read):
    assert cli("export", grid.json_line(), "--to", form, "--out", tmp_path).status == 0
    (file,) = tmp_path.iterdir()
    assert file.read_text() == export(grid, form)
    found = read(file)
    cells = [int(found.get(name, d)) for name, d in zip(cell_names(9), grid.cells, strict=True)]
    assert tuple(cells) == get_solver("sat").solve(grid).solution.cells


@each_form
def test_differences_and_counts_read_back(monkeypatch, tmp_path, form, read):
    monkeypatch.setattr("solvers.model.numbered.FEW_PARTNERS", 0)
    a, b, c = names = cell_names(9)[:3]
    constraints = [
        Predicate([a, b], lambda x, y: not -8 <= x - y <= 6),
        Predicate([a, c], lambda x, y: x - y != 7),
        Predicate([c, b], lambda x, y: x <= y),
        Count(names, 1, least=2),
        Count(names, 0, most=0),
    ]
    model = Model(dict.fromkeys(names, range(10)), constraints)
    (file := tmp_path / f"model.{'mzn' if form == 'minizinc' else 'smt2'}").write_text(
        export(model, form)
    )
    assert read(file) == {a: "9", b: "1", c: "1"}


def by_z3(file):
    z3 = pytest.importorskip("z3")
    context = z3.Context()
    text = z3.Z3_eval_smtlib2_string(context.ref(), file.read_text())
    return dict(re.findall(r"\((r\dc\d) (\d)\)", text))


@pytest.mark.parametrize(
    ("form", "read"),
    [
        pytest.param("minizinc", by_minizinc, marks=needs("minizinc")),
        pytest.param("lp", by_glpsol, marks=needs("glpsol")),
        ("smtlib", by_z3),
        ("asp", by_clingo),
    ],
)
@pytest.mark.parametrize(
    ("sense", "weights", "best"),
    [("minimize", (2, -3), "14"), ("maximize", (2, -3), "31"), ("maximize", (0, 0), None)],
)
def test_objectives_read_back(tmp_path, form, read, sense, weights, best):
    a, b, given = names = cell_names(9)[:3]
    objective = {a: weights[0], b: weights[1], given: weights[0]}
    domains = {a: range(1, 4), b: range(1, 5), given: [2]}
    model = Model(domains, [AllDifferent(names)], **{sense: objective})
    (file := tmp_path / f"model{FORMS[form].suffix}").write_text(export(model, form))
    found = read(file)
    assert found[a] + found[b] in ([best] if best else ["13", "14", "31", "34"])


def test_dimacs_refuses_an_objective(cli):
    done = cli("export", "knapsack:3", "--to", "dimacs")
    assert (done.status, done.out) == (2, "")
    assert "no place for an objective: export to lp" in done.err


@needs("picosat")
@pytest.mark.parametrize(
    "problem",
    [SEVERAL, Model(dict.fromkeys("abcdef", range(6)), [Linear("abcdef", 4), AllDifferent("ab")])],
    ids=["grid", "model"],
)
def test_helper_variables_do_not_multiply_a_count(tmp_path, problem):
    (tmp_path / "a.cnf").write_text(export(problem, "dimacs"))
    expected = get_solver("csp").count(problem)
    assert f"s SOLUTIONS {expected}\n" in output("picosat", "--all", tmp_path / "a.cnf")


@pytest.mark.parametrize("form", ["minizinc", "dimacs", "lp", "smtlib", "asp"])
def test_users_names_stay_in_comments(form):
    name = "x\nconstraint false; é"
    text = export(Model({name: ["a\n.", 2], "end": [2, 3]}, [AllDifferent([name, "end"])]), form)
    assert text.isascii()
    assert {line[0] for line in text.splitlines() if "constraint false" in line} == {text[0]}


def test_several_puzzles_need_a_folder(cli, tmp_path):
    assert "--out DIR" in cli("export", "easy", "--to", "lp").err
    assert cli("export", "easy", "--limit", 3, "--to", "dimacs", "--out", tmp_path).status == 0
    assert len(list(tmp_path.glob("*.cnf"))) == 3
    with pytest.raises(UsageError, match="dimacs"):
        export(WORKED, "dimac")


@posix_only
def test_a_full_disk_leaves_nothing_to_block_the_retry(cli, tmp_path):
    arguments = ["export", WORKED.line(), "--to", "dimacs", "--out", tmp_path]
    done = on_a_full_disk(arguments, 1000)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cli(*arguments).status == 0
    (file,) = tmp_path.iterdir()
    assert (file.read_text(), str(file) in done.stderr) == (export(WORKED, "dimacs"), True)
