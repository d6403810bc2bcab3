"""What the page asks of the package. This runs in the browser, where there is no library.

A `puzzle` is what the visitor gave: a `text`, perhaps other `cells` typed into its board, and
whether to `ignore_words`. A solver is a `name`; or the visitor's own, if there is `code`.
"""

import io
import json
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from typing import Any, cast

from solvers import registry
from solvers.core.options import defaults_of, options_of, suffix_for
from solvers.core.solver import Solver, refusal
from solvers.errors import GaveUp, UsageError
from solvers.lab.playground import mine
from solvers.lab.puzzles.portfolio import Portfolio, check_words
from solvers.lab.replay.recording import MAX_STEPS, TIME_LIMIT, record, usual_solvers
from solvers.lab.views import replay
from solvers.lab.views.text import plural, printable, printable_lines
from solvers.model.instance import Instance
from solvers.model.model import Model
from solvers.sudoku.formats import parse
from solvers.sudoku.grid import Grid, grid_of, trusted_grid

Json = dict[str, Any]
Trial = tuple[str, int | None]  # a problem's text, and which shuffled variant of it

SECONDS_TO_COUNT = 2
MOST_PRINTED = 5000  # characters


def read(puzzle: Json, solvers: list[str]) -> Json:
    """How to draw it, its clashes, and the solvers, with others for any that refuse it."""
    problem, fitted, notes = _problem(**puzzle), list[str](), []
    for name in solvers:
        if name in registry.BUILT_IN and (cause := refusal(registry.get_solver(name), problem)):
            usual = (_with_keys(each) for each in usual_solvers(problem))
            fitted.append(next(each for each in usual if each not in solvers + fitted))
            notes.append(f"{name} {cause}.")
        else:
            fitted.append(name)
    clashes = problem.clashes() if isinstance(problem, Grid) else []
    return {
        "problem": replay.problem_data(problem),
        "about": _about(problem),
        "clashes": [each.message for each in clashes],
        "hasWords": bool(getattr(_parsed(puzzle["text"]), "words", None)),
        "solvers": fitted,
        "swapped": f"{notes[0]} So csp takes its place." if notes else "",
    }


def count(puzzle: Json) -> str:
    """Whether it has no solution, one or several."""
    try:
        found = Portfolio().ask(_problem(**puzzle), list, 2, SECONDS_TO_COUNT)
    except TimeoutError:
        return f"In {SECONDS_TO_COUNT} s, it could not be told how many solutions it has."
    how_many = ["no solution", "exactly one solution", "several solutions"][len(found)]
    return f"It has {how_many}."


def watch(puzzle: Json, name: str, code: str | None = None) -> Json:
    problem = _problem(**puzzle)
    check_words(problem, TIME_LIMIT)
    recording = record(_solver(name, code), problem, max_steps=MAX_STEPS, timeout=TIME_LIMIT)
    return replay.search_data(problem, recording) | {"values": recording.values}


def check(puzzle: Json, answers: replay.Answers) -> Json:
    problem = _problem(**puzzle)
    return {
        "remark": printable(replay.difference(problem, answers)),
        "wrong": printable(replay.wrong_answer(problem, answers)),
    }


def trials(puzzle: Json, bundled: dict[str, list[str]]) -> Json:
    from solvers.lab.playground import ranking  # here, to have the first replay sooner

    return ranking.trials(_problem(**puzzle), puzzle["text"].strip(), bundled)


def trial(which: Trial, name: str, code: str | None = None) -> Json:
    from solvers.lab.playground import ranking

    return ranking.claim_of(_solver(name, code), _instance(*which).problem, is_own=bool(code))


def rank(done: list[Trial], claims: list[list[Json]], what: str) -> Json:
    from solvers.lab.playground import ranking

    texts = list(dict.fromkeys(text for text, _ in done))
    named = []
    for text, variant in done:
        instance = _instance(text, variant)
        if instance.problem.line():
            instance = instance._replace(name=f"puzzle {texts.index(text) + 1}")
        named.append((instance, variant or 0))
    return ranking.table(named, claims, what)


CALLS: list[Callable[..., Any]] = [read, count, watch, check, trials, trial, rank]


def answer(request: str) -> str:
    """Make one of those calls. Both ways, it is JSON."""
    name, *arguments = json.loads(request)
    call = {each.__name__: each for each in CALLS}[name]
    with redirect_stdout(printed := io.StringIO()), redirect_stderr(printed):
        try:
            reply = {"value": call(*arguments)}
        except BaseException as error:  # a visitor's code may raise anything, SystemExit too
            text = error.msg if isinstance(error, SyntaxError) else str(error)
            if not isinstance(error, UsageError | GaveUp):
                text = f"{type(error).__name__}: {text}"
            reply = {"error": printable(text), "line": mine.line_at_fault(error)}
    reply["printed"] = printable_lines(printed.getvalue()[-MOST_PRINTED:])
    return json.dumps(reply, separators=(",", ":"))


def _problem(text: str, cells: str = "", ignore_words: str = "") -> Grid | Model:
    if isinstance(problem := _parsed(text), Model):
        return problem
    digits = grid_of(cells, problem).cells if cells else problem.cells
    return trusted_grid(digits, problem.box, problem.rules, None if ignore_words else problem.words)


@lru_cache(maxsize=1)
def _parsed(text: str) -> Grid | Model:
    from solvers.lab.puzzles import stock

    if not stock.is_stock(text.strip()):
        return parse(text)
    if "/" in text:
        raise UsageError(f"{text.strip()} is several problems, and only one is wanted here")
    return cast(Model, next(stock.stock_instances(text.strip())).problem)


def _instance(text: str, variant: int | None) -> Instance:
    instance = Instance(text, _parsed(text))
    return instance if variant is None else instance.variant(0, variant)


def _about(problem: Grid | Model) -> str:
    if isinstance(problem, Grid):
        return printable(str(problem.words or ""))
    sizes = plural(len(problem.domains), "variable"), plural(len(problem.constraints), "constraint")
    return f"{problem.name} has {' and '.join(sizes)}."


def _solver(name: str, code: str | None) -> Solver:
    return registry.get_solver(name) if code is None else mine.solver_in(code)


def _with_keys(name: str) -> str:
    """As the page's menus write it: `csp:mrv:arc` is `csp:inference=arc`."""
    solver = registry.get_solver(name)
    defaults = defaults_of(solver)
    altered = {key: value for key, value in options_of(solver).items() if value != defaults[key]}
    return name.partition(":")[0] + suffix_for(altered)
