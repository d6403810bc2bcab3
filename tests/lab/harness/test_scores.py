"""Scores against values worked out by hand."""

import math
from dataclasses import replace
from random import Random

import pytest

from solvers import Run, Verdict
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.ratio import Ratio, ratio_of
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.views.cautions import cautions
from solvers.lab.views.conclusions import times, winner
from solvers.lab.views.text import duration
from solvers.model.instance import Instance
from tests.helpers import CLASHING, WORKED, grids

LATE, WRONG, CRASH = Verdict.TIMEOUT, Verdict.WRONG, Verdict.CRASHED


def findings(table, on=None, **options):
    """For each solver and puzzle: seconds or a verdict, or a list of them for several runs."""
    settings, runs = Settings(**options), []
    for solver, row in table.items():
        for number, cell in enumerate(row):
            for index, value in enumerate(cell if isinstance(cell, list) else [cell]):
                variant, repeat = divmod(index, settings.repeat)
                verdict, seconds = (
                    (value, 0.5) if isinstance(value, str) else (Verdict.SOLVED, value)
                )
                keys = {"puzzle": f"p:{number}", "variant": variant, "repeat": repeat}
                nodes = round(seconds * 1000)
                runs.append(
                    Run(solver=solver, verdict=verdict, seconds=seconds, nodes=nodes, **keys)
                )
    puzzles = [Instance(f"p:{n}", grid) for n, grid in enumerate(on or [WORKED] * len(row))]
    return Findings(Manifest(settings, {name: {} for name in table}, puzzles), runs)


def summary(table):
    return winner(ranking(table))


def ranking(table, **options):
    return findings(table, **options).rankings[0]


def test_par2_median_and_ratio():
    fast, slow = ranking({"slow": [0.4, 0.2, LATE], "fast": [0.1, 0.1, 0.125]}).scores
    assert (fast.name, fast.rank, slow.rank) == ("fast", 1, 2)
    assert (slow.answered, slow.timeouts, slow.median) == (2, 1, pytest.approx(0.4))
    assert slow.par2 == pytest.approx(2.6 / 3)
    assert slow.slower.value == pytest.approx(4)  # the cube root of 4 * 2 * 8
    assert (slow.slower.bound, slow.slower.low) == ("at least", None)


def test_timeouts_never_flatter_a_median():
    assert ranking({"a": [0.001, LATE, LATE]}).scores[0].median is None


def test_median_over_repeats():
    score = ranking({"a": [[0.1, 0.3, LATE], [0.1, LATE, LATE]]}, repeat=3).scores[0]
    assert (score.answered, score.par2) == (1, pytest.approx((0.3 + 2) / 2))


def test_wrong_comes_last_and_unsupported_is_unranked():
    table = {"picky": [Verdict.UNSUPPORTED] * 2, "liar": [0.001, WRONG], "late": [LATE, LATE]}
    scores = ranking(table).scores
    assert [(s.name, s.rank) for s in scores] == [("late", 1), ("liar", 2), ("picky", None)]


def test_a_crash_has_no_time_to_compare():
    score = ranking({"a": [0.1, 0.1], "b": [0.2, CRASH]}).scores[1]
    assert (score.slower, score.trouble) == (None, "crashed")


def test_clashing_grids_are_not_scored():
    score = ranking({"a": [0.5, Verdict.INVALID]}, on=[WORKED, CLASHING]).scores[0]
    assert (score.puzzles, score.par2) == (1, 0.5)


def test_interval_matches_the_normal_approximation():
    # Log ratios are log 12 +/- 0.5, so their mean has a standard error of 0.5 / sqrt(100).
    table = {"a": [0.01] * 100, "b": [0.12 * math.exp(sign) for sign in (0.5, -0.5)] * 50}
    ratio = ranking(table).scores[1].slower
    assert ratio.low == pytest.approx(12 * math.exp(-1.96 * 0.05), rel=0.012)
    assert ratio.high == pytest.approx(12 * math.exp(1.96 * 0.05), rel=0.012)
    assert summary(table) == "a is about 12x (11-13x) faster than b."


@pytest.mark.parametrize("seed", range(10))
def test_equal_timings_with_noise_are_too_close_to_call(seed):
    random = Random(seed)
    truth = [random.uniform(0.001, 0.1) for _ in range(40)]
    table = {name: [time * random.lognormvariate(0, 0.2) for time in truth] for name in "ab"}
    assert "too close to call" in summary(table)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ([0.1] * 10, [LATE] * 10, "runs of b as far as they got: the gap is wider."),
        ([0.1] * 11 + [LATE], [LATE] * 12, "a is about 10x (>10x) faster than b."),
        ([0.1] * 11 + [LATE] * 12, [LATE] * 23, "not known whether a or b is better"),
        ([0.1] * 10, [0.109] * 10, "too close to call"),
        ([0.1] * 9, [0.9] * 9, "Too few puzzles"),
        (
            [0.1] * 20,
            [0.001] * 18 + [LATE] * 2,
            "not known whether a or b is better, as b was stopped on 2 puzzles.",
        ),
        ([0.1] * 40, [0.01] * 35 + [0.9] * 5, "a ranks first by the mean, but b is about"),
    ],
)
def test_summary(a, b, words):
    assert words in summary({"a": a, "b": b})


def test_a_ratio_with_time_outs_on_both_sides_is_marked():
    both = findings({"a": [0.25, LATE, LATE], "b": [LATE, 0.5, LATE]})
    assert times(both.rankings[0].scores[1].slower) == "~1.4x"
    assert "marked ~" in cautions(both)[0]


def test_durations():
    shown = [duration(seconds) for seconds in (2.5e-6, 0.0009996, 0.01, 0.1234, 1, 100, 1234)]
    assert shown == ["2.5 µs", "1 ms", "10 ms", "123 ms", "1 s", "100 s", "1,230 s"]


def test_variants_are_combined_after_repeats():
    # Medians over repeats: a has 0.1 and 0.4; b has 0.2 and no answer.
    table = {"a": [[0.1, 0.1, 0.9, 0.4, 0.3, 0.5]], "b": [[0.2, 0.2, 0.2, LATE, LATE, 0.1]]}
    a, b = ranking(table, repeat=3, shuffle=2).scores
    assert (a.median, a.par2, a.spread) == pytest.approx((0.2, 0.25, 4))
    assert (b.answered, b.par2, b.spread) == pytest.approx((0, 1.1, 5))
    assert b.slower.value == pytest.approx(math.sqrt(2 * 2.5))


def test_the_interval_resamples_puzzles_not_variants():
    a, b = [0.01] * 12, [0.02, 0.08] * 6
    once = ranking({"a": a, "b": b}).scores[1].slower
    many = ranking({"a": [[t] * 9 for t in a], "b": [[t] * 9 for t in b]}, shuffle=3, repeat=3)
    ratio = many.scores[1].slower
    assert (ratio.low, ratio.high) == pytest.approx((once.low, once.high))


def test_virtual_best_leaves_out_the_wrong():
    table = {"a": [0.1, LATE, LATE], "b": [0.3, 0.6, LATE], "liar": [0.001, 0.001, WRONG]}
    best = ranking(table).virtual_best
    assert (best.answered, best.par2, best.wins) == (2, pytest.approx(0.9), {"a": 1, "b": 1})


def test_differing_machines_are_pointed_out():
    same = findings({"a": [0.1, 0.1]})
    runs = [replace(run, machine=name) for run, name in zip(same.runs, "xy", strict=True)]
    assert cautions(same) == []
    assert "come from x, y" in cautions(Findings(same.manifest, runs))[0]


def test_each_size_is_ranked_apart():
    table = {"a": [0.1, 0.4, 0.1], "b": [0.2, 0.1, 0.2]}
    small, large = findings(table, on=[WORKED, grids("sizes")[0], WORKED]).rankings
    assert (small.family.side, small.puzzles, small.scores[0].name) == (4, ["p:1"], "b")
    assert (large.family.side, large.puzzles, large.scores[0].name) == (9, ["p:0", "p:2"], "a")


def test_nodes_are_the_median_over_repeats_and_then_over_puzzles():
    table = {"a": [[0.1, 0.1, 0.1], [0.2, 0.3, 0.8], [0.9, 0.9, 0.9]]}
    assert ranking(table, repeat=3).scores[0].stats.nodes == 300
    assert ranking({"a": [0.1, 0.2, LATE]}).scores[0].stats.nodes == 200
    assert ranking({"a": [0.1, LATE, LATE]}).scores[0].stats.nodes is None


def test_spread_is_given_as_its_median_and_its_worst():
    table = {"a": [[0.1, 0.2], [0.3, 0.1], [0.1, 0.8], [LATE, LATE], [0.01, CRASH]]}
    score = ranking(table, shuffle=2).scores[0]
    assert (score.spread, score.worst_spread) == pytest.approx((3, 8))


def test_one_wrong_repeat_leaves_a_puzzle_unanswered():
    score = ranking({"a": [[0.1, 0.1, WRONG]]}, repeat=3).scores[0]
    assert (score.answered, score.median, score.stats.nodes) == (0, None, None)


def test_an_unanswered_run_costs_twice_whatever_the_limit():
    assert ranking({"a": [LATE]}, timeout=5).scores[0].par2 == 10


def test_only_a_time_out_that_left_the_puzzle_unanswered_is_counted():
    score = ranking({"a": [[0.1, 0.1, LATE], [CRASH] * 3, [LATE] * 3]}, repeat=3).scores[0]
    assert score.timeouts == 1


def test_the_first_and_the_wrong_get_no_ratio():
    scores = ranking({"a": [0.1, 0.1], "b": [0.2, 0.2], "liar": [0.3, WRONG]}).scores
    assert [score.slower and score.slower.puzzles for score in scores] == [None, 2, None]


def test_a_ratio_turned_round():
    ratio = Ratio(0.25, 10, 0.2, 0.5, "at least", both_timed_out=False)
    assert ratio.inverse() == Ratio(4, 10, 2, 5, "at most", both_timed_out=False)


@pytest.mark.parametrize(
    ("a", "b", "cell"), [([0.1, 0.1], [0.1, LATE], ">3.2x"), ([0.1, LATE], [0.4, 0.25], "<1x")]
)
def test_a_time_out_on_one_side_makes_a_ratio_a_bound(a, b, cell):
    timings = findings({"a": a, "b": b}).timings
    pairs = list(zip(timings["b"].values(), timings["a"].values(), strict=True))
    assert (times(ratio_of(pairs)), ratio_of(pairs).both_timed_out) == (cell, False)


def test_the_same_runs_give_the_same_interval():
    table = {"a": [0.01] * 30, "b": [0.02 + n / 100 for n in range(30)]}
    assert ranking(table) == ranking(table)


def test_virtual_best_counts_every_win():
    assert ranking({"a": [0.1] * 3, "b": [0.2, 0.2, 0.05]}).virtual_best.wins == {"a": 2, "b": 1}


@pytest.mark.parametrize(
    ("labels", "groups"),
    [
        (["a:1 easy", "a:2 hard"], {"easy": ["a:1"], "hard": ["a:2"]}),
        (["a:1 easy", "c:b:1 hard"], {"a": ["a:1"], "c:b": ["c:b:1"]}),
        (["a:1 easy", "a:2 easy"], {"a": ["a:1", "a:2"]}),
    ],
)
def test_puzzles_are_grouped_by_set_or_else_by_level(labels, groups):
    puzzles = [Instance(name, WORKED, level=level) for name, level in map(str.split, labels)]
    runs = findings({"a": [0.1, 0.1]}).runs
    runs = [replace(run, puzzle=puzzle.name) for run, puzzle in zip(runs, puzzles, strict=True)]
    found = Findings(Manifest(Settings(), {"a": {}}, puzzles), runs)
    assert found.groups(found.rankings[0]) == groups
