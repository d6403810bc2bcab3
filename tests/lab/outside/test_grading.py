"""Whatever a submission holds, its author is judged on their solver, and so is everyone else."""

import csv
import os
import re
import shutil
from random import Random

from solvers import compare, get_solver, parse
from solvers.lab.harness.store.folder import load
from solvers.lab.outside import trial
from solvers.lab.outside.specs import added_by
from solvers.lab.outside.ways import way_of
from tests.helpers import ROOT, UNSOLVABLE, WORKED, grids, posix_only
from tests.lab.outside.submissions import CLASS, FILL, solver
from tests.lab.outside.test_choose import command_on, page_of, write
from tests.lab.outside.test_models import CLINGO, MINIZINC, NOTEBOOKS, notebook
from tests.lab.outside.ways import FAULTY, WAYS


def damaged(data, random):
    """With a slip of the kind that an editor, a merge or a download makes."""
    at, to = sorted(random.randrange(len(data) + 1) for _ in range(2))
    litter = [b"\0", b"\xff", b"\t", b"\n ", b"\\n  ", b"(", b'"', b"\\ud800", b"%", b"\\n!", b"$"]
    return random.choice(
        [
            data[:at],
            data[:at] + data[to:],
            data[:to] + data[at:],
            data[:at] + random.choice(litter) + data[at:],
            data.replace(b"    ", b"   ", random.randrange(1, 9)),
            data.decode(errors="replace").encode("utf-16"),
        ]
    )


def damaged_class(folder, copies, seed):
    sources = [(".py", each[0]) for each in (*CLASS.values(), *WAYS.values())]
    for suffix, files in ((".ipynb", NOTEBOOKS), (".lp", CLINGO), (".mzn", MINIZINC)):
        sources += [(suffix, each[0]) for each in files.values()] * 3
    sources = [(suffix, text) for suffix, text in sources if isinstance(text, str)]
    random = Random(seed)
    for number in range(copies):
        suffix, text = random.choice(sources)
        (folder / f"s{number}{suffix}").write_bytes(damaged(text.encode(), random))


def test_every_damaged_copy_is_read(tmp_path):
    damaged_class(tmp_path, 600, seed=0)
    added = added_by(tmp_path, None)
    assert (len(added), [each.failure for each in added if each.failure]) == (
        600,
        [],
    )


BROKEN = {
    "indent.ipynb": (notebook("%pwd\nif 1:\n    x = 1\n  y = 2", FILL), "solved"),
    "only_indent.ipynb": (notebook("def solve(b):\n    x = 1\n  return b"), "crashed"),
    "deep.py": (FILL + "x = " + "1 + " * 2000 + "1", "crashed"),
    "half_a_letter.py": (solver("raise Exception('\\ud800 $\\\\frac{')"), "crashed"),
    "odd_error.py": (solver("class E(Exception):\n  __str__ = None\nraise E"), "crashed"),
    "odd_answer.py": (solver("class A:\n  def __eq__(*_): 1 / 0\nreturn A()"), "crashed"),
    "right.py": (FILL, "solved"),
}


def test_a_broken_submission_stops_no_other(tmp_path):
    write(tmp_path / "class", {name: text for name, (text, _) in BROKEN.items()})
    runs = compare(WORKED, solvers=tmp_path / "class", timeout=20, out=tmp_path / "out").runs
    assert {run.solver: run.verdict for run in runs} == {
        name.partition(".")[0]: verdict for name, (_, verdict) in BROKEN.items()
    }
    assert "IndentationError" in page_of(tmp_path / "out", "only_indent")
    assert len(os.listdir(tmp_path / "out/feedback")) == len(BROKEN)


@posix_only
def test_nor_does_one_that_is_no_plain_file(tmp_path):
    write(tmp_path, {"right.py": FILL, "piped/mine.py": FILL, "looped/.keep": ""})
    os.mkfifo(tmp_path / "piped/pipe.py")
    (tmp_path / "looped/again").symlink_to(".")
    (tmp_path / "gone.py").symlink_to("nowhere")
    (tmp_path / "itself.py").symlink_to("itself.py")
    runs = compare(WORKED, solvers=tmp_path, timeout=20).runs
    assert {run.solver for run in runs if run.verdict == "solved"} == {"right", "piped"}
    assert len(runs) == 5


def test_nor_does_a_scratch_folder_that_is_too_deep_to_remove(tmp_path, monkeypatch):
    def too_deep(path, ignore_errors):
        remove(path, ignore_errors)
        raise RecursionError

    remove = shutil.rmtree
    monkeypatch.setattr(shutil, "rmtree", too_deep)
    write(tmp_path, {"right.py": FILL})
    assert compare(WORKED, solvers=tmp_path, timeout=20).runs[0].verdict == "solved"


def test_a_checkout_beside_a_solver_is_no_part_of_it(tmp_path):
    files = {"solvers/registry.py": "", "solvers/lab/harness/job.py": FILL, "helper.py": FILL}
    mine = "import helper, solvers\nclass Mine(solvers.BestCellSolver): pass"
    write(tmp_path, files | {"mine.py": mine})
    (added,) = added_by(tmp_path / "mine.py", None)
    assert [path.name for path in added.confinement.submission] == ["mine.py", "helper.py"]
    assert [start.way.entry for start in added.starts] == ["Mine"]


def test_a_module_named_like_ours_still_refuses_extra_rules(tmp_path):
    write(tmp_path, CLASS["cyd/"][0])
    (run,) = compare(grids("rules", 1), solvers=tmp_path / "main.py", timeout=20).runs
    assert run.verdict == "unsupported", run.message


def named(name, source=FILL):
    return source.replace("fill", name)


BEST_CELL = """
def fewest(b):
    def options(r, c):
        box = [b[r // 3 * 3 + n // 3][c // 3 * 3 + n % 3] for n in range(9)]
        return sorted(set(range(1, 10)) - {*b[r], *(row[c] for row in b), *box})
    blanks = [(r, c) for r in range(9) for c in range(9) if not b[r][c]]
    if not blanks:
        return True
    r, c = min(blanks, key=lambda cell: len(options(*cell)))
    for b[r][c] in options(r, c):
        if fewest(b):
            return True
    b[r][c] = 0
    return False
"""
SLOW = "import time\ndef {}(b): time.sleep(0.3); return {}(b)\n"
# Each file, the solver that is judged, and the others that are named.
SEVERAL = {
    "plain_first": (named("solve") + BEST_CELL, "fewest", ["solve"]),
    "three": (
        named("solve_faulty", FAULTY) + named("solve_plain") + BEST_CELL,
        "fewest",
        ["solve_faulty", "solve_plain"],
    ),
    "faulty_first": (named("solve", FAULTY) + named("solve_again"), "solve_again", ["solve"]),
    "compared": (
        named("plain")
        + BEST_CELL
        + "def compare_solvers(b): return plain([r[:] for r in b]) and fewest(b)",
        "fewest",
        ["plain"],
    ),
    "one_search": (
        BEST_CELL + SLOW.format("solve_a", "fewest") + "def solve_b(b): return fewest(b)",
        "solve_b",
        ["solve_a"],
    ),
    "classes": (
        f"exec({BEST_CELL!r})\nimport time\n"
        "class A:\n def solve(self, b): time.sleep(0.3); return fewest(b)\n"
        "class B:\n def solve(self, b): return fewest(b)",
        "B.solve",
        ["A.solve"],
    ),
    "subclasses": (
        "import solvers\nclass A(solvers.BacktrackingSolver): pass\n"
        "class B(solvers.BestCellSolver): pass",
        "B",
        ["A"],
    ),
    "by_option": (
        named("plain")
        + SLOW.format("solve_slowly", "plain")
        + BEST_CELL.replace("fewest", "other")
        + "def solve(b, slow=True): return solve_slowly(b) if slow else other(b)",
        "other",
        ["solve_slowly"],
    ),
    "threaded": (
        BEST_CELL + "import threading, time\ndef solve(b):\n time.sleep(0.3)\n"
        " worker = threading.Thread(target=fewest, args=[b]); worker.start(); worker.join()",
        "solve",
        [],
    ),
    "with_helper": (BEST_CELL + SLOW.format("solve", "fewest"), "solve", []),
    "none_works": (named("solve_a", FAULTY) + named("solve_b", FAULTY), "solve_a", ["solve_b"]),
}


def test_of_several_solvers_the_quickest_that_works_is_judged(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(trial, "RACE_SECONDS", 0.5)
    write(tmp_path / "class", {f"{name}.py": text for name, (text, _, _) in SEVERAL.items()})
    out = tmp_path / "out"
    done = cli(
        "compare", WORKED.line(), "--solvers", tmp_path / "class", "--timeout", 20, "--out", out
    )
    with open(out / "ranking.csv", newline="") as file:
        rows = {row["name"]: " ".join(row.values()) for row in csv.DictReader(file)}
    for name, (_, judged, others) in SEVERAL.items():
        way = way_of(load(out)[0], name)
        assert (name, way.entry, sorted(way.others)) == (name, judged, others)
        if others:
            assert all(word in way.note for word in (f"{judged} was judged", *others))
            for text in (" ".join(done.out.split()), page_of(out, name), rows[name]):
                assert way.note in text
    assert "solve_faulty failed on a test puzzle" in way_of(load(out)[0], "three").note
    assert "failed" not in way_of(load(out)[0], "one_search").note
    assert "none_works.py:solve_a" in command_on(page_of(out, "none_works"))


def test_the_puzzle_of_that_race_is_proper_and_in_no_set():
    puzzle = parse(trial.HARD)
    assert get_solver("propagation").count(puzzle) == 1
    assert not any(puzzle.line() in path.read_text() for path in (ROOT / "data").iterdir())


def test_the_programs_of_the_guide_connect(tmp_path):
    programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guide.md").read_text(), re.S)[:4]
    files = {f"program{number}.py": text for number, text in enumerate(programs, 1)}
    guarded = "if __name__ == '__main__':\n" + re.sub("(?m)^", " ", programs[2])
    files |= {
        "guarded.py": guarded,
        "cells.ipynb": notebook(*programs[2].split("\n\n")),
        "faulty.py": programs[2].replace("rows + columns + boxes", "rows + boxes"),
        "misspelt.py": programs[2].replace("getSolution", "getsolution"),
        "misspelt_cell.ipynb": notebook(*programs[2].replace("getS", "gets").split("\n\n")),
        "checked.py": programs[2] + "assert solution[0] == 0",
        # An answer that is left from the last puzzle must not count for the next.
        "kept.py": programs[2].partition("solution =")[0]
        + "for found in problem.getSolutionIter():\n    solution = found\n    break",
    }
    write(tmp_path, files)
    runs = compare([*grids("easy", 2), UNSOLVABLE], solvers=tmp_path, timeout=20).runs
    verdicts = {run.solver: [] for run in runs}
    for run in sorted(runs, key=lambda run: run.puzzle):
        verdicts[run.solver].append(run.verdict)
    for name in ("program1", "program2", "program3", "program4", "guarded", "cells", "kept"):
        assert verdicts[name] == ["solved", "solved", "unsolvable"], name
    assert verdicts["checked"][0] == "solved"
    assert (verdicts["faulty"][0], verdicts["misspelt"][0]) == ("wrong", "crashed")
    for name in ("misspelt", "misspelt_cell"):
        assert "problem.getsolution()" in next(r.message for r in runs if r.solver == name)
    (run,) = compare(WORKED, solvers=tmp_path / "program4.py", timeout=20).runs
    assert run.verdict == "solved"
