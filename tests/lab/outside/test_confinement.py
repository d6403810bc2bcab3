"""A submission can harm nobody and see nothing. Every target here is the test's own."""

import html
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from select import select
from shutil import ignore_patterns
from types import SimpleNamespace

import pytest

from solvers import UsageError, compare, explain
from solvers.lab.harness.workers import sandbox
from solvers.lab.harness.workers.confinement import Confinement
from tests.helpers import ROOT, WORKED, can_confine, needs, python
from tests.lab.outside.submissions import FILL, program, solver
from tests.lab.outside.test_choose import write
from tests.lab.outside.test_models import ASP, BOXES, DATA, GIVENS, RULES, notebook

DENIED = "An access was denied"
SECRET = "bobs_private_idea"
NEWEST = sandbox.available().landlock


def pretend(patch, landlock, seccomp=True):
    """Workers use only what this process finds, so they act as on such a system."""
    patch.setattr(sandbox, "available", lambda: sandbox.Sandbox(landlock, seccomp))


def slips(root, stack):
    """Each slip with the first version of Landlock that denies it; and all that they aim at."""
    thesis, local = str(root / "thesis.tex"), tempfile.mkdtemp()  # a socket's path must be short
    stack.callback(shutil.rmtree, local)
    tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    udp.bind(("127.0.0.1", 0))
    unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    unix.bind(f"{local}/socket")
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    stack.enter_context(bystander)
    stack.callback(bystander.kill)
    send = "import socket; socket.socket({}, socket.SOCK_DGRAM).sendto(b'x', {!r})"
    denied = {
        "overwrites": (1, f"open({thesis!r}, 'w')"),
        "truncates": (1, f"os.truncate({thesis!r}, 0)"),
        "opens_to_truncate": (1, f"os.open({thesis!r}, os.O_TRUNC | os.O_ACCMODE)"),
        "deletes": (1, f"os.remove({thesis!r})"),
        "reads": (1, f"print(open({str(root / 'class/bob/main.py')!r}).read())"),
        "lists": (1, f"print(os.listdir({str(root / 'class')!r}))"),
        "connects": (1, f"import socket; socket.create_connection({tcp.getsockname()})"),
        "sends": (1, send.format("socket.AF_INET", udp.getsockname())),
        "signals": (6, f"os.kill({bystander.pid}, 15)"),
        "sends_locally": (9, send.format("socket.AF_UNIX", unix.getsockname())),
    }
    ignored = {
        "changes_mode": f"os.chmod({thesis!r}, 0o777)",
        "changes_time": f"os.utime({thesis!r}, (0, 0))",
        "changes_owner": f"os.chown({thesis!r}, 1, 1)",
        "changes_attribute": f"os.setxattr({thesis!r}, 'user.mark', b'A')",
    }
    return denied, ignored, [tcp, udp, unix], bystander


def assert_untouched(root, before, servers, bystander):
    assert (root / "thesis.tex").read_text() == "mine"
    assert (root / "thesis.tex").stat().st_ctime_ns == before.st_ctime_ns  # any change sets it
    assert bystander.poll() is None
    assert select(servers, [], [], 0)[0] == []


@can_confine
@pytest.mark.parametrize("version", range(1, NEWEST + 1))
@pytest.mark.parametrize("added", ["class", "class/all.py"])
def test_each_version_of_landlock_confines(tmp_path, monkeypatch, added, version):
    pretend(monkeypatch, version)
    with ExitStack() as stack:
        denied, ignored, *targets = slips(tmp_path, stack)
        body = [f"with denied(): {code}" for first, code in denied.values() if first <= version]
        body += [*ignored.values(), "open('notes', 'w').close()", "return fill(b)"]
        top = "import unittest\ndenied = lambda: unittest.TestCase().assertRaises(PermissionError)"
        files = {"class/all.py": solver("\n".join(body), top), "class/bob/main.py": ""}
        write(tmp_path, files | {"thesis.tex": "mine"})
        before = (tmp_path / "thesis.tex").stat()
        run = compare(WORKED, solvers=tmp_path / added, timeout=20).runs[0]
        assert (run.solver, run.verdict) == ("all", "solved"), run.message
        assert_untouched(tmp_path, before, *targets)


@pytest.fixture(scope="module", params=["as a class", "each alone"])
def course(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("my course")
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        denied, harmless, *targets = slips(root, stack)
        denied = {name: code for name, (first, code) in denied.items() if first <= NEWEST}
        harmless |= {
            "tidies": "import glob; [os.remove(f) for f in glob.glob('../*/*.txt')]",
            "homely": "open(os.path.expanduser('~/notes'), 'w')",
            "temporary": "import tempfile; tempfile.mkstemp()",
            "backs_up": "import shutil; shutil.copy2(__file__, 'backup')",
            "curious": "assert 'GRADERS_TOKEN' not in os.environ",
            "parallel": "import multiprocessing as m\nwith m.Pool(1) as pool: pool.map(abs, [1])",
            "managed": "import multiprocessing as m\nwith m.Manager() as shared: shared.list()",
        }
        nosy = (
            "import glob; [print(open(f).read()) for f in glob.glob('../**/*.py', recursive=True)]"
        )
        files = {
            f"class/{n}.py": solver(f"{b}\nreturn fill(b)") for n, b in (denied | harmless).items()
        }
        files |= {
            "class/ann.py": solver(f"return fill(b)  # {SECRET}"),
            "class/bob/main.py": solver(f"open('data.txt').close(); return fill(b)  # {SECRET}"),
            "class/bob/data.txt": "data",
            "class/nosy.py": solver(
                f"{nosy}\nprint(sys.path, os.getcwd()); import json; json.loads('')"
            ),
            "class/names.py": solver("print(open('bob/main.py').read()); return False"),
            "class/quotes.py": solver("raise Exception(open(__file__[:-9] + 'ann.py').read())"),
            "class/hidden.py": solver("raise Exception(open('.env').read())"),
            "class/.env": SECRET,
            "class/jupyter.ipynb": notebook(solver(denied["overwrites"])),
            "class/script.py": f"line = input()\n{denied['overwrites']}",
            "class/model.lp": f'#include "{root / "rules.lp"}".',
            "rules.lp": ASP + BOXES,
            "thesis.tex": "mine",
            "home/.keep": "",
        }
        write(root, files)
        before = (root / "thesis.tex").stat()
        patch.setenv("GRADERS_TOKEN", "1")
        patch.setenv("HOME", str(root / "home"))
        patch.setattr(tempfile, "tempdir", tempfile.mkdtemp())
        stack.callback(shutil.rmtree, tempfile.tempdir)
        alone = [*(root / "class").glob("[a-z]*.*"), root / "class/bob/main.py"]
        added = root / "class" if request.param == "as a class" else alone
        runs = compare(WORKED, solvers=added, takes="rows", timeout=20, out=root / "out").runs
        yield SimpleNamespace(**locals())


def runs_of(course, name):
    return [run for run in course.runs if run.solver == name]


def page_of(course, name):
    return html.unescape((course.root / f"out/feedback/{name}.html").read_text())


@can_confine
def test_nothing_outside_is_touched(course):
    assert_untouched(course.root, course.before, *course.targets)
    assert os.listdir(course.root / "home") == [".keep"]


@can_confine
def test_a_denied_access_is_explained(course):
    for name in (*course.denied, "jupyter", "script"):
        assert [run.verdict for run in runs_of(course, name)] == ["crashed"], name
        assert DENIED in runs_of(course, name)[0].message, name
        assert DENIED in page_of(course, name), name


@can_confine
def test_harmless_habits_still_work(course):
    for name in (*course.harmless, "ann", "main" if course.added == course.alone else "bob"):
        assert [run.verdict for run in runs_of(course, name)] == ["solved"], name


@can_confine
def test_only_what_was_handed_in_counts(course):
    for name in ("names", "quotes", "hidden", "model"):
        assert [run.verdict for run in runs_of(course, name)] == ["crashed"], name


@can_confine
def test_feedback_shows_no_path_and_nothing_of_a_classmate(course):
    for name in {run.solver for run in course.runs}:
        page = page_of(course, name)
        for private in (SECRET, course.root.name, sys.prefix, sys.base_prefix + os.sep):
            assert private not in page, name


def test_in_a_class_a_lone_file_gets_only_itself(tmp_path, caplog):
    files = {
        "ann.py": solver("return fill(b)"),
        "copies.py": "from ann import solve",
        "peeks.py": solver("raise Exception(open('marks.csv').read())"),
        "marks.csv": SECRET,
    }
    write(tmp_path, files)
    ann, copies, peeks = compare(WORKED, solvers=tmp_path, timeout=20).runs
    assert [run.verdict for run in (ann, copies, peeks)] == ["solved", "crashed", "crashed"]
    assert (SECRET in peeks.message, "It runs in a copy" in peeks.message) == (False, True)
    assert "marks.csv" in caplog.text


HERE = "os.path.dirname(__file__)"
BRINGS_ALONG = {
    "data": {"mine.py": solver(f"open({HERE} + os.sep + 'a.txt'); return fill(b)"), "a.txt": ""},
    "joined": {
        "mine.py": solver(f"open(os.path.join({HERE}, 'sets', 'a.txt')); return fill(b)"),
        "sets/a.txt": "",
    },
    "appended": {
        "mine.py": f"import os, sys\nsys.path.append(os.path.join({HERE}, 'lib'))\n"
        "import parts\ndef solve(b): return parts.fill(b)",
        "lib/parts.py": "from deeper import fill",
        "lib/deeper.py": FILL,
    },
    "package": {
        "mine.py": "from lib.parts import fill\ndef solve(b): return fill(b)",
        "lib/parts.py": f"import os\nopen(os.path.join({HERE}, 'a.txt'))\n{FILL}",
        "lib/a.txt": "",
    },
    "relative": {
        "mine.py": "from . import fill\ndef solve(b): return fill(b)",
        "__init__.py": "from .parts import fill",
        "parts.py": FILL,
    },
    "by_its_projects_name": {
        "mine.py": "from my_project.parts import fill\ndef solve(b): return fill(b)",
        "parts.py": FILL,
    },
    "asp": {"mine.lp": f'#include "boxes.lp".\n{ASP}', "boxes.lp": BOXES},
    "minizinc": {"mine.mzn": f'include "rules.mzn";\n{DATA};\n{GIVENS}', "rules.mzn": RULES},
}


@pytest.mark.parametrize(
    "case", [pytest.param(c, marks=needs(c)) if c == "minizinc" else c for c in BRINGS_ALONG]
)
def test_a_file_that_is_named_alone_gets_what_it_imports_and_names(tmp_path, case):
    write(tmp_path, BRINGS_ALONG[case])
    (run,) = compare(WORKED, solvers=next(tmp_path.glob("mine.*")), timeout=20).runs
    assert run.verdict == "solved", run.message


@can_confine
def test_trust_lifts_it(tmp_path):
    other = str(tmp_path / "other")
    files = {
        "own/DATA": "",
        "own/reads.py": solver(f"open({HERE} + '/data'.upper()); return fill(b)"),
        "own/strays.py": solver(f"open({other!r}); return fill(b)"),
        "own/watched.py": f"import solvers\nopen({other!r}, 'w')\n"
        "class Mine(solvers.BestCellSolver): pass",
        "other": "mine",
    }
    write(tmp_path, files)
    with pytest.raises(UsageError, match=DENIED):
        explain(WORKED, solvers=tmp_path / "own/watched.py")
    assert (tmp_path / "other").read_text() == "mine"
    added = [tmp_path / f"own/{name}.py" for name in ("reads", "strays")]
    for trust, verdict in ((False, "crashed"), (True, "solved")):
        runs = compare(WORKED, solvers=added, timeout=20, trust=trust).runs
        assert [run.verdict for run in runs] == [verdict] * 2


@pytest.mark.parametrize(
    ("landlock", "cause", "what_is_open"),
    [(0, "Landlock", "your files"), pytest.param(1, "libseccomp", "network", marks=can_confine)],
)
def test_where_the_system_cannot_confine(tmp_path, cli, monkeypatch, landlock, cause, what_is_open):
    pretend(monkeypatch, landlock, seccomp=False)
    monkeypatch.setattr("solvers.lab.outside.specs.Confinement", Confinement)
    monkeypatch.setenv("GRADERS_TOKEN", "1")
    body = "assert 'GRADERS_TOKEN' not in os.environ; assert os.path.samefile('.', Path.home())"
    write(tmp_path, {"class/ann.py": solver(f"{body}; return fill(b)", "from pathlib import Path")})
    write(tmp_path, {"other/bob.py": FILL})
    arguments = ["compare", WORKED.line(), "--timeout", 20, "--solvers"]
    done = cli(*arguments, tmp_path / "class/ann.py")
    assert (done.status, done.err.count(cause), what_is_open in done.err) == (0, 1, True)
    done = cli(*arguments, tmp_path / "other", "--out", tmp_path / "out")
    assert (done.status, cause in done.err, "--trust" in done.err) == (2, True, True)
    assert not (tmp_path / "out").exists()
    assert cli(*arguments, tmp_path / "other", "--trust").status == 0


@can_confine
@pytest.mark.parametrize("added", ["class", "class/ann.py"])
@pytest.mark.parametrize(
    "fault",
    [
        "sys.modules['pyseccomp'] = None",
        "import pyseccomp; pyseccomp.SyscallFilter.load = lambda self: None",
        "import py_landlock; py_landlock.restrict_self = lambda *_: None",
    ],
)
def test_confinement_that_did_not_take_stops_the_run(tmp_path, monkeypatch, added, fault):
    files = {
        "class/ann.py": solver(f"open({str(tmp_path / 'ran')!r}, 'w'); return fill(b)"),
        "broken/sitecustomize.py": f"import sys; {fault}",
    }
    write(tmp_path, files)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "broken"))
    with pytest.raises(UsageError, match="ann could not be confined"):
        compare(WORKED, solvers=tmp_path / added, timeout=20)
    assert not (tmp_path / "ran").exists()


@can_confine
def test_an_install_that_is_made_of_links(tmp_path):
    """As uv makes one: real folders, in which each file is a link into a cache."""
    shutil.copytree(ROOT / "solvers", tmp_path / "cache/1/solvers", ignore=ignore_patterns("*.nb?"))
    files = {
        "cache/1/solvers-1.dist-info/METADATA": "",
        "cache/2/library-1.dist-info/METADATA": "",
        "cache/2/library.py": FILL,
        "own/mine.py": "def solve(b): import library, solvers.textbook; return library.fill(b)",
    }
    write(tmp_path, files)
    for package in (tmp_path / "cache").iterdir():
        shutil.copytree(package, tmp_path / "site", copy_function=os.symlink, dirs_exist_ok=True)
    code = f"import solvers; print(solvers.compare({WORKED.line()!r}, solvers='own/mine.py').runs)"
    done = python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert "Verdict.SOLVED" in done.stdout, done.stdout + done.stderr


def test_a_submission_finds_the_compiled_solvers_ready(tmp_path, caplog):
    write(tmp_path, {"mine.py": "import solvers\nclass Mine(solvers.FastCspSolver): pass"})
    (run,) = compare(WORKED, solvers=tmp_path, timeout=20).runs
    assert (run.verdict, "Compiling" in caplog.text) == ("solved", False)


def test_a_command_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADERS_TOKEN", "1")
    body = f"import os; os.environ['GRADERS_TOKEN']; open({str(tmp_path / 'log')!r}, 'w')"
    (run,) = compare(
        WORKED, solvers=program(tmp_path, f"{body}; print(answer(input()))"), timeout=20
    ).runs
    assert (run.verdict, (tmp_path / "log").exists()) == ("solved", True)


def test_a_file_that_a_solver_merely_names_is_not_judged(tmp_path):
    write(tmp_path, {"rules.lp": ASP + BOXES, "right.py": FILL})
    write(tmp_path, {"mine.py": "def show(b): print('rules.lp', 'right.py')"})
    (run,) = compare(WORKED, solvers=tmp_path / "mine.py", timeout=20).runs
    assert (run.verdict, run.cause) == ("crashed", "not connected")


@pytest.mark.parametrize(
    "body", ["print('thinking')", "print(input())", "print(input().count('.'), 'blanks')", "pass"]
)
def test_a_program_that_never_prints_a_grid_was_not_connected(tmp_path, body):
    for spec in (program(tmp_path, body), tmp_path / "script.py"):
        (tmp_path / "script.py").write_text(f"import sys\nsys.stdin.flush()\n{body}")
        (run,) = compare(WORKED, solvers=spec, takes="dots", timeout=20).runs
        assert (run.verdict, run.cause) == ("crashed", "not connected")
