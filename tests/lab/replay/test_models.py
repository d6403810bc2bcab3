"""Replays of models, as text and in a browser."""

import re

import pytest

from solvers import Model, UsageError, explain, problems
from solvers.rules import AllDifferent, AtMost, Linear, Predicate

MARKUP = "<img src=x onerror=alert(1)>$&"


def test_it_speaks_in_the_authors_names_and_values():
    lines = str(explain(problems.australia(), solvers="csp:mrv:forward")).splitlines()
    assert lines[0] == "WA: red green blue"
    assert "     1  WA has the fewest candidates, red, green and blue: try red." in [
        f"{x}." for x in lines
    ]
    assert "     2  Strike red from NT and SA: WA is red" in lines
    assert lines[-1] == "WA=red NT=green SA=blue Q=red NSW=green V=red T=red"


@pytest.mark.parametrize("solver", ["csp:arc:guess=no", "cdcl:guess=no"])
def test_with_no_guess_it_ends_on_what_is_left(solver):
    rising = [Predicate(pair, lambda a, b: a < b) for pair in ("xy", "yz")]
    text = str(explain(Model(dict.fromkeys("xyz", (0, 10, 30, 50)), rising), solvers=solver))
    assert "inference alone leaves 3 variables open" in text
    assert text.endswith("x: 0 10\ny: 10 30\nz: 30 50")


def test_what_fixed_variables_rule_out_is_told_and_not_counted():
    model = Model({"a": ["9 am"], "b": ["9 am", "2 pm"]}, [AllDifferent("ab")])
    assert str(explain(model, solvers="csp:forward")).splitlines()[:7] == [
        "a: 9 am",
        "b: 9 am, 2 pm",
        "a is fixed at 9 am, which rules that out for b",
        "",
        "csp:forward",
        "     1  b has the fewest candidates, only 2 pm: write 2 pm",
        "Solved: 1 node, 0 backtracks, 0 dead ends, 0 checks, 0 removals.",
    ]


@pytest.mark.parametrize("solver", ["csp:none", "csp:shaving", "cdcl", "python-constraint"])
def test_a_numbered_constraint_is_spelt_out(solver):
    constraints = [AllDifferent("abcdefg"), Linear("ab", 3, [2, -1]), Predicate("bc", int.__gt__)]
    text = str(explain(Model(dict.fromkeys("abcdefg", range(7)), constraints), solvers=solver))
    meanings = {
        ("1", " (AllDifferent on a, b, c, d, e and 2 more)"),
        ("2", " (2*a - b = 3)"),
        ("3", " (Predicate on b and c)"),
    }
    assert set() < set(re.findall(r"constraint (\d)( \(.*?\))?", text)) <= meanings


def test_added_solvers_are_watched_on_a_model_even_if_wrong(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from solvers import CspSolver\nclass Mine(CspSolver):\n"
        " def search_model(*args):\n  yield [1, 1, *next(CspSolver.search_model(*args))[2:]]"
    )
    text = str(explain(problems.australia(), solvers=[], add=tmp_path / "mine.py"))
    assert "Strike red from NT and SA: WA is red" in text
    assert "\nThe answer is wrong: the answer breaks the border WA-NT: WA=red, NT=red.\n" in text
    assert "Solved" not in text


def test_a_page_has_a_limit(tmp_path):
    with pytest.raises(UsageError, match="can draw 20,000 values"):
        explain(Model(dict.fromkeys(range(201), range(100))), solvers="csp").save(tmp_path / "a")


@pytest.fixture
def replay(visit, tmp_path):
    def opened(model, width, solvers="csp:first:forward"):
        explain(model, solvers=solvers).save(tmp_path / "replay.html")
        return visit(tmp_path / "replay.html", width)

    return opened


def left_of(page, x):
    return page.locator(f'.domains [data-x="{x}"] > span > :is(span, b)').all_inner_texts()


def test_a_colouring_is_its_graph(replay):
    page = replay(problems.australia(), 375)
    assert page.locator(".picture text").all_text_contents() == [
        "WA",
        "NT",
        "SA",
        "Q",
        "NSW",
        "V",
        "T",
    ]
    page.keyboard.press("ArrowRight"), page.keyboard.press("ArrowRight")
    assert [left_of(page, x) for x in (0, 1, 3)] == [
        ["red"],
        ["green", "blue"],
        ["red", "green", "blue"],
    ]
    assert page.locator(".domains s").all_inner_texts() == ["red", "red"]
    page.keyboard.press("End")
    assert "WA=red" in page.locator(".tree text").all_text_contents()


def test_queens_stand_on_a_chessboard(replay):
    page = replay(problems.queens(8), 1280)
    page.keyboard.press("End")
    rows = page.locator(".picture [data-x]").evaluate_all(
        "all => all.map(column => [...column.children].findIndex(s => s.textContent == '♛') + 1)"
    )
    assert rows == [1, 5, 8, 6, 3, 7, 2, 4]


def test_rows_and_columns_make_a_board(replay):
    page = replay(problems.magic(3), 375)
    page.keyboard.press("End")
    assert "".join(page.locator(".picture .cell").all_inner_texts()) == "276951438"
    wide = Model({(r, c): [r + c] for c in range(3) for r in range(2)})
    boxes = [each.bounding_box() for each in replay(wide, 375).locator(".picture .cell").all()]
    assert (len({box["x"] for box in boxes}), len({box["y"] for box in boxes})) == (3, 2)


def test_many_values_and_many_variables(replay):
    model = Model(
        {"a": range(-50, 50), **{n: [n] for n in range(1100)}, "z": range(100)},
        [AtMost("az", -60, [1, -1])],
    )
    page = replay(model, 1280)
    page.keyboard.press("End")
    assert (left_of(page, 0), left_of(page, 1101)) == (["-50"], ["10"])


def test_names_and_values_stay_text(replay):
    model = Model({MARKUP: [MARKUP, 0], "b": [MARKUP, 0]}, [AllDifferent([MARKUP, "b"])])
    page = replay(model, 375, "csp:first:forward,cdcl,cp-sat")
    page.keyboard.press("ArrowRight")
    assert MARKUP in page.locator(".reason").first.inner_text()
    page.keyboard.press("End")
    assert page.locator("img").count() == 0
