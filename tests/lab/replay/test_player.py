"""The player, as a lecturer and a student use it."""

import re

import pytest

from solvers import Model, ModelSolver, explain, get_solver
from solvers.lab.replay.narration import Kind
from solvers.lab.replay.recording import record
from solvers.lab.views.pages import replay_html
from solvers.lab.views.replay import replay_data
from solvers.rules import AllDifferent, Linear
from tests.helpers import UNSOLVABLE
from tests.lab.replay.test_learning_and_rules import INKALA, KILLER, steps_of

PHONE, LAPTOP, PROJECTOR = (390, 844), (1366, 768), (1024, 768)


@pytest.fixture
def replay(visit, tmp_path):
    def replay(problem, solvers, size=LAPTOP, step=0):
        explain(problem, solvers=solvers, max_steps=5000).save(tmp_path / "replay.html")
        page = visit(tmp_path / "replay.html", *size)
        page.locator("#scrubber").fill(str(step))
        return page

    return replay


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("new Promise(requestAnimationFrame)")  # by which time the page has heard of it


def is_in_view(page, selector):
    box, view = page.locator(selector).first.bounding_box(), page.viewport_size
    across = 0 <= box["x"] < box["x"] + box["width"] <= view["width"]
    return across and 0 <= box["y"] < box["y"] + box["height"] <= view["height"]


def test_a_followed_board_comes_into_view_and_has_its_own_timeline(replay):
    page = replay(INKALA, "csp,backtracking", PHONE)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.select_option("#follow", "csp")
    controls, board = (page.locator(part).first.bounding_box() for part in ("#controls", ".board"))
    assert controls["height"] < board["y"] < PHONE[1] - board["height"]
    steps = steps_of("csp", INKALA)
    page.click("#next-dead-end")
    first = next(n for n, step in enumerate(steps, 1) if step.kind is Kind.DEAD_END)
    assert page.input_value("#scrubber") == str(first)
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    last = len(steps)
    assert page.inner_text("#position") == f"step {last - 1:,} of {last:,}"


def test_a_learnt_clause_lists_its_uses_and_each_leads_back(replay):
    steps = dict(enumerate(steps_of("cdcl", INKALA), 1))
    learnt = {number: step for number, step in steps.items() if step.kind is Kind.JUMP}
    for number, step in learnt.items():
        assert list(step.uses) == [n for n, later in steps.items() if later.source == number]
    number, step = next((n, each) for n, each in learnt.items() if len(each.uses) > 1)
    page = replay(INKALA, "cdcl", step=number)
    assert page.locator(".reason button").all_inner_texts() == [f"{n:,}" for n in step.uses]
    page.locator(".reason button").last.click()
    assert page.input_value("#scrubber") == str(step.uses[-1])
    assert re.match(r"Learnt: (.*)\. Back", step.words)[1] in page.inner_text(".reason")
    page.click(".reason button")
    assert page.input_value("#scrubber") == str(number)
    named = {cell.get_attribute("title") for cell in page.locator(".board .named").all()}
    assert named == set(re.findall(r"r\dc\d", page.inner_text(".reason")))


def test_a_clause_with_no_later_use_says_so():
    assert re.search(
        r" (\d+)  Learnt.* It is used only at step", str(explain(INKALA, solvers="cdcl"))
    )
    assert "No recorded step uses it" in str(explain(INKALA, solvers="cdcl", max_steps=56))


def test_a_second_digit_is_marked_and_strikes_are_reconciled_with_removals(replay):
    steps = enumerate(steps_of("cdcl", INKALA), 1)
    number, words = next((n, s.words) for n, s in steps if "cannot be both" in s.words)
    page = replay(INKALA, "cdcl", step=number)
    cell, *digits = re.search(r"(r\dc\d) cannot be both (\d) and (\d)", words).groups()
    assert sorted(page.inner_text(f".twice[title={cell}]").split("/")) == sorted(digits)
    page.keyboard.press("End")
    struck = re.search(r"([\d,]+) struck", page.inner_text(".counters"))[1]
    assert f"Of those, {struck} show as struck" in page.inner_text(".reason")


@pytest.mark.parametrize("solvers", ["cdcl", "best-cell,cdcl", "backtracking,best-cell,csp"])
def test_board_sentence_and_present_node_are_in_view_together(replay, solvers):
    page = replay(INKALA, solvers, step=300)
    for size in (LAPTOP, PROJECTOR):
        resize(page, size)
        assert all(is_in_view(page, part) for part in (".board", ".reason", ".node[aria-current]"))
        tree = page.locator(".tree").first.bounding_box()
        assert "," in solvers or tree["width"] * tree["height"] > 200_000


def test_no_line_of_the_tree_crosses_a_node_or_leaves_the_picture(replay):
    steps = enumerate(steps_of("cdcl", INKALA), 1)
    page = replay(INKALA, "cdcl")
    faults = """(svg) => {
      const boxes = [...svg.querySelectorAll("rect")].map((each) => each.getBoundingClientRect());
      const frame = svg.getBoundingClientRect();
      const within = (box, x, y, by) =>
        box.left + by < x && x < box.right - by && box.top + by < y && y < box.bottom - by;
      return [...svg.querySelectorAll("path")].filter((path) => {
        for (let along = 0; along < path.getTotalLength(); along += 3) {
          const { x, y } = path.getPointAtLength(along).matrixTransform(svg.getScreenCTM());
          if (!within(frame, x, y, 0) || boxes.some((box) => within(box, x, y, 2))) return true;
        }
      }).length;
    }"""
    for number in [n for n, step in steps if step.kind is Kind.JUMP][::12]:
        page.locator("#scrubber").fill(str(number))
        assert page.locator(".tree .jump").count()
        assert page.locator(".tree svg").evaluate(faults) == 0


def test_folded_branches_open(replay):
    pigeons = dict.fromkeys("bcdef", range(4))  # they fail in the same way for each value of a
    model = Model({"a": range(30), **pigeons}, [AllDifferent(pigeons)])
    page = replay(model, "csp:first:none", step=1500)
    for kind in (".several", ".folded:not(.several)"):
        before = page.locator(".node").count()
        page.locator(kind).first.click()
        assert page.locator(".node").count() > before
    assert page.input_value("#scrubber") == "1500"


def test_on_a_phone(replay):
    page = replay(INKALA, "best-cell,csp", step=30)
    parts = ("#first", "#next-dead-end", "#follow", "#speed", "#position", ".board", ".reason")
    for size in [(640, 360), (844, 390), (375, 553)]:
        resize(page, size)
        assert [part for part in parts if not is_in_view(page, part)] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


def test_a_killers_three_boards_can_be_read_in_a_low_window(replay):
    page = replay(KILLER, "csp:forward,csp:arc,csp", (1366, 650), step=20)
    size = page.evaluate("parseFloat(getComputedStyle(document.querySelector('small')).fontSize)")
    assert size > 9.5
    assert all(is_in_view(page, part) for part in (".board", ".reason", ".node[aria-current]"))


def test_a_long_sentence_is_whole_except_while_playing(replay):
    steps = enumerate(steps_of("cdcl", INKALA), 1)
    number, _ = max(steps, key=lambda pair: len(pair[1].words) * bool(pair[1].uses))
    page = replay(INKALA, "cdcl", PHONE, step=number)
    reason, hidden = page.locator(".reason"), "(p) => p.scrollHeight - p.clientHeight"
    assert reason.locator("button").count() and reason.evaluate(hidden) == 0
    # One call, so that no frame is played in between.
    look = f"(p) => (play(), [getComputedStyle(p).webkitLineClamp, ({hidden})(p) > 0])"
    assert reason.evaluate(look) == ["3", True]


class FirstValues(ModelSolver):
    def search_model(self, model, monitor):
        for x in sorted(set(range(len(model.domains))) - set(model.givens)):
            monitor.place(x, model.domains[x][0])
        yield [domain[0] for domain in model.domains]


@pytest.mark.parametrize(
    ("problem", "why"),
    [
        (INKALA, "both hold 1"),
        (Model(dict.fromkeys("ab", (1, 2)), [Linear("ab", 3)]), "constraint 1 (a + b = 3): a=1"),
    ],
    ids=["grid", "model"],
)
def test_a_wrong_answer_ends_on_its_fault_with_no_tick(replay, problem, why):
    page = replay(problem, [FirstValues(), "csp"], PHONE, step=1)
    assert page.locator(".fault").count() == 0
    page.keyboard.press("End")
    assert [each.locator(".solution").count() for each in page.locator(".tree").all()] == [0, 1]
    assert page.inner_text(".reason").startswith("The answer is wrong: ")
    assert why in page.inner_text(".reason .fault") and is_in_view(page, ".fault")


def test_a_fault_that_is_set_afterwards_replaces_the_outcome(visit, tmp_path):
    recording = record(get_solver("csp"), UNSOLVABLE, max_steps=99, timeout=None)
    data = replay_data(UNSOLVABLE, [recording])
    data["solvers"][0]["wrong"] = "<i>There is a solution.</i>"
    (tmp_path / "replay.html").write_text(replay_html(data, is_grid=True), "utf-8")
    page = visit(tmp_path / "replay.html", *PHONE)
    page.keyboard.press("End")
    assert "No solution" not in page.inner_text(".reason")
    assert page.inner_text(".fault") == "<i>There is a solution.</i>"


def test_by_keyboard(replay):
    page = replay(INKALA, "cdcl", step=300)
    page.focus("#speed")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.keyboard.press("Space")
    page.focus(".tree")
    page.keyboard.press("Tab")
    assert not page.evaluate("document.activeElement.closest('.tree svg')")


def test_an_implied_sum_stands_out_from_what_it_follows_from(replay):
    steps = record(get_solver("csp:arc"), KILLER, max_steps=5000, timeout=None).steps
    number, step = max(enumerate(steps, 1), key=lambda pair: len(pair[1].behind))
    page = replay(KILLER, "csp:arc", step=number)
    own, behind = (page.locator(f".board .{kind}") for kind in ("named", "behind"))
    assert own.count() == len(step.shaded) < behind.count()
    look = "(cell) => getComputedStyle(cell).background + getComputedStyle(cell).boxShadow"
    assert own.first.evaluate(look) != behind.first.evaluate(look)
