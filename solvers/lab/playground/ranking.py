"""The playground's "Is it better?": `compare --by dead-ends`, one run at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from solvers.core.solver import Solver
from solvers.lab.harness.judge import corroborate, cross_examine
from solvers.lab.harness.optimum import best_values, judge_of, overturned
from solvers.lab.harness.run import RIGHT, Run, Verdict
from solvers.lab.harness.scoring.better import Outcome
from solvers.lab.harness.scoring.scores import Measure, Ranking, Score, rank
from solvers.lab.harness.scoring.timings import is_silent, timings_of
from solvers.lab.harness.workers.spec import Claim, SolverAdapter
from solvers.lab.playground import own_model
from solvers.lab.puzzles.portfolio import Soonest
from solvers.lab.puzzles.stock import other_seeds
from solvers.lab.views import conclusions
from solvers.lab.views.text import plural, printable
from solvers.model.instance import Instance
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid

Json = dict[str, Any]

TIME_LIMIT = 10  # seconds a run
TRIALS = 100  # runs of each solver, which is enough to see a twofold gap
SAID = ("seconds", "solutions", "message", "exhausted", "improvements")  # what a judge reads


def trials(problem: Problem[Any], text: str, bundled: Mapping[str, list[str]]) -> Json:
    """Problems of the same family, or else this one; shuffled, if they are too few.

    Each trial is a text and the number of its variant.
    """
    if isinstance(problem, Grid):
        texts = bundled.get(str(problem.family("")), [problem.json_line()])
        what = f"{problem.family('')} puzzles from the package" if texts[1:] else "your puzzle"
    elif own_model.is_stated(text):
        texts, what = [text], own_model.NAME
    else:
        texts = other_seeds(text, TRIALS) or [text]
        what = f"problems like {text}, from other seeds" if texts[1:] else text
    variants: Sequence[int | None] = [None]
    if len(texts) < TRIALS and problem.can_be_shuffled():
        variants = range(TRIALS // len(texts))
    return {"what": what, "trials": [[text, variant] for variant in variants for text in texts]}


def claim_of(solver: Solver, problem: Problem[Any], *, is_own: bool) -> Json:
    claim = SolverAdapter(solver).claim(problem, TIME_LIMIT, 1)
    return asdict(claim) | {"name": printable(solver.name), "isOwn": is_own}


def reference(problem: Problem[Any], wanted: int) -> Claim:
    """Who is asked about a claim of no solution, or of no better one."""
    return SolverAdapter(Soonest()).claim(problem, TIME_LIMIT, wanted)


def table(done: Sequence[tuple[Instance, int]], claims: list[list[Json]], what: str) -> Json:
    """For each trial that was `done`, `claims` has a claim of each solver."""
    names = [claim["name"] for claim in claims[0]]
    names = [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]
    own = [name for name, claim in zip(names, claims[0], strict=True) if claim["isOwn"]]
    runs = [
        run for trial, each in zip(done, claims, strict=True) for run in _runs(*trial, names, each)
    ]
    goals = {each.name: goal for each, _ in done if (goal := each.problem.objective)}
    runs = overturned(cross_examine(runs), best_values(runs, goals))
    runs = corroborate(runs, set(names) - set(own))
    runs_of = {name: [run for run in runs if run.solver == name] for name in names}

    first, puzzles = done[0][0], list(dict.fromkeys(run.puzzle for run in runs))
    measure = Measure(TIME_LIMIT, "dead_ends", first.problem.noun)
    silent = [name for name in own if is_silent(runs_of[name])]
    timings = timings_of(runs, TIME_LIMIT, measure.counter, silent)
    wrong = {run.solver: [first.family] for run in runs if run.verdict is Verdict.WRONG}
    ranking = rank(first.family, measure, puzzles, timings, wrong, None, {})

    sample = f"{len(puzzles):,} {what}" if puzzles[1:] else what
    if len(done) > len(puzzles):
        sample = f"{plural(len(done), 'shuffled variant')} of {sample}"
    outcome = ranking.sound[1:] and ranking.judge(*ranking.sound[:2]).outcome
    verdict = conclusions.winner(ranking, details=False)
    return {
        "rows": [_row(ranking, s, runs_of[s.name], is_own=s.name in own) for s in ranking.scores],
        "verdict": verdict or "It takes two ranked solvers that are right to say which is better.",
        "hasWinner": outcome in (Outcome.BETTER, Outcome.WORSE),
        "basis": f"Ranked by dead ends on {sample}, with {TIME_LIMIT} s for each run.",
        "marks": " ".join(conclusions.marks_explained([ranking])),
    }


def _runs(instance: Instance, variant: int, names: list[str], claims: list[Json]) -> list[Run]:
    judge, runs = judge_of(instance.problem)(instance, TIME_LIMIT, reference), []
    for name, told in zip(names, claims, strict=True):
        said = {key: told[key] for key in SAID}
        decision = judge.decide(Claim(Verdict(told["verdict"]), **said), 1)
        fields = {"solutions": tuple(told["solutions"]), "seconds": told["seconds"]} | decision
        keys: Json = {"solver": name, "puzzle": instance.name, "variant": variant, "repeat": 0}
        runs.append(Run(grid=instance.problem.line(), **keys, **fields, **told["stats"]))
    return runs


def _row(ranking: Ranking, score: Score, runs: list[Run], *, is_own: bool) -> Json:
    others = [run for run in runs if run.verdict not in RIGHT]
    note = ""
    if others:
        run = min(others, key=lambda run: run.verdict is not Verdict.WRONG)
        cause = run.message or "the time limit was reached"
        lack = "No proof of the best for" if run.verdict is Verdict.FEASIBLE else "No answer to"
        note = f"{'Wrong on' if score.wrong else lack} {run.puzzle}: {cause}."
        if run.verdict is Verdict.UNSUPPORTED:
            note = f"It {cause}."
    if score.trouble == "no count":
        note = "It does not tell the monitor of each placement and each undo."
        note = note if is_own else "Its search has no dead ends to count."
    return {
        "rank": score.rank or "",
        "name": score.name,
        "right": f"{len(runs) - len(others)}/{len(runs)}",
        "mean": 0 if note else score.par2,
        "figure": conclusions.mean(ranking, score),
        "note": printable(note),
    }
