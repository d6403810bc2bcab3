"""The playground in a browser, on the real Pyodide, from a subfolder of a plain static server.

Every other address is cut off. Python is slow to load there, so most tests share one page.
"""

import json
import re

import pytest

from solvers import compare, explain, parse, problems, solve
from solvers.lab.playground.site import NEWSPAPER
from solvers.sudoku.shapes import cell_name
from tests.helpers import UNSOLVABLE, grids

BEST_CELL = "min(blanks, key=lambda blank: len(candidates(blank)))"
MARKUP = "</script><img src=x>"


@pytest.fixture(scope="module")
def open_page(browser, site):
    trouble = []

    def open_page(address=site.address, missing=None):
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        page.set_default_timeout(120_000)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        if missing:
            page.route(missing, lambda route: route.fulfill(status=404))
        page.on("pageerror", lambda error: missing or address[0] == "f" or trouble.append(error))
        page.goto(address)
        return page

    yield open_page
    assert trouble == []


@pytest.fixture(scope="module")
def page(open_page):
    return open_page()


def press(page, button="#run"):
    page.click(button)
    page.wait_for_selector("#run:text-is('Run')")
    return page.frame_locator("#player")


def give(page, text, *solvers):
    page.locator("#pasting").evaluate("details => details.open = true")
    page.fill("#text", text)
    page.wait_for_selector("#verdict:not(:text-is('…'))")
    for slot, name in enumerate([*solvers, "", ""][:3] if solvers else []):
        if page.locator(f"#solver-{min(slot, len(solvers))}").count():
            page.select_option(f"#solver-{min(slot, len(solvers))}", name)


def steps_in(html):
    searches = json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])["solvers"]
    return [[each[key] for key in ("steps", "sentences", "outcome")] for each in searches]


def played(page):
    assert page.inner_text("#error") == ""
    return steps_in(page.get_attribute("#player", "srcdoc"))


def explained(tmp_path, problem, solvers):
    explain(problem, solvers=solvers).save(tmp_path / "replay.html")
    return steps_in((tmp_path / "replay.html").read_text(encoding="utf-8"))


def starter(page):
    return page.locator("#code").text_content()


def test_it_opens_with_one_button(page, tmp_path):
    """This comes first, since the others change the page."""
    assert page.locator("button:visible").all_inner_texts() == ["Run"]
    assert "cp-sat" in page.inner_text("#solvers .note >> nth=-1")
    player = press(page)
    assert player.locator("h2").all_inner_texts() == ["backtracking", "best-cell"]
    assert played(page) == explained(tmp_path, NEWSPAPER, "backtracking,best-cell")
    page.keyboard.press("End")
    assert "Solved: 4,706 nodes" in player.locator(".reason").first.inner_text()


def test_typing_into_the_board(page):
    typed = "1" + NEWSPAPER[1:]
    give(page, NEWSPAPER)
    assert page.inner_text("#verdict") == "It has exactly one solution."
    page.click("#board [title=r1c2]")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("3")
    page.wait_for_selector("#verdict:has-text('r1c1 and r1c4 both hold 3 in row 1')")
    assert page.locator("#board .clash").count() == 2
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("1")
    page.wait_for_selector("#verdict:has-text('marked givens cannot all hold')")
    marked = page.locator("#board .clash").evaluate_all("cells => cells.map((cell) => cell.title)")
    kept = [digit * (cell_name(n, 9) in marked) for n, digit in enumerate(parse(typed).cells)]
    assert ("r1c1" in marked, len(marked) < 20, solve(kept).status) == (True, True, "unsolvable")

    assert page.input_value("#text") == typed
    page.focus("#text")
    page.keyboard.type("7")
    page.wait_for_selector("#verdict:has-text('82')")
    assert page.input_value("#board [title=r1c1]") == "1"
    page.keyboard.press("Backspace")
    assert page.input_value("#text") == typed


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (str(parse(NEWSPAPER)), "exactly one solution"),
        (UNSOLVABLE.line(), "no solution"),
        ("." * 16, "several solutions"),
        (NEWSPAPER[:-1], "80"),
        (MARKUP, "no puzzle"),
    ],
    ids=["drawn", "none", "several", "short", "markup"],
)
def test_pasting(page, text, verdict):
    give(page, text)
    assert verdict in page.inner_text("#verdict")
    assert page.locator("img").count() == 0


def test_an_example_of_each_kind_runs(page):
    give(page, NEWSPAPER, "csp")
    for name in ("A killer", "An empty 4x4", "The map of Australia", "The zebra puzzle"):
        page.select_option("#example", label=name)
        if is_own := name == "The model in your code":
            before = page.input_value("#code")
            page.fill("#code", "from solvers import Model\nmodel = Model({'x': ['red']})")
        press(page)
        assert played(page)[0][2].startswith("Solved"), name
        if is_own:
            assert page.inner_text("#about").startswith("your model has 1 variable")
            page.fill("#code", before)


def test_switches_and_the_library_take_the_steps_of_explain(page, tmp_path):
    grid = grids("hard", 18)[17]
    give(page, grid.line(), "csp", "cdcl", "python-constraint")
    page.select_option("#inference-0", "forward")
    page.select_option("#backjump-0", "yes")
    page.select_option("#learn-1", "decisions")
    press(page)
    names = "csp:forward:backjump=yes,cdcl:decisions,python-constraint"
    assert played(page) == explained(tmp_path, grid, names)


def test_a_solver_that_refuses_the_problem_has_a_stand_in_for_that_alone(page, tmp_path):
    give(page, NEWSPAPER, "best-cell")
    give(page, "queens:8")
    assert "csp:inference=forward stands in for it" in page.inner_text("#swapped")
    press(page)
    assert played(page) == explained(tmp_path, problems.queens(8), "csp:forward")
    give(page, NEWSPAPER)
    assert (page.input_value("#solver-0"), page.text_content("#swapped")) == ("best-cell", "")


def test_the_starter_is_best_cell_and_can_be_altered(page):
    give(page, NEWSPAPER, "best-cell", "mine")
    page.fill("#code", starter(page))
    press(page)
    ours, theirs = played(page)
    assert ours[2] == theirs[2] == "Solved: 86 nodes, 28 backtracks, 2 dead ends."
    page.fill("#code", starter(page).replace(BEST_CELL, "blanks[0]"))
    assert page.inner_text("#stale").endswith("you have since changed the code.")
    page.dblclick("#run")
    page.wait_for_selector("#stale", state="hidden")
    assert played(page)[1][2].startswith("Solved: 4,706 nodes")
    give(page, "." * 16, "csp")
    assert "the puzzle and the solvers" in page.inner_text("#stale")


def test_both_boards_are_in_sight_beside_the_editor(page):
    give(page, NEWSPAPER, "best-cell", "mine")
    page.fill("#code", starter(page))
    player = press(page)
    for width, height in ((1280, 720), (1024, 768), (1366, 768)):
        page.set_viewport_size({"width": width, "height": height})
        for board in player.locator(".board").all():
            box = board.bounding_box()
            assert (box["y"] + box["height"] < height, box["width"] > 200) == (True, True), width


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("board[cell] = 0", "pass", "It said that there is no solution, and loses this one"),
        ("yield board ", "yield board[::-1] ", "given"),
    ],
    ids=["no undoing", "wrong digits"],
)
def test_a_wrong_answer_is_called_wrong_in_its_own_panel(page, old, new, said):
    give(page, NEWSPAPER, "mine")
    page.fill("#code", starter(page).replace(old, new))
    page.set_viewport_size({"width": 390, "height": 844})
    reason = press(page).locator(".reason")
    text, box = reason.inner_text(), reason.bounding_box()
    page.set_viewport_size({"width": 1366, "height": 768})
    assert (said in text, "Solved" in text, 0 < box["y"] < 800) == (True, False, True)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (BEST_CELL, "blanks[99]", "Line 20: IndexError: list index out of range"),
        (BEST_CELL, "blanks[0] +", "Line 20: SyntaxError: invalid syntax"),
        (BEST_CELL, f"int('{MARKUP}')", f"Line 20: ValueError: invalid .* '{MARKUP}'"),
        (BEST_CELL, "input('cell?')", r"Line 20: input\(\) cannot work here"),
        ("return fill()", "fill()", "Line 8: the search returned None.* `return` missing"),
    ],
    ids=["runtime", "syntax", "markup", "input", "no return"],
)
def test_an_error_shows_its_line(page, old, new, error):
    give(page, NEWSPAPER, "mine")
    page.fill("#code", starter(page).replace(old, new))
    press(page)
    assert re.match(error, page.inner_text("#error"))
    assert error.startswith(f"Line {page.inner_text('.at-fault')}:")


def test_is_it_better(page):
    give(page, "." * 16, "best-cell", "mine", "backtracking")
    page.fill("#code", starter(page).replace("yield board", "yield board[::-1]"))
    page.click("#better")
    page.wait_for_function("progress.value > 0 && !progress.hidden")
    page.wait_for_selector("#ranking")
    *ranked, mine = (row.split("\t") for row in page.locator("tbody tr").all_inner_texts())
    assert (mine[:2], mine[3], mine[4][:15]) == (["3", "mine"], "wrong", "Wrong on puzzle")
    table = compare(
        grids("sizes", 10), solvers="best-cell,backtracking", by="dead-ends", shuffle=10
    )
    for row, native in zip(ranked, table.ranking, strict=True):
        assert row[:3] == [str(native.rank), native.name, "100/100"]
        assert float(row[3]) == pytest.approx(native.par2, rel=0.05)
    assert page.inner_text("#winner") in " ".join(str(table).split())
    assert "dead ends on 100 shuffled variants of 10 4x4 puzzles" in page.inner_text("#basis")


def plant_a_slip(page, values):
    """The starter's forward checking now also prunes where it meets these values."""
    slip = f"if not csp.allows(constraint, values) or values == {values}:"
    page.fill("#code", re.sub("if not csp.allows.*", slip, page.input_value("#code")))


def test_a_propagator_that_prunes_too_much_is_shown_its_step_and_cannot_win(page):
    give(page, "queens:6", "csp", "mine")
    page.click("#forward")
    press(page)
    assert played(page)[1][2].startswith("Solved")
    plant_a_slip(page, {0: 5, 1: 3})
    for button in ("#run", "#better"):
        said = press(page, button).locator(".reason").last.inner_text()
        assert said.startswith("Strike 3")
        assert "With q1=5, it pruned 3 from q2, which this solution needs." in said
        assert "finds only 3 solutions" in page.inner_text("#error")


def test_a_propagator_that_loses_the_best_is_shown_its_step(page):
    give(page, "knapsack:6", "csp", "mine")
    page.click("#forward")
    press(page)
    assert played(page)[1][2].startswith("Optimal: the value is 210")
    plant_a_slip(page, {0: 1, 2: 1})
    for button in ("#run", "#better"):
        said = press(page, button).locator(".reason").last.inner_text()
        assert said.startswith("Strike 1 from item3")
        assert "is not optimal: it loses this solution, with 210" in said


def test_stop_reload_and_download(page, cli, tmp_path):
    give(page, grids("easy", 1)[0].line(), "mine")
    page.fill("#code", "print('so far')\nwhile True: pass")
    page.click("#run")
    page.wait_for_function("theirs.printing.endsWith('\\n')")
    press(page)
    assert (page.inner_text("#status"), page.inner_text("#printed")) == ("Stopped.", "so far\n")
    code = starter(page) + "# é\n"
    page.fill("#code", code)
    press(page)
    assert played(page)[0][2].startswith("Solved")

    page.reload()
    assert page.input_value("#code") == code
    assert page.input_value("#text") == grids("easy", 1)[0].line()
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    done = cli("compare", "easy", "--limit", 2, "--solvers", "best-cell", "--add", path)
    assert re.search(r"mine +2/2", done.out), done.out + done.err


def test_a_link_holds_the_state_and_its_code_is_kept_apart(page, open_page, site):
    give(page, "." * 16, "csp", "mine")
    page.select_option("#order-0", "first")
    nosy = f"""
import js
for attempt in [
    "const ask = new XMLHttpRequest(); ask.open('GET', '{site.address}leak', false); ask.send()",
    "import('{site.address}leak').catch(() => 0)",
    "indexedDB.open('leak')",
]:
    try:
        js.eval(attempt)
    except Exception:
        print("refused")
"""
    page.fill("#code", code := starter(page) + nosy)
    page.click("#link")
    link = page.url

    visitor = open_page(link)
    visitor.wait_for_selector("#foreign")
    visitor.wait_for_selector("#verdict:has-text('several')")
    assert (visitor.input_value("#code"), visitor.input_value("#order-0")) == (code, "first")
    assert visitor.text_content("#printed") == ""
    assert press(visitor).locator("h2").all_inner_texts() == ["csp:order=first", "mine"]
    assert visitor.inner_text("#printed").split() == ["refused"] * 2
    assert not [path for path in site.asked if "leak" in path]
    visitor.close()


def test_a_links_text_stays_text(page):
    page.evaluate("(solvers) => keep({ solvers }) ?? drawMenus()", MARKUP)  # as a link does
    press(page)
    assert "img src=x" in page.inner_text("#error")
    assert page.locator("img").count() == 0


def test_it_says_why_python_cannot_load(open_page, site):
    page = open_page(missing="**/pyodide.asm.wasm")
    page.wait_for_selector("#error:has-text('pyodide.asm.wasm could not be fetched (status 404)')")
    page = open_page((site.folder / "index.html").as_uri())
    page.wait_for_selector("#error:has-text('was opened as a file')")
