"""The playground in a browser, on the real Pyodide, from a subfolder of a plain static server.

Every other address is cut off. Python is slow to load there, so most tests share one page.
"""

import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from solvers import compare, explain, parse, problems
from solvers.lab.playground import pyodide
from solvers.lab.playground.site import NEWSPAPER, write_site
from tests.helpers import UNSOLVABLE, grids

pytestmark = pytest.mark.skipif(
    not pyodide.archive().exists(), reason="`sudoku-solvers playground` has not fetched Pyodide"
)
BEST_CELL = "min(blanks, key=lambda blank: len(candidates(blank)))"
MARKUP = "</script><img src=x>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root, asked = tmp_path_factory.mktemp("www"), []
    write_site(root / "course" / "week 2")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/course/week%202/"
        yield SimpleNamespace(address=address, asked=asked, folder=root / "course" / "week 2")
        server.shutdown()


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


def test_it_opens_with_one_button(open_page, tmp_path):
    page = open_page()
    assert page.locator("button:visible").all_inner_texts() == ["Run"]
    assert "cp-sat" in page.inner_text("#solvers .note >> nth=-1")
    player = press(page)
    assert player.locator("h2").all_inner_texts() == ["backtracking", "best-cell"]
    assert played(page) == explained(tmp_path, NEWSPAPER, "backtracking,best-cell")
    page.keyboard.press("End")
    assert "Solved: 4,706 nodes" in player.locator(".reason").first.inner_text()
    page.close()


def test_typing_into_the_board(page):
    give(page, NEWSPAPER)
    assert page.inner_text("#verdict") == "It has exactly one solution."
    page.click("#board [title=r1c2]")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("3")
    page.wait_for_selector("#verdict:has-text('r1c1 and r1c4 both hold 3 in row 1')")
    assert page.locator("#board .clash").count() == 2
    page.keyboard.type("1")
    page.wait_for_selector("#verdict:text-is('It has no solution.')")
    assert page.locator("#board .clash").count() == 0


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


def test_every_example_runs(page):
    give(page, NEWSPAPER, "csp")
    for name in page.locator("#example option:not([hidden])").all_inner_texts():
        page.select_option("#example", label=name)
        press(page)
        assert played(page)[0][2].startswith("Solved"), name


def test_switches_and_the_library_take_the_steps_of_explain(page, tmp_path):
    grid = grids("hard", 18)[17]
    give(page, grid.line(), "csp", "cdcl", "python-constraint")
    page.select_option("#inference-0", "forward")
    page.select_option("#backjump-0", "yes")
    page.select_option("#learn-1", "decisions")
    press(page)
    names = "csp:forward:backjump=yes,cdcl:decisions,python-constraint"
    assert played(page) == explained(tmp_path, grid, names)


def test_a_solver_that_refuses_the_problem_is_replaced(page, tmp_path):
    give(page, NEWSPAPER, "backtracking")
    give(page, "queens:8")
    assert page.inner_text("#status").endswith("So csp takes its place.")
    name = press(page).locator("h2").inner_text()
    assert played(page) == explained(tmp_path, problems.queens(8), name)


def test_the_starter_is_best_cell_and_can_be_altered(page):
    give(page, NEWSPAPER, "best-cell", "mine")
    page.fill("#code", starter(page))
    press(page)
    ours, theirs = played(page)
    assert ours[2] == theirs[2] == "Solved: 86 nodes, 28 backtracks, 2 dead ends."
    page.fill("#code", starter(page).replace(BEST_CELL, "blanks[0]"))
    press(page)
    assert played(page)[1][2].startswith("Solved: 4,706 nodes")


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ("blanks[99]", "Line 20: IndexError: list index out of range"),
        ("blanks[0] +", "Line 20: SyntaxError: invalid syntax"),
        (
            f"int('{MARKUP}')",
            f"Line 20: ValueError: invalid literal for int() with base 10: '{MARKUP}'",
        ),
    ],
    ids=["runtime", "syntax", "markup"],
)
def test_an_error_shows_its_line(page, change, error):
    give(page, NEWSPAPER, "mine")
    page.fill("#code", starter(page).replace(BEST_CELL, change))
    press(page)
    assert (page.inner_text("#error"), page.inner_text(".at-fault")) == (error, "20")


def test_is_it_better(page):
    give(page, "." * 16, "best-cell", "mine", "backtracking")
    page.fill("#code", starter(page).replace("yield board", "yield board[::-1]"))
    page.click("#better")
    page.wait_for_function("progress.value > 0 && !progress.hidden")
    page.wait_for_selector("#ranking")
    *ranked, mine = (row.split("\t") for row in page.locator("tbody tr").all_inner_texts())
    assert (mine[:3], mine[-1][:17]) == (["3", "mine", "0/100"], "Wrong on puzzle 1")
    table = compare(
        grids("sizes", 10), solvers="best-cell,backtracking", by="dead-ends", shuffle=10
    )
    for row, native in zip(ranked, table.ranking, strict=True):
        assert row[:3] == [str(native.rank), native.name, "100/100"]
        assert float(row[3]) == pytest.approx(native.par2, rel=0.05)
    assert page.inner_text("#winner") in " ".join(str(table).split())
    assert "dead ends on 100 shuffled variants of 10 4x4 puzzles" in page.inner_text("#basis")


def test_stop_reload_and_download(page, cli, tmp_path):
    give(page, grids("easy", 1)[0].line(), "mine")
    page.fill("#code", "while True: pass")
    page.click("#run")
    page.wait_for_selector("#status:text('Running your solver')")
    press(page)
    assert page.inner_text("#status") == "Stopped."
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

    visitor = open_page()
    visitor.select_option("#solver-0", "mine")
    visitor.fill("#code", "# my own")
    visitor.goto(link)
    visitor.wait_for_selector("#foreign")
    visitor.wait_for_selector("#verdict:has-text('several')")
    assert (visitor.input_value("#code"), visitor.input_value("#order-0")) == (code, "first")
    assert visitor.text_content("#printed") == ""
    assert press(visitor).locator("h2").all_inner_texts() == ["csp:order=first", "mine"]
    assert visitor.inner_text("#printed").split() == ["refused"] * 2
    assert not [path for path in site.asked if "leak" in path]
    visitor.fill("#code", "# altered")
    with visitor.expect_navigation():
        visitor.click("#own")
    assert visitor.input_value("#code") == "# my own"
    visitor.close()


def test_a_links_text_stays_text(open_page, site):
    page = open_page(f"{site.address}#{urlencode({'text': NEWSPAPER, 'solvers': MARKUP})}")
    press(page)
    assert "img src=x" in page.inner_text("#error")
    assert page.locator("img").count() == 0
    page.close()


def test_it_says_why_python_cannot_load(open_page, site):
    page = open_page(missing="**/pyodide.asm.wasm")
    page.wait_for_selector("#error:has-text('pyodide.asm.wasm could not be fetched (status 404)')")
    page = open_page((site.folder / "index.html").as_uri())
    page.wait_for_selector("#error:has-text('was opened as a file')")
