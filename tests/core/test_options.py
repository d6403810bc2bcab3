import csv
import json
from functools import partial

import pytest

from solvers import CpSatSolver, CspSolver, GaveUp, MinConflictsSolver, compare, get_solver
from solvers.core.options import options_of
from solvers.lab.harness.store.fingerprints import fingerprint_of_behaviour
from solvers.registry import expanded
from tests.helpers import CASES, UNSOLVABLE, WORKED, python
from tests.lab.outside.submissions import solver

INKALA = CASES[1]["cells"]


def test_the_ways_to_give_an_option():
    ways = [
        get_solver("csp:order=first:inference=arc"),
        get_solver("csp:arc:first"),
        get_solver("csp:first", inference="arc"),
        CspSolver(order="first", inference="arc"),
    ]
    assert all(options_of(each) == options_of(ways[0]) for each in ways)
    assert options_of(ways[0]).items() >= {"order": "first", "values": "ascending"}.items()
    assert [each.name for each in ways[1:]] == [
        "csp:arc:first",
        "csp:first:inference=arc",
        "csp:order=first:inference=arc",
    ]


def test_a_sweep_is_every_combination():
    assert expanded("csp:first/mrv:inference=none/arc") == [
        "csp:first:inference=none",
        "csp:first:inference=arc",
        "csp:mrv:inference=none",
        "csp:mrv:inference=arc",
    ]


def test_a_librarys_settings_from_text():
    text = "cp-sat:boolean:num_workers=2:cp_model_presolve=no:max_time_in_seconds=2.5"
    solver = get_solver(text + ":search_branching=fixed_search")
    expected = {"num_workers": 2, "cp_model_presolve": False, "max_time_in_seconds": 2.5}
    assert solver.parameters.items() >= expected.items()
    assert solver.solve(WORKED).status == "solved"
    assert CpSatSolver(parameters={"num_workers": 2}).name == "cp-sat"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("csp:mvr", "order=mrv/first/degree/wdeg, values="),
        ("csp:order=mvr", "choose from mrv, first, degree, wdeg"),
        ("csp:oder=mrv", "choose from order, values, inference"),
        ("csp:yes", "write backjump=yes or guess=yes or implied=yes"),
        ("csp:mrv:first", "sets order twice"),
        ("csp:name=x", "sets name twice"),
        ("csp:", "no option of csp has the value ''"),
        ("csp:arc:backjump=yes", "needs inference=none or inference=forward"),
        ("min-conflicts:seed=x", "seed must be a whole number"),
        ("sat:engine=kissat", "choose from glucose4"),
        ("cp-sat:num_worker=2", "choose from num_workers"),
        ("cp-sat:num_workers=two", "it takes int"),
        ("cp-sat:search_branching=x", "AUTOMATIC_SEARCH"),
        ("cp-sat:parameters=x", "no setting parameters"),
        ("best-cell:mrv", "best-cell takes no options"),
        ("cps:mrv:arc", "unknown solver 'cps'"),
    ],
)
def test_a_bad_option_lists_the_right_ones(cli, name, cause):
    for command in ("compare easy --solvers", "solve easy --solver", "explain easy --solvers"):
        done = cli(*command.split(), name, "--limit", 1)
        assert (done.status, done.err.count("\n"), cause in done.err) == (2, 1, True), done.err


def test_solve_takes_one_solver_only(cli):
    assert "several solvers" in cli("solve", "easy", "--solver", "csp:first/mrv").err


def test_a_module_named_like_a_solver_is_still_found(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "csp.py").write_text(solver("return fill(b)"))
    done = cli("compare", WORKED.line(), "--solvers", "csp:solve,csp:arc", "--json")
    assert {run["solver"]: run["nodes"] for run in json.loads(done.out)["runs"]} == {
        "csp": None,
        "csp:arc": 60,
    }


@pytest.mark.usefixtures("with_plots")
def test_a_sweep_in_the_table_the_manifest_and_the_csv(cli, tmp_path):
    sweep = "csp:first/mrv:none/forward/arc/alldiff"
    done = cli(
        "compare", WORKED.line(), "--solvers", f"{sweep},sat", "--out", tmp_path, "--details"
    )
    rows = [line.split() for line in done.out.splitlines()]
    assert max(map(len, done.out.splitlines())) <= 80
    assert set(expanded(sweep)) <= {word for row in rows for word in row}
    assert ["order", "none", "forward", "arc", "alldiff"] in rows
    assert ["first", "1,141", "484", "2", "0"] in rows
    assert next(row for row in rows if row[1:2] == ["sat"])[-1].endswith("*")
    assert "* Conflicts, as the library counts them" in " ".join(done.out.split())
    stored = json.loads((tmp_path / "manifest.json").read_text())["solvers"]["csp:mrv:arc"]
    assert stored.items() >= {"order": "mrv", "inference": "arc", "backjump": "no"}.items()
    with open(tmp_path / "runs.csv", newline="") as file:
        run = next(row for row in csv.DictReader(file) if row["solver"] == "csp:mrv:arc")
    assert (run["dead_ends"], int(run["checks"]) > int(run["removals"]) > 0) == ("2", True)
    assert "sat (its conflicts)" in (tmp_path / "nodes.svg").read_text()


def test_list_shows_the_options(cli):
    assert "inference=alldiff/none/forward/arc/singles/shaving" in cli("list", "csp").out


def nth(n):
    return lambda csp: csp.unassigned[n]


def pick(csp, n):
    return csp.unassigned[n]


class Picker:
    def __init__(self, n):
        self.n = n

    def __call__(self, csp):
        return csp.unassigned[self.n]


def with_global(n):
    return eval("lambda csp: helper(csp)", {"helper": nth(n)})


@pytest.mark.parametrize(
    "make",
    [
        nth,
        Picker,
        with_global,
        lambda n: partial(pick, n=n),
        lambda n: Picker(n).__call__,
        lambda n: [lambda csp: csp.unassigned[0], lambda csp: csp.unassigned[-1]][n],
    ],
)
def test_two_functions_are_told_apart(make):
    first, again, other = (fingerprint_of_behaviour(make(n)) for n in (0, 0, -1))
    assert first == again != other


def test_a_function_has_the_same_fingerprint_in_every_process():
    code = """
import random
from solvers.csp.orders import mrv
from solvers.lab.harness.store.fingerprints import fingerprint_of_behaviour
print(fingerprint_of_behaviour(lambda csp: mrv(csp) if str(random) in {"a", "b"} else max(csp)))"""
    assert len({python(code).stdout for _ in range(2)} - {""}) == 1


def test_another_function_as_order_is_not_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr("solvers.lab.views.files.plots_of", lambda *_: [])

    def run(n):
        return compare(WORKED, solvers=CspSolver(order=nth(n)), out=tmp_path).runs

    assert run(0) == run(0)
    with pytest.raises(ValueError, match="the order of solver csp:order=<lambda> changed"):
        run(-1)


def test_min_conflicts_is_seeded_and_gives_up_honestly():
    one, again, other = (MinConflictsSolver(seed=seed).solve("." * 81) for seed in (1, 1, 2))
    assert one.solution == again.solution != other.solution
    brief = get_solver("min-conflicts:max_steps=200")
    result = brief.solve(UNSOLVABLE)
    assert (result.status, result.stats.nodes, result.stats.dead_ends) == ("unknown", 200, None)
    with pytest.raises(GaveUp):
        brief.count("." * 16)


def test_giving_up_is_never_wrong(cli):
    solvers = "min-conflicts:max_steps=9,csp:arc:guess=no,cp-sat:max_number_of_conflicts=1"
    comparison = compare(INKALA, solvers=f"{solvers},propagation")
    assert [run.verdict for run in comparison.runs] == ["unknown"] * 3 + ["solved"]
    text = " ".join(str(comparison).split())
    assert (comparison.agree, text.count("0/1 gave up")) == (True, 3)
    for options in ([], ["--count"]):
        done = cli("solve", INKALA, "--solver", "csp:arc:guess=no", *options)
        assert (done.status, done.out) == (1, "unknown\n")


def test_a_sweep_has_a_limit(cli):
    done = cli("compare", "--solvers", "csp" + ":first/mrv/degree/wdeg" * 6)
    assert (done.status, "may stand for 1,000 solvers" in done.err) == (2, True)
