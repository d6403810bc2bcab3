"""What the page asks of the package. This runs in the browser, where there is no library.

A `puzzle` is what the visitor gave: a `text`, perhaps other `cells` typed into its board, and
whether to `ignore_words`. A solver is a `name`; or the visitor's own, if there is `code`.
"""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from typing import Any, cast

from solvers import registry
from solvers.core.options import defaults_of, options_of, suffix_for
from solvers.core.solver import MalformedAnswer, Refusal, Solver, refusal
from solvers.errors import GaveUp, UsageError
from solvers.lab.playground import losses, mine, own_model
from solvers.lab.puzzles.portfolio import Portfolio, check_words
from solvers.lab.replay.recording import (
    DEFAULT_SOLVERS,
    MAX_STEPS,
    TIME_LIMIT,
    record,
    usual_solvers,
)
from solvers.lab.views import replay
from solvers.lab.views.text import needs_box, plural, printable, printable_lines
from solvers.model.instance import Instance
from solvers.model.model import Model
from solvers.sudoku.formats import parse
from solvers.sudoku.grid import Grid, grid_of, trusted_grid

Json = dict[str, Any]
Trial = tuple[str, int | None]  # a problem's text, and which shuffled variant of it

SECONDS_TO_COUNT = 2
SECONDS_TO_DIAGNOSE = 5


def read(puzzle: Json, solvers: list[str]) -> Json:
    """How to draw it, its clashes, and the solvers, with others for any that refuse it."""
    problem, fitted, notes = _problem(**puzzle), list[str](), []
    for name in solvers:
        if name in registry.BUILT_IN and (cause := refusal(registry.get_solver(name), problem)):
            fitted.append(_stand_in(name, problem, solvers + fitted))
            notes.append(f"{name} {_in_short(cause)}, so {fitted[-1]} stands in for it.")
        else:
            fitted.append(name)
    clashes = problem.clashes() if isinstance(problem, Grid) else []
    return {
        "problem": replay.problem_data(problem),
        "about": _about(problem),
        "written": _written(problem),
        "clashes": [each.message for each in clashes],
        "hasWords": bool(getattr(_parsed(puzzle["text"]), "words", None)),
        "solvers": fitted,
        "swapped": " ".join(notes),
    }


def count(puzzle: Json) -> Json:
    """Whether it has no solution, one or several."""
    problem = _problem(**puzzle)
    try:
        found = Portfolio().ask(problem, list, 2, SECONDS_TO_COUNT)
    except TimeoutError:
        return {"verdict": f"In {SECONDS_TO_COUNT} s, its solutions could not be counted."}
    how_many = ["no solution", "exactly one solution", "several solutions"][len(found)]
    has_givens = isinstance(problem, Grid) and any(problem.cells)
    return {"verdict": f"It has {how_many}.", "needsDiagnosis": has_givens and not found}


def conflict(puzzle: Json) -> Json:
    """The givens that leave a grid with no solution, as `diagnose` finds them."""
    from solvers.lab.puzzles.diagnosis import Diagnosis, GridExaminer

    found = Diagnosis(_problem(**puzzle | {"ignore_words": "yes"}))
    GridExaminer(found, SECONDS_TO_DIAGNOSE, lambda *_: None).examine()
    givens = [
        cell for cell, digit in enumerate(found.conflict.cells if found.conflict else ()) if digit
    ]
    cause = f": the {plural(len(givens), 'marked given')} cannot all hold" * bool(givens)
    return {"verdict": f"It has no solution{cause}.", "givens": givens}


def watch(puzzle: Json, name: str, code: str | None = None) -> Json:
    problem = _problem(**puzzle)
    check_words(problem, TIME_LIMIT)
    solver = _solver(name, code)
    if code and (cause := refusal(solver, problem)):
        advice = "Start from forward checking, above the editor, for one that takes every problem"
        raise UsageError(f"{solver.name} {_in_short(cause)}. {advice}.")
    recording = record(solver, problem, max_steps=MAX_STEPS, timeout=TIME_LIMIT)
    return replay.search_data(problem, recording) | {"values": recording.values}


def check(puzzle: Json, answers: replay.Answers) -> Json:
    """What is wrong with each answer, if anything, and a word on right ones that differ."""
    problem = _problem(**puzzle)
    faults = [printable(replay.fault_in(problem, values)) for _, values in answers]
    remark = "" if any(faults) else replay.difference(problem, answers)
    return {"remark": printable(remark), "faults": faults}


def listed(puzzle: Json, name: str, code: str) -> list[list[int]] | None:
    return losses.listed(_solver(name, code), _problem(**puzzle))


def lost(puzzle: Json, found: list[list[int]]) -> Json | None:
    return losses.lost(_problem(**puzzle), found)


def losing(asked: Json, name: str, code: str) -> Json:
    return losses.replay_of_loss(_solver(name, code), _problem(**asked["puzzle"]), asked["values"])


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


CALLS: list[Callable[..., Any]] = [
    read,
    count,
    conflict,
    watch,
    check,
    listed,
    lost,
    losing,
    trials,
    trial,
    rank,
    own_model.stated,
]


def answer(request: str, on_print: Callable[[str], object]) -> str:
    """Make one of those calls. Both ways, it is JSON."""
    name, *arguments = json.loads(request)
    call = {each.__name__: each for each in CALLS}[name]
    sys.stdin = console = mine.Console(on_print)
    with redirect_stdout(console), redirect_stderr(console):
        try:
            reply = {"value": call(*arguments)}
        except BaseException as error:  # a visitor's code may raise anything, SystemExit too
            text = error.msg if isinstance(error, SyntaxError) else str(error)
            if not isinstance(error, UsageError | GaveUp | MalformedAnswer):
                text = f"{type(error).__name__}: {text}"
            reply = {"error": printable(text), "line": mine.line_at_fault(error)}
    reply["printed"] = printable_lines(console.tail)
    return json.dumps(reply, separators=(",", ":"))


def _problem(text: str, cells: str = "", ignore_words: str = "") -> Grid | Model:
    if isinstance(problem := _parsed(text), Model):
        return problem
    digits = grid_of(cells, problem).cells if cells else problem.cells
    return trusted_grid(digits, problem.box, problem.rules, None if ignore_words else problem.words)


@lru_cache(maxsize=1)
def _parsed(text: str) -> Grid | Model:
    from solvers.lab.puzzles import stock

    if own_model.is_stated(text):
        return own_model.model_in(text)
    if not stock.is_stock(text.strip()):
        return parse(text)
    if "/" in text:
        raise UsageError(f"{text.strip()} is several problems, and only one is wanted here")
    return cast(Model, next(stock.stock_instances(text.strip())).problem)


def _instance(text: str, variant: int | None) -> Instance:
    instance = Instance(own_model.NAME if own_model.is_stated(text) else text, _parsed(text))
    return instance if variant is None else instance.variant(0, variant)


def _about(problem: Grid | Model) -> str:
    if isinstance(problem, Grid):
        return printable(str(problem.words or ""))
    sizes = plural(len(problem.domains), "variable"), plural(len(problem.constraints), "constraint")
    return f"{problem.name} has {' and '.join(sizes)}."


def _written(problem: Grid | Model) -> str:
    """A grid as text from which it would be read again."""
    if not isinstance(problem, Grid):
        return ""
    return (
        problem.json_line()
        if problem.rules or problem.words or needs_box(problem)
        else problem.line()
    )


def _in_short(cause: Refusal) -> str:
    return str(cause) if cause.size else "takes only Sudoku"


def _stand_in(name: str, problem: Grid | Model, taken: list[str]) -> str:
    """The usual solver for the problem that is most like this one, unless that is taken."""
    usual = [_with_keys(each) for each in usual_solvers(problem)]
    like = usual[DEFAULT_SOLVERS.index(name) if name in DEFAULT_SOLVERS else -1]
    return next(each for each in (like, *reversed(usual)) if each not in taken)


def _solver(name: str, code: str | None) -> Solver:
    return registry.get_solver(name) if code is None else mine.solver_in(code)


def _with_keys(name: str) -> str:
    """As the page's menus write it: `csp:mrv:arc` is `csp:inference=arc`."""
    solver = registry.get_solver(name)
    defaults = defaults_of(solver)
    altered = {key: value for key, value in options_of(solver).items() if value != defaults[key]}
    return name.partition(":")[0] + suffix_for(altered)
