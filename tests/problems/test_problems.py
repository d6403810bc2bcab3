import gzip
import json
import signal
from functools import partial
from itertools import combinations, islice
from random import Random
from subprocess import PIPE, Popen

import pytest

from solvers import UsageError, diagnose, get_solver, parse, problems, solve
from solvers.lab.puzzles.sources import Reader
from solvers.lab.puzzles.stock import STOCK
from solvers.problems.dimacs import read_graph
from tests.helpers import (
    COMMAND,
    MODEL_SOLVERS,
    ROOT,
    UNSOLVABLE,
    WORKED,
    WORKED_SOLUTION,
    posix_only,
)

GRAPHS = ROOT.parent / "shared" / "graphs"
KNOWN = {"queens:8": 92, "zebra": 1, "magic:3": 8, "money": 1, "australia": 18, "pigeons:4": 0}
TRIANGLE = "c three vertices, and one alone\np edge 4 3\ne 1 2\ne 2 3\ne 3 1\n"
FEWEST = "optimal 3: 1=1 2=2 3=3 4=1 colours=3\n"


def model(source, **options):
    (puzzle,) = Reader(**options).read(source)
    return puzzle.problem


@pytest.mark.parametrize("name", MODEL_SOLVERS)
def test_known_counts(name):
    sources = [each for each in KNOWN if (name, each) != ("mip", "queens:8")]  # that one is slow
    assert [get_solver(name).count(model(each)) for each in sources] == list(
        map(KNOWN.get, sources)
    )


def test_known_answers():
    houses = solve(problems.zebra()).solution
    assert (houses["zebra"], houses["water"]) == (houses["Japanese"], houses["Norwegian"]) == (5, 1)
    assert list(solve(problems.money()).solution.values()) == [9, 5, 6, 7, 1, 0, 8, 2]
    assert get_solver("fast-csp").count(problems.queens(10)) == 724
    usa = problems.usa()
    assert (len(usa.domains), len(usa.constraints), solve(usa).status) == (50, 105, "solved")
    assert solve(problems.colouring([c.cells for c in usa.constraints], 3)).status == "unsolvable"


@pytest.mark.parametrize(("inference", "nodes"), [("none", 10_052), ("forward", 7_560)])
def test_the_textbooks_assignments_on_16_queens(inference, nodes):
    assert get_solver(f"csp:first:{inference}").solve(problems.queens(16)).stats.nodes == nodes


def test_generated_problems_follow_their_parameters():
    square = problems.latin(10, given=0.3, seed=4)
    assert sum(len(domain) == 1 for domain in square.domains.values()) == 30
    assert (square.name, solve(square).status) == ("latin:10:given=0.3:seed=4", "solved")
    tables = problems.random(9, 5, density=0.5, tightness=0.2).constraints
    assert len({tuple(each.cells) for each in tables}) == len(tables) == 18
    assert {len(set(each.rows)) for each in tables} == {20}
    one, again, other = (problems.random(seed=seed).to_json() for seed in (1, 1, 2))
    assert one == again != other


def test_solve_takes_grids_and_models_that_few_solvers_take():
    assert (solve(WORKED.line()).solution, solve(UNSOLVABLE).status) == (
        WORKED_SOLUTION,
        "unsolvable",
    )
    assert solve(problems.australia()).stats.dead_ends == 0
    assert solve(problems.magic(20), timeout=0.05).status == "timeout"
    path = problems.colouring([(n, n + 1) for n in range(1200)], 70)  # too deep, and too wide
    assert solve(path).status == "solved"


def test_a_sweep_is_one_family():
    puzzles = Reader().read("random:5:density=0.2/0.4:tightness=0.1/0.2/0.3:seed=1/2")
    labels = [(each.series, each.level) for each in puzzles]
    assert len(labels) == 12
    assert labels[0] == labels[1] == ("random:5:density=0.2 by tightness", "tightness=0.1")
    assert labels[-1] == ("random:5:density=0.4 by tightness", "tightness=0.3")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("queens", "needs its size n, as in queens:8"),
        ("queens:eight", "queens:eight: n must be a number, not 'eight'"),
        ("queens:8/0", "queens:0: n must be a whole number of at least 1"),
        ("queens:2.5", "whole number"),
        ("queens:1000000000", "at most 100,"),
        ("queens:8:9", "no parameter '9': choose from n"),
        ("zebra:size=3", "no parameter 'size': it takes none"),
        ("latin:5:n=6", "sets n twice"),
        ("latin:5:given=42", "given must be a share from 0 to 1"),
        ("random:tightness=nan", "share from 0 to 1"),
        ("random:300:300", "2,000,000 pairs"),
        ("quens", "did you mean 'queens'"),
        ("quens:8", "did you mean 'queens'"),
    ],
)
def test_a_bad_parameter_is_named(cli, source, cause):
    done = cli("solve", source)
    assert (done.status, cause in done.err + ",") == (2, True), done.err


def test_commands(cli, tmp_path, monkeypatch):
    assert cli("solve", "money").out == "S=9 E=5 N=6 D=7 M=1 O=0 R=8 Y=2\n"
    assert cli("solve", "queens:4/5/6", "--count").out.split() == ["2", "10", "4"]
    assert cli("solve", "queens:4", "--solver", "csp").out == "q1=2 q2=4 q3=1 q4=3\n"
    assert (cli("solve", "pigeons:3").out, cli("solve", "pigeons:3").status) == ("unsolvable\n", 1)
    assert "not a Model" in cli("solve", "zebra", "--solver", "best-cell").err
    assert "--rules is for Sudoku" in cli("solve", "zebra", "--rules", "diagonal").err
    assert "x1_WA" in cli("export", "australia", "--to", "minizinc").out
    assert json.loads(cli("diagnose", "money", "--json").out)["solutions"][0]["S"] == "9"
    assert all(f"\n  {name}" in cli("list").out for name in STOCK)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zebra").write_text(WORKED.line())
    assert cli("solve", "zebra").out.strip() == WORKED_SOLUTION.line()


@pytest.mark.parametrize(
    "content",
    [
        TRIANGLE.encode(),
        TRIANGLE.replace("\n", "\r\n").encode("utf-16"),
        TRIANGLE.replace("p edge", "c \xe9\n\nn 1 5\np col").encode("latin-1"),
        (TRIANGLE + "e 2 1\ne 3 2\ne 1 3").encode("utf-8-sig"),
        (TRIANGLE + "e 2 1\ne 3 2\ne 1 3").replace("4 3", "4 6").encode(),
        (TRIANGLE + "d 2 L2\nv 1 0.5 0.25\nx SEED 7\n").encode(),
        f"c 1 2 3 4\nc 2 3 4 1\nc {'1' * 40}\n{TRIANGLE}".encode(),
        ("c a long preamble\n" * 2000 + TRIANGLE).encode(),
        gzip.compress(TRIANGLE.encode(), mtime=0),
    ],
    ids=lambda content: f"{len(content)} bytes",
)
@pytest.mark.parametrize("name", ["g.col", "g.clq", "g.txt"])
def test_a_graph_as_people_save_it(cli, tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    for source in (tmp_path / name, tmp_path, "-"):
        assert cli("solve", source, "--colours", 3, "--count", stdin=content).out == "18\n"
        assert cli("solve", source, stdin=content).out == FEWEST


def test_a_graph_typed_inline(cli):
    assert cli("solve", TRIANGLE, "--colours", 3, "--count").out == "18\n"
    assert cli("solve", TRIANGLE).out == FEWEST
    with pytest.raises(UsageError, match="this is a graph, and not a Sudoku"):
        parse(TRIANGLE)
    assert "no file or set named 'g.col'" in cli("solve", "g.col", "--colours", 3).err


@pytest.mark.parametrize("text", ["0 1 0 0\n1 0 0 0\n0 0 0 1\n0 0 1 0\n", WORKED.line()])
def test_with_colours_nothing_is_read_as_a_sudoku(cli, tmp_path, text):
    (tmp_path / "matrix.txt").write_text(text)
    for source in (tmp_path / "matrix.txt", tmp_path, "-", text):
        done = cli("solve", source, "--colours", 2, stdin=text.encode())
        assert (done.status, done.out) == (2, "")
        assert "line 1: a graph must be in the DIMACS format" in done.err


def test_sets_and_stock_problems_stand_beside_a_graph(cli, tmp_path):
    (tmp_path / "g.txt").write_text(TRIANGLE)
    sources = ["australia", "easy", tmp_path / "g.txt"]
    done = cli("solve", *sources, "--colours", 4, "--count", "--limit", 1)
    assert done.out.split() == ["18", "1", "96"]
    assert "--colours does not change australia" in done.err


@pytest.mark.parametrize(
    ("edges", "promised"),
    [
        ("1 2,2 2", 2),
        ("1 2,2 2", 1),
        ("1 2,2 2", 4),
        ("1 2,2 1,2 2,2 2,1 1", 5),
        ("1 2,2 1,2 2", 3),
    ],
)
def test_loops_are_left_out_and_announced_once(cli, tmp_path, edges, promised):
    lines = [f"p edge 2 {promised}", *(f"e {edge}" for edge in edges.split(","))]
    (tmp_path / "g.col").write_text("\n".join(lines))
    done = cli("solve", tmp_path / "g.col", "--colours", 2, "--count")
    assert (done.status, done.out, done.err.count("\n")) == (0, "2\n", 1)
    assert "g.col, line " in done.err
    assert "vertex 2 is joined to itself" in done.err


def test_the_limit_is_on_real_edges():
    def read(edges, promised):
        lines = (f"e {a} {b}" for a, b in islice(combinations(range(1, 701), 2), edges))
        return read_graph(enumerate([f"p edge 700 {promised}", *lines], 1), "g")[1]

    assert len(read(112_437, 224_874)) == 112_437
    with pytest.raises(UsageError, match="200,000 edges"):
        read(200_001, 200_001)


def test_a_graph_that_is_cut_short_is_refused(cli):
    done = cli("solve", "--colours", 3, stdin=gzip.compress(TRIANGLE.encode())[:-12])
    assert (done.status, "standard input: the file is damaged" in done.err) == (2, True), done.err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("e 2 3", "e 2 5", "line 4: the vertices run from 1 to 4"),
        ("e 2 3", "e 0 3", "line 4: the vertices run from 1 to 4"),
        ("e 2 3", "e 2 x", "line 4: two whole numbers are due, not '2 x'"),
        ("e 2 3", "2 3", "line 4: a graph must be in the DIMACS format"),
        ("e 2 3", "e 2\0 3", "line 4: this is binary"),
        ("e 3 1\n", "", "promises 3 edges, not 2"),
        ("p edge 4 3\n", "", "line 2: a graph must be"),
        ("4 3", "4000000000 3", "line 2: a graph may have 10,000 vertices"),
        (TRIANGLE, "", "DIMACS format: one line `p edge N M`"),
    ],
)
def test_a_bad_graph_names_its_line(cli, tmp_path, old, new, cause):
    (tmp_path / "g.col").write_text(TRIANGLE.replace(old, new))
    done = cli("solve", tmp_path / "g.col", "--colours", 3)
    assert (done.status, cause in done.err) == (2, True), done.err


def test_an_edge_needs_two_ends():
    with pytest.raises(UsageError, match="two different vertices"):
        problems.colouring([("a", "a")], 3)


@pytest.mark.skipif(not GRAPHS.is_dir(), reason="no public graphs")
@pytest.mark.parametrize(
    ("name", "colours", "count"), [("myciel3", 4, 12_480), ("queen5_5", 5, 240), ("myciel3", 3, 0)]
)
def test_public_graphs(name, colours, count):
    assert get_solver("fast-csp").count(model(GRAPHS / f"{name}.col", colours=colours)) == count


def test_each_border_in_a_conflict_is_needed():
    borders = [each.cells for each in problems.usa().constraints]
    conflict = diagnose(problems.colouring(borders, 3)).conflict
    edges = [each.cells for each in conflict.constraints]
    assert solve(conflict).status == "unsolvable"
    for edge in edges:
        assert solve(problems.colouring([e for e in edges if e != edge], 3)).status == "solved"


@pytest.mark.skipif(not GRAPHS.is_dir(), reason="no public graphs")
def test_the_fewest_colours_of_public_graphs(cli):
    fewest = {"myciel3": 4, "myciel4": 5, "queen5_5": 5, "anna": 11}
    lines = cli("solve", *(GRAPHS / f"{name}.col" for name in fewest)).out.splitlines()
    assert [line.partition(":")[0] for line in lines] == [f"optimal {n}" for n in fewest.values()]


def test_the_fewest_colours_against_each_number_in_turn():
    for seed in range(30):
        edges = Random(seed).sample(list(combinations(range(8), 2)), seed % 25)
        numbers = (n for n in range(1, 9) if solve(problems.colouring(edges, n, range(8))).solution)
        assert solve(problems.colouring(edges, vertices=range(8))).objective == next(numbers)
    with pytest.raises(UsageError, match="no vertex may be called 'colours'"):
        problems.colouring([("colours", 1)])


def test_rulers_have_their_known_lengths():
    for marks, length in enumerate([1, 3, 6, 11, 17, 25, 34], 2):
        result = get_solver("fast-csp").solve(model(f"golomb:{marks}"))
        places = [result.solution[f"m{number}"] for number in range(1, marks + 1)]
        distances = [b - a for a, b in combinations(places, 2)]
        assert (result.status, result.objective, places[-1]) == ("optimal", length, length)
        assert len(set(distances)) == len(distances) == sum(each > 0 for each in distances)


def test_what_a_user_may_not_expect_is_said(cli):
    assert "fixes the colours of one clique" in cli("solve", "# mine\n" + TRIANGLE, "--count").err
    assert cli("solve", TRIANGLE, "--colours", 3).err == ""
    assert "raise longest" in cli("solve", "golomb:11", "--timeout", 0.01).err


def test_a_knapsack_has_room_for_half():
    bag = model("knapsack:20:seed=1")
    (limit,) = bag.constraints
    assert (len(bag.maximize), limit.total) == (20, sum(limit.weights) // 2)
    assert {*limit.weights, *bag.maximize.values()} <= set(range(1, 101))
    assert bag.maximize == problems.knapsack(20, 1).maximize != problems.knapsack(20).maximize


def test_solve_shows_each_improvement_and_the_proof(cli):
    done = cli("solve", "golomb:5", "--solver", "csp:first:arc")
    assert (done.status, done.out[:28]) == (0, "optimal 11: m1=0 m2=1 m3=4 m")
    assert [line.split()[1] for line in done.err.splitlines()] == ["12", "11"]
    done = cli("solve", "knapsack", "--solver", "min-conflicts:max_steps=50")
    assert (done.status, done.out.split()[0]) == (0, "feasible")
    done = cli("solve", "knapsack:5", "--count")
    assert (done.out, "ignores the objective" in done.err) == ("16\n", True)


@posix_only
def test_ctrl_c_leaves_the_best_so_far():
    command = [*COMMAND, "solve", "knapsack:200", "--solver", "csp", "--timeout", "30"]
    usual = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with Popen(command, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=usual) as process:
        shown = [process.stderr.readline() for _ in range(3)]
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=60)
    status, value = out.partition(":")[0].split()
    assert (process.returncode, status) == (130, "feasible")
    assert int(value) >= int(shown[-1].split()[1]) > 0
