"""A model's list and picture can be read, and agree with the sentence."""

import json
import re
from itertools import combinations, pairwise, product
from math import dist

import pytest

from solvers import Model, explain, problems
from solvers.rules import AllDifferent
from tests.lab.replay.test_player import PHONE, resize

AUSTRALIA, USA = problems.australia(), problems.usa()
FIXED = Model({**AUSTRALIA.domains, "WA": ["red"], "Q": ["green"]}, AUSTRALIA.constraints)
SHIFTS = ["empty", "Monday morning", "WWW 2 pm"]


@pytest.fixture
def replay(visit, tmp_path):
    def replay(model, solvers="csp:first:forward", steps=100):
        explain(model, solvers=solvers, max_steps=steps).save(tmp_path / "replay.html")
        # The widest of the usual fonts, set before the page measures anything.
        text = (tmp_path / "replay.html").read_text("utf-8")
        (tmp_path / "wide.html").write_text(text.replace("system-ui", "DejaVu Sans"), "utf-8")
        return visit(tmp_path / "wide.html", *PHONE)

    return replay


def at_every_step(page, look):
    """For each board, what a function of it returns from the first step to the last."""
    code = f"""async () => {{
      const found = panels.map(() => []);
      for (let step = 0; step <= total; step++) {{
        await jump(step);
        panels.forEach((panel, n) => found[n].push(({look})(panel.section)));
      }}
      return JSON.stringify(found);
    }}"""
    return json.loads(page.evaluate(code))


def renamed(graph, name, colours):
    edges = [map(name, each.cells) for each in graph.constraints]
    return problems.colouring(edges, colours)


def test_a_colour_is_the_one_named_or_else_far_from_the_others(replay):
    named = {"Red": (255, 0, 0), "light blue": (173, 216, 230), "PURPLE": (128, 0, 128)}
    values = [*named, "inherit", "transparent", "bad", 0, 8, 21]
    page = replay(problems.colouring(combinations(range(9), 2), values))
    page.keyboard.press("End")
    shapes = page.locator(".picture [data-x] > :nth-last-child(2)")
    fills = shapes.evaluate_all("all => all.map(each => getComputedStyle(each).fill)")
    held = page.locator(".domains b").all_inner_texts()
    colours = {v: tuple(map(int, re.findall(r"\d+", f))) for v, f in zip(held, fills, strict=True)}
    assert named.items() <= colours.items()
    assert min(dist(*pair) for pair in combinations([*colours.values(), (255,) * 3], 2)) > 70


def test_what_fixed_variables_rule_out_shows_at_the_start(replay):
    page = replay(FIXED)
    assert page.inner_text(".reason") == (
        "WA is fixed at red, which rules that out for NT and SA. "
        "Q is fixed at green, which rules that out for NT, SA and NSW."
    )
    assert page.locator(".domains s").all_inner_texts() == ["red", "green"] * 2 + ["green"]
    assert page.inner_text(".counters").startswith("0 guessed · 0 forced · 0 struck")


# The sentence; and for each variable its live values, its struck ones, and if any is drawn as live.
VALUES = """(board) => [
  board.querySelector(".reason").textContent,
  Object.fromEntries([...board.querySelectorAll(".domains > div")].map((row, x) => {
    const texts = (part) => [...row.querySelectorAll(part)].map((each) => each.textContent);
    const drawn = board.querySelector(`.picture [data-x="${x}"] > :is(small, span:empty)`);
    return [row.firstChild.textContent, [texts("span > span, .undo b"), texts("s"), !!drawn]];
  })),
]"""


def claims_in(page):
    """Each sentence that a variable has no candidate or only one, and whether the page agrees."""
    page.add_style_tag(content="main { display: none !important; }")  # which spares the layout
    for steps in at_every_step(page, VALUES):
        for (_, before), (words, now) in pairwise(steps):
            if found := re.match(r"(?:Dead end|Contradiction): (\S+) has no candidate", words):
                live, _, is_drawn = now[found[1]]
                yield words, not (live or is_drawn)
            elif found := re.match(r"(\S+) (?:.*: write|must be(?=.*only cand)) (\w+)", words):
                yield words, set(before[found[1]][0]) - set(now[found[1]][1]) == {found[2]}


def test_a_variable_with_no_candidate_or_one_shows_that(replay):
    models, solvers = [problems.queens(6), problems.magic(3), FIXED], "csp:first:none,cdcl"
    claims = [claim for model in models for claim in claims_in(replay(model, solvers))]
    for kind in ("no candidate (", "): write", "only candidate"):
        assert any(kind in words for words, _ in claims)
    assert [words for words, agrees in claims if not agrees] == []


def test_a_strike_is_seen_in_the_list_and_on_the_graph(replay):
    look = """(board) => {
      const [list, struck] = [".domains", ".domains s"].map((part) => board.querySelector(part));
      if (!struck) return null;
      const [frame, box] = [list, struck].map((each) => each.getBoundingClientRect());
      const vertex = board.querySelector(`g[data-x="${struck.closest("div").dataset.x}"]`);
      const strokes = [...vertex.children].map((each) => getComputedStyle(each).stroke);
      const isMarked = strokes.includes("rgb(213, 94, 0)");
      return [frame.top <= box.top && box.bottom <= frame.bottom, isMarked];
    }"""
    (steps,) = at_every_step(replay(USA, "csp:mrv:forward"), look)
    assert list(filter(None, steps)) == [[True, True]] * 41


# The texts that leave their cell, vertex or node, or else lie over another.
SPOILT = """() => {
  const texts = (part) => [...document.querySelectorAll(part)].map((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return [element, range.getBoundingClientRect()];
  });
  const own = (element) => element.closest(".cell, .model") && !element.closest("g")
    ? element.closest(".cell, .model")
    : [...element.closest("g").querySelectorAll("rect, circle")].at(-1);
  const leaves = ([element, a]) => {
    const b = own(element).getBoundingClientRect();
    const isClipped = element.matches("i") && element.scrollWidth > element.clientWidth + 1;
    const out = Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom);
    return a.width && (isClipped || out > 2);
  };
  const labels = texts(".picture :is(i, text)");
  const covers = ([one, a]) => labels.some(([other, b]) => one !== other &&
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2);
  const all = [...labels, ...texts(".picture .cell > *, .tree text")];
  return [...all.filter(leaves), ...labels.filter(covers)].map(([each]) => each.textContent);
}"""
SQUARES = list(product(range(3), repeat=2))
CROWDED = {
    "magic": problems.magic(4),
    "queens": problems.queens(25),
    "words": Model(dict.fromkeys(SQUARES, SHIFTS), [AllDifferent(SQUARES[:3])]),
    "names": renamed(AUSTRALIA, "Widest Commonwealth {}".format, SHIFTS),
    "many names": renamed(USA, "Commonwealth of {}".format, 4),
}


@pytest.mark.parametrize("name", CROWDED)
def test_no_text_is_clipped_or_overprinted(replay, name):
    page = replay(CROWDED[name], "csp:mrv:forward", steps=40)
    for size, step in product([PHONE, (1366, 650)], [1, 35]):
        resize(page, size)
        page.evaluate(f"jump({step})")
        assert page.evaluate(SPOILT) == []
    if name == "words":
        assert page.inner_text(".domains span") == ", ".join(SHIFTS)
        page.evaluate("jump(2)")
        assert "constraint 1 (AllDifferent on (0, 0), (0, 1)" in page.inner_text(".reason")
    if name == "many names":
        assert page.locator(".picture text").first.text_content() == "1"
        assert page.inner_text(".domains i") == "1. Commonwealth of AL"
