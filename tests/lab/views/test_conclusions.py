"""Every rank, cell and sentence against a plain recount of made-up runs."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from random import Random
from statistics import fmean, stdev

import pytest

from solvers import Model, Run, Verdict, compare, problems
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.scoring.amounts import Amount, at_least
from solvers.lab.harness.scoring.better import peak
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.views import conclusions, first_look
from solvers.lab.views.feedback import feedback_page
from solvers.lab.views.tables import family_tables, ranking_table
from solvers.lab.views.terminal import as_text
from solvers.lab.views.text import count, duration
from solvers.model.instance import Instance

SOLVED, LATE, GAVE_UP = Verdict.SOLVED, Verdict.TIMEOUT, Verdict.UNKNOWN
WRONG, CRASHED, REFUSED = Verdict.WRONG, Verdict.CRASHED, Verdict.UNSUPPORTED
MODEL = Model({"x": [1, 2]}, [])
LIMIT = 1.0


def findings_of(table, by="dead-ends", shuffle=0):
    """`table` has a verdict and a count for each solver, family, problem and variant."""
    runs, names = [], {}
    for (solver, family, number, variant), (verdict, work) in table.items():
        names[f"{family}:{number}"] = family
        keys = {"solver": solver, "puzzle": f"{family}:{number}", "variant": variant, "repeat": 0}
        seconds = LIMIT if verdict is LATE else (work + 1) / 1000
        runs.append(Run(verdict=verdict, seconds=seconds, dead_ends=work, **keys))
    instances = [Instance(name, MODEL, series=family) for name, family in names.items()]
    solvers = {run.solver: {} for run in runs}
    return Findings(Manifest(Settings(shuffle=shuffle), solvers, instances), runs, by=by)


def made_up(random):
    table, shuffle = {}, random.choice([0, 0, 4, 12])
    solvers = "abcd"[: random.randint(2, 4)]
    scales = {solver: random.choice([0, 1, 1, 3, 30]) for solver in solvers}
    for family in ["f", "g", "h"][: random.randint(1, 3)]:
        size, noise = random.choice([1, 3, 10, 14]), random.choice([0, 0.1, 1])
        for solver in solvers:
            scale = random.choice([scales[solver], scales[solver], 9])
            mishap = random.choice([SOLVED] * 7 + [LATE] * 4 + [GAVE_UP, WRONG, CRASHED, REFUSED])
            chance = random.choice([0.1, 0.1, 0.5, 1])
            for number in range(size):
                is_refused = mishap is REFUSED and random.random() < chance
                for variant in range(shuffle or 1):
                    verdict = (
                        mishap if mishap is not REFUSED and random.random() < chance else SOLVED
                    )
                    work = min(900, round(scale * (number + 2) * random.lognormvariate(0, noise)))
                    table[solver, family, number, variant] = (
                        REFUSED if is_refused else verdict,
                        work,
                    )
    return table, random.choice(["time", "dead-ends"]), shuffle


@cache
def student(freedom):
    """The 97.5th percentile of Student's distribution, by adding up its density."""
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    area = t = 0
    while area < 0.475:
        density = (1 + (t + 0.0005) ** 2 / freedom) ** (-(freedom + 1) / 2)
        area, t = area + 0.001 * density * scale / math.sqrt(freedom * math.pi), t + 0.001
    return t


class Recount:
    """One family, by the words of docs/method.md."""

    def __init__(self, table, by, family):
        self.is_work = by != "time"
        self.runs = {}  # for each solver: problem, verdict, and the amount or its lower bound
        for (solver, where, number, _), (verdict, work) in table.items():
            if where == family:
                amount = work if self.is_work else LIMIT if verdict is LATE else (work + 1) / 1000
                self.runs.setdefault(solver, []).append((number, verdict, amount))
        self.verdicts = {name: [v for _, v, _ in runs] for name, runs in self.runs.items()}
        self.wrong = {key[0] for key, (verdict, _) in table.items() if verdict is WRONG}
        self.ranked = [name for name in self.runs if REFUSED not in self.verdicts[name]]
        self.ranked.sort(key=self.standing)
        self.sound = [name for name in self.ranked if name not in self.wrong]

    def problems(self, name, *verdicts):
        return {number for number, verdict, _ in self.runs[name] if verdict in verdicts}

    def mean(self, name):
        return fmean(amount for _, _, amount in self.runs[name])

    def standing(self, name):
        left = len(self.problems(name, LATE, GAVE_UP, WRONG, CRASHED))
        if self.is_work:
            return name in self.wrong, left, 0 if left else self.mean(name)
        costs = (amount if v is SOLVED else 2 * LIMIT for _, v, amount in self.runs[name])
        return name in self.wrong, fmean(costs)

    def rank(self, name):
        return 1 + sum(self.standing(other) < self.standing(name) for other in self.ranked)

    def cell(self, name):
        verdicts, refused = self.verdicts[name], len(self.problems(name, REFUSED))
        size = len(self.problems(name, *Verdict))
        if refused:
            return f"takes {size - refused} of {size}" if refused < size else "unsupported"
        for verdict, word in ((WRONG, "wrong"), (CRASHED, "crashed"), (GAVE_UP, "gave up")):
            if verdict in verdicts:
                return word
        if SOLVED not in verdicts:
            return "time-out"
        text = ">" * (LATE in verdicts) + (count if self.is_work else duration)(self.mean(name))
        return f"({text})" if name in self.wrong else text

    def marked_cell(self, name):
        steady = [each for each in self.sound if CRASHED not in self.verdicts[each]]
        rivals = [each for each in steady if GAVE_UP not in self.verdicts[each]]
        if name not in steady or len(steady) < 2 or set(self.verdicts[name]) != {SOLVED}:
            return self.cell(name)
        if any(self.mean(other) < self.mean(name) for other in rivals):
            return self.cell(name)
        is_sure = all(self.is_equal(name, each) or self.beats(name, each) for each in steady)
        return f"[{self.cell(name)}{'' if is_sure else '?'}]"

    def is_equal(self, a, b):
        return self.runs[a] == self.runs[b] and set(self.verdicts[a]) == {SOLVED}

    def beats(self, a, b):
        pairs = [(*x, *y[1:]) for x, y in zip(self.runs[a], self.runs[b], strict=True)]
        if CRASHED in self.verdicts[a] or any(
            u is not SOLVED and v is SOLVED for _, u, _, v, _ in pairs
        ):
            return False
        ahead = [u is SOLVED and (x < y or v in (GAVE_UP, CRASHED)) for _, u, x, v, y in pairs]
        if set(self.verdicts[a]) != {SOLVED} and sum(ahead) <= len(pairs) / 2:
            return False
        logs = {}
        for number, u, x, v, y in pairs:
            if u is SOLVED and v in (SOLVED, LATE):
                logs.setdefault(number, []).append(
                    math.log((y + self.is_work) / (x + self.is_work))
                )
        sample = [fmean(each) for each in logs.values()]
        if len(sample) < 10 <= sum(map(len, logs.values())):
            sample = [log for each in logs.values() for log in each]
        if len(sample) >= 10:
            error = student(len(sample) - 1) * stdev(sample) / math.sqrt(len(sample))
            if fmean(sample) - error > math.log(1.1):
                return True
        alone = sum(u is SOLVED and v in (GAVE_UP, CRASHED) for _, u, _, v, _ in pairs)
        return alone >= 10 and (not sample or fmean(sample) >= 0)

    def best(self):
        """Who alone was the best on each variant that has an answer."""
        tally = Counter()
        for runs in zip(*(self.runs[name] for name in self.sound), strict=True):
            if answers := [amount for _, verdict, amount in runs if verdict is SOLVED]:
                pairs = zip(self.sound, runs, strict=True)
                names = [name for name, run in pairs if run[1:] == (SOLVED, min(answers))]
                is_open = any(v is LATE and amount < min(answers) for _, v, amount in runs)
                tally["open" if is_open else "tied" if names[1:] else names[0]] += 1
        return tally


def check_verdict(said, recount):
    a, b = recount.sound[:2]
    claim = re.search(r"(\w) (?:is|has) (?:about .*?|better) than (\w)", said)
    won = [pair for pair in ((a, b), (b, a)) if recount.beats(*pair)]
    assert ([claim.groups()] if claim else []) == won
    assert ("are equal" in said) == recount.is_equal(a, b)
    if "too close" in said:
        answers = ([v is SOLVED for v in recount.verdicts[name]] for name in (a, b))
        assert next(answers) == next(answers)
    if "Too few" in said:
        assert len(recount.runs[a]) < 10
    for name, how, number in re.findall(r"(\w) (failed|gave up|was stopped) on (\d+)", said):
        verdict = {"failed": CRASHED, "gave up": GAVE_UP, "was stopped": LATE}[how]
        assert int(number) == len(recount.problems(name, verdict))
    if claim and "about" in said and len(recount.problems(a, *Verdict)) < 10:
        assert said.endswith(" alone.")
    return re.search("are equal|too close|Too few|not known|is better|about", said)[0]


def check_family(findings, ranking, recount, column):
    assert column == {name: recount.marked_cell(name) for name in recount.runs}
    rows = ranking_table(findings, ranking, wide=False).rows[: len(recount.ranked)]
    assert [row[:2] for row in rows] == [[str(recount.rank(n)), n] for n in recount.ranked]
    assert ["wrong" in row for row in rows] == [
        WRONG in recount.verdicts[n] for n in recount.ranked
    ]
    for row in first_look._ranking(findings, ranking).rows:
        assert recount.cell(row[0]) in row
    for score in ranking.ranked:
        said = conclusions.place(ranking, score)
        if not any(SOLVED in recount.verdicts[name] for name in recount.ranked):
            assert said.endswith("none of the ranked solvers answered.")
            continue
        assert f"ranks {recount.rank(score.name)} of {len(recount.ranked)}" in said
        equals = [name for name in recount.ranked if recount.rank(name) == score.rank]
        assert ("together with" in said) == (len(equals) > 1)
    if len(recount.sound) < 2:
        return "none"
    shares = re.findall(
        r"(\w(?= alone)|tied|open)[a-z ]* on (\d+)", conclusions.picks(ranking, "x")
    )
    assert {name: int(number) for name, number in shares} == recount.best()
    return check_verdict(conclusions.winner(ranking), recount)


def test_against_a_plain_recount():
    seen = Counter()
    for seed in range(300):
        table, by, shuffle = made_up(Random(seed))
        findings = findings_of(table, by, shuffle)
        recounts = {each.title: Recount(table, by, each.title) for each in findings.rankings}
        for number, (ranking, recount) in enumerate(
            zip(findings.rankings, recounts.values(), strict=True), 1
        ):
            column = {name: recount.marked_cell(name) for name in recount.runs}
            for families in family_tables(findings):
                column = {row[0]: row[number] for row in families.rows}
            seen[check_family(findings, ranking, recount, column)] += 1

        said = " ".join(conclusions.of(findings.rankings, None))
        wins = {
            (a, b, title)
            for title, recount in recounts.items()
            for pair in combinations(recount.sound, 2)
            for a, b in (pair, pair[::-1])
            if recount.beats(a, b)
        }
        pairs = {win[:2] for win in wins}
        swap = re.search(r"(\w) beats (\w) on (\w), and loses to it on (\w)", said)
        assert bool(swap) == any(pair[::-1] in pairs for pair in pairs)
        if swap:
            a, b, here, there = swap.groups()
            assert {(a, b, here), (b, a, there)} <= wins
        if order := re.search(r"agree on the order(.*?): (.*?)\.", said):
            names = re.findall(r"\b\w\b", order[2])
            assert all(recount.sound == names for recount in recounts.values())
            steps = {(*pair, title) for pair in pairwise(names) for title in recounts}
            assert (steps <= wins) == (not order[1])
        seen.update(["swap"] * bool(swap) + ["agree"] * bool(order))

        if len(recounts) == 1:
            for a, b in combinations(recounts["f"].sound, 2):
                named = [x for x, y in ((a, b), (b, a)) if (x, y) in pairs]
                assert findings.better(a, b) == findings.better(b, a) == (named or [None])[0]
    assert len(seen) == 9
    assert min(seen.values()) >= 3, seen


def row(solver, family, cells):
    cells = [cell if isinstance(cell, tuple) else (SOLVED, cell) for cell in cells]
    return {(solver, family, number, 0): cell for number, cell in enumerate(cells)}


def test_a_stopped_run_makes_no_winner():
    table = row("a", "f", [62] * 12) | row("b", "f", [(LATE, 20)] * 12)
    assert findings_of(table).better("a", "b") is None
    text = " ".join(as_text(findings_of(table)).split())
    assert "as b was stopped on 12 problems. A longer --timeout may settle it." in text
    assert findings_of(table | row("b", "f", [(LATE, 200)] * 12)).better("a", "b") == "a"


def test_a_lead_on_the_easy_half_makes_no_winner():
    hard = [(LATE, 500)] * 12
    table = row("a", "f", [1] * 12 + hard) | row("b", "f", [9] * 12 + hard)
    assert findings_of(table).better("a", "b") is None


def test_none_is_better_if_it_loses_a_family_or_was_wrong():
    table = row("a", "f", [1] * 90) | row("b", "f", [50] * 90)
    assert findings_of(table).better("b", "a") == "a"
    reversal = row("a", "g", [9] * 10) | row("b", "g", [3] * 10)
    assert findings_of(table | reversal).better("a", "b") is None
    assert findings_of(table | {("a", "f", 0, 0): (WRONG, 1)}).better("a", "b") == "b"


def test_a_solver_that_was_timed_later_needs_a_wider_gap():
    def better(work, by):
        found = findings_of(row("a", "f", [9] * 12) | row("b", "f", [work] * 12), by)
        return Findings(replace(found.manifest, late=["b"]), found.runs, by=by).better("a", "b")

    assert [better(15, "time"), better(30, "time"), better(15, "dead-ends")] == [None, "a", "a"]


def test_families_that_are_too_small_are_judged_together():
    table = {
        (s, f"term {n}", 0, 0): (SOLVED, work)
        for n in range(12)
        for s, work in [("a", 1), ("b", 9)]
    }
    assert "together: a has about 5x" in " ".join(as_text(findings_of(table)).split())


def test_the_short_table_has_means_over_variants_too():
    table = {("a", "f", 0, variant): (SOLVED, work) for variant, work in enumerate([0, 0, 30])}
    text = as_text(findings_of(table, "time", shuffle=3), details=False)
    assert re.search(r"a +1/1 +11 ms +10\n", text)


def test_feedback_counts_only_what_was_run():
    table = row("a", "f", [1] * 4 + [(WRONG, 1)]) | row("a", "g", [(REFUSED, 0)] * 5)
    findings = findings_of(table | row("b", "f", [1] * 5) | row("b", "g", [1] * 5))
    assert "Right in 4 of 5 runs. The rest: 1 wrong." in feedback_page(findings, "a")
    assert [score.wrong for score in findings.scores if score.name == "a"] == [True, False]


@pytest.mark.parametrize(
    ("points", "said"),
    [
        ([[1, 2, 3], [7, 8, 9], [3, 4, 5]], "The work peaks at 1 for a."),
        ([[1, 2, 3], [7, 8, 9], [3, 8, 5], [0, 0, 1]], "The work peaks between 1 and 2 for a."),
        ([[1, 2, 3], [-7, -8, -9], [3, 4, 5]], "The work peaks at 1 for a."),
        ([[1, 2, 3], [-7, -8, -9], [-3, -4, -5]], "not known for a, as runs between 1 and 2 were"),
        ([[1, 2, 3], [7, 8, 9], [-3, -4, -5]], "not known for a, as runs at 2 were stopped"),
        ([[1, 2, 3], [4, 5, 6], [7, 8, 9]], "greatest at 2 for a, so it may peak outside"),
        ([[1, 5, 3], [4, 2, 6], [7, 1, 2]], "no clear peak for a"),
        ([[1], [9], [3]], "takes at least 3 problems at each point"),
    ],
)
def test_peaks(points, said):
    """A negative count is that of a stopped run."""
    samples = [[at_least(-n) if n < 0 else Amount(n, n) for n in each] for each in points]
    found = {"a": peak(dict(enumerate(samples)))}
    assert said in conclusions.peaks(found, range(len(points)), str)


def test_one_problem_gets_a_verdict_from_its_variants():
    names = ["csp:first:none", "csp:mrv:forward"]
    alone = compare(problems.queens(8), solvers=names, by="checks", timeout=20)
    assert (alone.better(*names), "--shuffle 20" in str(alone)) == (None, True)
    shuffled = compare(problems.queens(8), solvers=names, by="checks", timeout=20, shuffle=20)
    assert shuffled.better(*names) == names[1]
    assert "is about this problem alone" in " ".join(str(shuffled).split())
    with pytest.raises(ValueError, match="no solver 'sat'"):
        shuffled.better("sat", names[0])


def test_no_seed_keeps_its_luck_on_a_model_whose_values_stay_in_order():
    names = [f"csp:mrv:forward:ties=random:seed={seed}" for seed in (7, 11)]
    done = compare("zebra", solvers=names, by="dead-ends", shuffle=20, timeout=20)
    assert done.better(*names) is None


def test_a_search_that_tells_the_monitor_nothing_has_no_count(tmp_path):
    (tmp_path / "mute.py").write_text(
        "import solvers\nclass Mute(solvers.Solver):\n  def search(self, grid, monitor):\n"
        "    yield solvers.get_solver('best-cell').solve(grid).solution.cells"
    )
    done = compare("hard", limit=2, solvers="best-cell", add=tmp_path / "mute.py", by="nodes")
    assert [(row.name, row.rank) for row in done.ranking] == [("best-cell", 1), ("mute", None)]
