"""Recorded searches as text, and as the plain data that the page's player draws."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from solvers.core.solver import Status
from solvers.lab.replay.labels import full_labels, goal_words
from solvers.lab.replay.narration import CELL, PLACED, SOURCE, UNDONE, Kind, Step
from solvers.lab.replay.recording import Recording
from solvers.lab.views.boards import Places, board_of
from solvers.lab.views.repairs import walk_data, walk_lines
from solvers.lab.views.text import counters, duration, plural, printable
from solvers.model.problem import Problem

Sentence = tuple[str | int, ...]  # a number in it is that of a step, to which the page links
Answers = Sequence[tuple[str, Sequence[int] | None]]  # each solver's name, and what it found


def _wrong(problem: Problem[Any], recording: Recording) -> str:
    if (fault := fault_in(problem, recording.values)) or not recording.has_lost:
        return fault
    if recording.better is not None:
        return (
            f"Its {recording.result.objective:,} is not optimal: {recording.better:,} is possible."
        )
    if listed := recording.solution_count:
        return f"It listed only {plural(listed, 'solution')}, and there are more."
    return "It said that there is no solution, but there is one."


def outcome(problem: Problem[Any], recording: Recording) -> str:
    if wrong := _wrong(problem, recording):
        return wrong
    result = recording.result
    if result.status is Status.INVALID:
        return f"No search is needed: {result.message}."
    best = recording.improvements and f"{goal_words(problem.numbered())[0]} is {result.objective:,}"
    ending = {
        Status.SOLVED: "Solved",
        Status.OPTIMAL: f"Optimal: {best}, and a full search for a better solution found none",
        Status.FEASIBLE: f"Best so far, with no proof: {best}. Stopped, as {result.message}",
        Status.UNSOLVABLE: f"No solution, as {recording.why_none}",
        Status.UNKNOWN: f"Gave up, as {result.message}",
        Status.TIMEOUT: f"Stopped at the time limit of {duration(recording.timeout or 0)}",
    }[result.status]
    if result.status is Status.SOLVED and recording.solution_count:
        ending = f"It listed {plural(recording.solution_count, 'solution')}"
    counts = counters(result.stats)
    text = f"{ending}{f': {counts}' if counts else ''}."
    struck = sum(len(step.struck) for step in recording.steps if step.kind is Kind.STRIKE)
    if not recording.cut and struck < (result.stats.removals or 0):
        rest = "the rest were in trials, or where a value stood already"
        text += f" Of those, {struck:,} {'shows' if struck == 1 else 'show'} as struck: {rest}."
    return text


def sentence(step: Step) -> Sentence:
    if step.source:
        before, _, after = step.words.partition(SOURCE)
        return before, step.source, after
    if step.uses is None:
        return (step.words,)
    if not step.uses:
        return (f"{step.words}. No recorded step uses it",)
    parts: list[str | int] = [f"{step.words}. It is used "]
    parts += ["at steps " if step.uses[1:] else "only at step ", step.uses[0]]
    for use in step.uses[1:]:
        parts += [" and " if use == step.uses[-1] else ", ", use]
    return tuple(parts)


def fault_in(
    problem: Problem[Any], values: Sequence[int] | None, subject: str = "The answer"
) -> str:
    if not (values and (fault := problem.fault(values))):
        return ""
    why = fault.message
    for label, full in full_labels(problem).items():
        why = why.replace(f" {label}:", f" {full}:", 1)
    return f"{subject} is wrong: {why}."


def difference(problem: Problem[Any], answers: Answers) -> str:
    """A word on answers that are wrong, or are not all the same."""
    remarks = (fault_in(problem, values, f"The answer of {solver}") for solver, values in answers)
    if wrong := next(filter(None, remarks), ""):
        return wrong
    found = [(solver, values) for solver, values in answers if values]
    for solver, values in found[1:]:
        (first, other), model = found[0], problem.numbered()
        if model.objective and model.objective.value(values) != model.objective.value(other):
            continue  # each search has said how good its own is
        if apart := [x for x, value in enumerate(values) if value != other[x]]:
            where = f"{plural(len(apart), model.noun)}, from {model.names[apart[0]]} on"
            meaning = f"the {problem.noun} has more than one solution"
            return f"The answers of {first} and {solver} differ in {where}: {meaning}."
    return ""


def caveat(problem: Problem[Any], recording: Recording) -> str:
    """What the replay cannot show."""
    if not recording.watched:
        size = f" Its model has {recording.model}." if recording.model else ""
        return f"This search cannot be watched: only its answer and own counters are known.{size}"
    model, stats = problem.numbered(), recording.result.stats
    blanks = (len(model.domains) - len(model.givens)) * (1 + len(recording.improvements))
    if stats.backtracks == 0 and (stats.nodes or 0) > blanks:  # even if it often starts again
        return "It never calls monitor.undo, so its steps and its counts are not the true ones."
    if recording.cut:
        steps = recording.walk.repairs if recording.walk else recording.steps
        return f"Cut after {len(steps):,} steps; the search went on unrecorded."
    return ""


def as_text(problem: Problem[Any], recordings: Sequence[Recording]) -> str:
    model = problem.numbered()
    board = board_of(problem)
    lines = board.as_lines()
    for recording in recordings:
        lines += ["", recording.solver]
        lines += walk_lines(problem, recording.walk) if recording.walk else []
        best, improvements = "", dict(recording.improvements)
        for number, step in enumerate(recording.steps, 1):
            best = f"[best {improvements[number]:,}]  " if number in improvements else best
            name = str(model.names[step.cell]) if CELL in step.words else ""
            words = "".join(f"{p:,}" if isinstance(p, int) else p for p in sentence(step))
            lines.append(f"{number:6}  {best}{words.replace(CELL, name)}")
        lines += filter(None, [caveat(problem, recording), outcome(problem, recording)])
        if recording.values is not None:
            lines.append(problem.as_text(recording.values))
        else:
            lines += board.listed(recording.left)
    if remark := difference(problem, [(each.solver, each.values) for each in recordings]):
        lines += ["", remark]
    return "\n".join(map(printable, lines))


def replay_data(problem: Problem[Any], recordings: Sequence[Recording]) -> dict[str, Any]:
    answers = [(each.solver, each.values) for each in recordings]
    return {
        "problem": problem_data(problem),
        "solvers": [search_data(problem, recording) for recording in recordings],
        "remark": printable(difference(problem, answers)),
    }


def problem_data(problem: Problem[Any]) -> dict[str, Any]:
    board = board_of(problem)
    names = [printable(str(name)) for name in problem.numbered().names]
    return {**board.data(), "names": names, "width": _width(board.places())}


def _width(places: Places) -> int:
    return 1 + max(map(len, places), default=0)


def search_data(problem: Problem[Any], recording: Recording) -> dict[str, Any]:
    places = board_of(problem).places()
    width, holding = _width(places), {*PLACED, Kind.DEDUCTION, *UNDONE}

    def place(x: int, value: int) -> int:
        return places[x].get(value, 0)

    # Many steps share all but their kind, cell and digit, and the rest is then stored once.
    numbers: dict[tuple[Any, ...], int] = {}
    sentences, steps, kinds = list[Any](), [], len(Kind)
    for step in recording.steps:
        if (shared := step[3:]) not in numbers:
            numbers[shared] = len(sentences)
            struck = (width * x + place(x, value) for x, value in step.struck)
            sentences.append([sentence(step), step.shaded, step.behind, *struck])
        held = place(step.cell, step.digit) if step.kind in holding else 0
        # One number a step keeps a page small; states.js unpacks it.
        packed = (numbers[shared] * kinds + step.kind) * width + held
        steps.append(packed * (len(places) + 1) + step.cell)
    values = recording.values
    return {
        "name": printable(recording.solver),
        "steps": steps,
        "sentences": sentences,
        "walk": recording.walk and walk_data(recording.walk, places),
        "improvements": [(step, f"{value:,}") for step, value in recording.improvements],
        "status": recording.result.status,
        "outcome": printable(outcome(problem, recording)),
        "wrong": printable(_wrong(problem, recording)),
        "caveat": caveat(problem, recording),
        "cut": recording.cut,
        "watched": recording.watched,
        "strikesPeers": recording.strikes_peers,
        # After all solutions, the board ends as empty as it began.
        "solution": None
        if recording.solution_count
        else values and list(map(place, count(), values)),
    }
