"""The page's calls for a model with an objective, without a browser."""

from solvers.lab.playground import calls
from tests.lab.playground.test_ranking import is_it_better

KNAPSACK = {"text": "knapsack:6"}
TIMID = """from solvers import CspSolver
def timid(csp, changed):
    if 2 not in csp.assignment and 1 in csp.domains[2]:
        csp.prune(2, 1)
mine = CspSolver(inference=timid, name="mine")
"""


def test_a_model_of_your_own_keeps_its_objective():
    text = calls.own_model.stated("from solvers import problems\nmodel = problems.knapsack(6)")
    assert calls.read({"text": text}, []) == calls.read(KNAPSACK, [])
    assert calls.watch({"text": text}, "csp") == calls.watch(KNAPSACK, "csp")


def test_a_least_amount_is_shown_as_its_author_stated_it():
    code = """from solvers import Model, rules
protein = rules.AtLeast("ab", 5, [1, 4], name="protein")
model = Model(dict.fromkeys("ab", range(3)), [protein], minimize={"a": 2, "b": 5})"""
    sums = calls.read({"text": calls.own_model.stated(code)}, [])["problem"]["sums"]
    assert sums[1] == ["protein", ["1", "4"], ">= 5"]


def test_only_a_better_solution_counts_as_lost():
    assert calls.lost(KNAPSACK, [calls.watch(KNAPSACK, "csp")["values"]]) is None
    lost = calls.lost(KNAPSACK, [calls.watch(KNAPSACK, "mine", TIMID)["values"]])
    assert lost["fault"].startswith("Its 200 is not optimal: it loses this solution, with 210")
    replay = calls.losing({"puzzle": KNAPSACK, "values": lost["values"]}, "mine", TIMID)
    assert replay["loss"].startswith("Before any choice, it pruned 1 from item3")
    assert len(replay["steps"]) == 1


def test_only_a_proof_of_the_best_is_right():
    names = ["csp:first:none", "csp:arc", "mine", "min-conflicts:max_steps=50"]
    rows = {row["name"]: row for row in is_it_better("knapsack:6", names, TIMID, most=4)["rows"]}
    assert [rows[name]["right"] for name in names[:2]] == ["4/4", "4/4"]
    assert "it said that 200 is the best" in rows["mine"]["note"]
    assert (rows["mine"]["figure"], rows[names[3]]["right"]) == ("wrong", "0/4")
