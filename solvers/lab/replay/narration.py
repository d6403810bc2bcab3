"""Follow a search on a board of our own, and put each thing that it does into words."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import groupby, product
from operator import itemgetter
from typing import Any, NamedTuple

from solvers.core.reasons import Phrase, Reason, Why
from solvers.core.wording import phrase, spelt
from solvers.lab.replay.labels import full_labels, goal_words
from solvers.model.constraints import Relation
from solvers.model.objective import Bound
from solvers.model.problem import Problem
from solvers.sudoku.shapes import in_words

CELL = "\0"  # stands for the cell's name, so that many steps share one sentence
SOURCE = "{source}"  # and this for the number of the step that learnt a clause
Candidate = tuple[int, int]  # (cell, digit)


class Kind(IntEnum):
    GUESS = 0
    FORCED = 1  # a choice of one
    DEDUCTION = 2
    STRIKE = 3
    DEAD_END = 4  # the board as it stands, before anything is taken back
    UNDO = 5
    SKIP = 6  # an undo after which no other digit is tried there
    JUMP = 7  # several choices undone at once; its `cell` is how many stay
    RESTART = 8
    SOLUTION = 9  # after which the search goes on
    CUT = 10  # a dead end that is due to the objective's bound
    AGAIN = 11  # a new search, under a tighter bound, which keeps nothing else


PLACED = (Kind.GUESS, Kind.FORCED)
UNDONE = (Kind.UNDO, Kind.SKIP)
DEAD = (Kind.DEAD_END, Kind.CUT)


class Event(NamedTuple):
    """One call to the monitor."""

    kind: Kind
    cell: int
    digit: int
    reason: Phrase


class Step(NamedTuple):
    kind: Kind
    cell: int
    digit: int
    words: str
    struck: tuple[Candidate, ...] = ()  # in any step but a strike, for that step alone
    shaded: tuple[int, ...] = ()  # the cells that its reason rests on
    behind: tuple[int, ...] = ()  # those that an implied sum in its reason is derived from
    source: int = 0  # the number of the step that learnt the clause which it uses
    uses: tuple[int, ...] | None = None  # if it learns a clause: the steps that use that


class Narrator:
    def __init__(self, problem: Problem[Any]) -> None:
        self.problem, self.model = problem, problem.numbered()
        self.board = dict(self.model.givens)  # the value of each variable that has one
        self.neighbours, self.labels = self.model.neighbours(), full_labels(problem)
        self.steps: list[Step] = []
        self.trail: list[Event] = []  # all that has not been taken back
        self.struck: list[set[int]] = [set() for _ in self.model.domains]
        self.strikes_peers = False
        self.last_dead_end, self.solutions = "", 0
        self.jump = ""  # why the next undo will try no other digit
        self.learnt: list[int] = []  # the number of the step at which each clause was learnt
        self.forgotten = 0  # how many of those belong to earlier searches
        self.best: int | None = None  # the objective's value

    def hear(self, event: Event) -> None:
        latest = self.steps[-1].kind if self.steps else None
        if event.kind is Kind.UNDO:
            self._undo(event.cell, latest)
        elif event.kind is Kind.JUMP:
            self._jump(event.cell, event.reason)
        elif event.kind is Kind.DEAD_END and latest in (*UNDONE, *DEAD):
            self.jump = event.reason
        elif event.kind is Kind.DEAD_END:
            self._dead_end(event.reason)
        elif event.kind is Kind.SOLUTION:
            self.solutions += 1
            self.steps.append(Step(Kind.SOLUTION, 0, 0, f"That is solution {self.solutions:,}"))
        elif event.kind is Kind.AGAIN:
            self._take_back(0)
            self.forgotten = len(self.learnt)
            self.steps.append(Step(Kind.AGAIN, 0, 0, "Start again, with only the bound kept"))
        elif event.kind is Kind.STRIKE:
            self._strike(event, latest)
        else:
            self._write(event)

    def improve(self, value: int) -> None:
        """The latest step is a solution that tightens the bound."""
        assert self.model.objective
        bound, (subject, better) = self.model.objective.better_than(value), goal_words(self.model)
        self.labels[bound.name] = label = f"the bound '{better} than {value:,}'"
        self.model, self.best = self.problem.numbered().under(replace(bound, name=label)), value
        found = f"A solution in which {subject} is {value:,}, the best so far"
        words = f"{found}. From now on {subject} must be {better} than {value:,}"
        self.steps[-1] = Step(Kind.SOLUTION, 0, 0, words)

    def first_steps(self, count: int) -> list[Step]:
        """So many of the steps. Each that learns a clause is told which of them use it."""
        steps, uses = list(map(self._worded, self.steps[:count])), defaultdict(list)
        for number, step in enumerate(steps, 1):
            uses[step.source].append(number)
        for number in self.learnt:
            if number <= count:
                steps[number - 1] = steps[number - 1]._replace(uses=tuple(uses[number]))
        return steps

    def why_none(self, watched: bool) -> str:
        """For a search that has ended with no solution."""
        if any(step.kind in PLACED for step in self.steps):
            return "every branch ends in a dead end"
        if watched and not (self.steps and self.steps[-1].kind is Kind.DEAD_END):
            self._dead_end(self._contradiction())
        cause = self.last_dead_end if watched else self._contradiction()
        return cause or "its search ruled out every possibility"

    def candidates(self, cell: int) -> set[int]:
        taken = map(self.board.get, self.neighbours[cell])
        return set(self.model.domains[cell]).difference(taken, self.struck[cell])

    def domains(self) -> list[list[int]]:
        """What is left of each, as the board stands."""
        board, variables = self.board, range(len(self.model.domains))
        return [[board[x]] if x in board else sorted(self.candidates(x)) for x in variables]

    def _write(self, event: Event) -> None:
        kind, cell, digit, reason = event
        if kind is Kind.DEDUCTION:
            words = f"{CELL} must be {self.model.value_name(cell, digit)}: {reason}"
            # It has not yet struck a peer's value, so the page must not do that ahead of it.
            self.strikes_peers |= bool(reason.reason) and digit not in self.candidates(cell)
        else:
            candidates = set(reason.candidates or self.candidates(cell))
            if candidates == {digit} or reason.is_forced:
                kind = Kind.FORCED
            options = spelt(candidates, [cell], self.model)
            options = options if len(candidates) > 1 else f"only {options}"
            verb = "try" if kind is Kind.GUESS else "write"
            why = reason.replace("{blank}", self.model.blank).replace("{candidates}", options)
            words = f"{CELL} {why}".rstrip()
            words += f": {verb} {self.model.value_name(cell, digit)}"
        self.board[cell] = digit
        self.trail.append(event)
        self._tell(Step(kind, cell, digit, words), reason)

    def _strike(self, event: Event, latest: Kind | None) -> None:
        """Removals in a row for one reason are one step."""
        _, cell, digit, reason = event
        joins = latest is Kind.STRIKE and _is_same(self.trail[-1].reason, reason)
        struck = (*(self.steps.pop().struck if joins else ()), (cell, digit))
        if reason.reason:
            self.strikes_peers |= reason.reason.why in (Why.TAKEN, Why.CLAIMED)
        else:
            self.strikes_peers |= digit in map(self.board.get, self.neighbours[cell])
        self.struck[cell].add(digit)
        self.trail.append(event)
        self._tell(Step(Kind.STRIKE, 0, 0, reason, struck), reason)

    def _worded(self, step: Step) -> Step:
        """A strike may grow with each removal, so what it strikes is put into words last."""
        if step.kind is not Kind.STRIKE:
            return step
        pruned = defaultdict(list)  # the cells that lose each list of digits
        for cell, lost in groupby(sorted(step.struck), itemgetter(0)):
            values = spelt([value for _, value in lost], [cell], self.model)
            pruned[values].append(str(self.model.names[cell]))
        parts = [f"{digits} from {in_words(cells)}" for digits, cells in pruned.items()]
        return step._replace(words=f"Strike {'; '.join(parts)}: {step.words}")

    def _tell(self, step: Step, reason: Phrase) -> None:
        source = self._source(_clause_of(reason))
        shaded, behind = tuple(sorted(reason.cells)), tuple(sorted(reason.behind))
        # With no inference, only the notes say which values a constraint forbids.
        notes = reason.reason.notes if reason.reason else ()
        noted = sorted(pair for note in notes for pair in product(note.cells, note.values))
        struck = (*step.struck, *noted)
        self.steps.append(step._replace(struck=struck, shaded=shaded, behind=behind, source=source))

    def _source(self, clause: int | None) -> int:
        """The number of the step that learnt this clause, or 0."""
        return 0 if clause is None else self.learnt[self.forgotten + clause]

    def _dead_end(self, reason: Phrase) -> None:
        # With no choice to take back, there is no branch that could be called dead.
        what = "Dead end" if next(self._choices(), None) is not None else "Contradiction"
        words = f"{what}: {reason}" if reason else f"{what}, for a reason that it does not give"
        step, cut = Step(Kind.DEAD_END, 0, 0, words), self._cut(reason)
        self._tell(Step(Kind.CUT, 0, 0, f"Cut by the bound: {cut}") if cut else step, reason)
        self.last_dead_end = reason.replace(SOURCE, f"{self.steps[-1].source:,}")

    def _cut(self, words: Phrase) -> str:
        """Why the bound ends this branch; empty if it is some other dead end."""
        objective, reason = self.model.objective, words.reason
        if not objective or not reason or self.best is None:
            return ""
        if not isinstance(reason.constraint, Bound):
            is_cut = self._rests_on_bound(reason, self._narrowed_by_bound())
            return f"with the values that it leaves, {words}" if is_cut else ""
        # Each variable at its best, whatever the constraints say: no solution here can beat that.
        bound, left = reason.constraint, self.domains()
        _, room = bound.terms([left[x] or self.model.domains[x] for x in bound.cells])
        hope, (subject, better) = objective.cost(bound.total - room), goal_words(self.model)
        limit = f"with what is left, {subject} can be no {better} than {hope:,}"
        return f"{limit}, and the best so far is {self.best:,}" if room < 0 else words

    def _narrowed_by_bound(self) -> set[int]:
        """The variables that have lost a value to the bound, or to what followed from that."""
        narrowed = set[int]()
        for kind, cell, _, words in self.trail:
            if kind is Kind.GUESS:  # its other values no longer matter in this branch
                narrowed.discard(cell)
            elif words.reason and self._rests_on_bound(words.reason, narrowed):
                narrowed.add(cell)
        return narrowed

    def _rests_on_bound(self, reason: Reason, narrowed: set[int]) -> bool:
        cells = reason.cells or (reason.constraint.cells if reason.constraint else ())
        if isinstance(reason.constraint, Bound) or not narrowed.isdisjoint(cells):
            return True
        if source := self._source(reason.clause_number):
            dead_end = self.steps[source - 2]  # the step before it; their numbers start at 1
            return dead_end.kind is Kind.CUT
        parts = filter(None, [reason.cause, *reason.notes])
        return any(self._rests_on_bound(part, narrowed) for part in parts)

    def _choices(self) -> Iterator[int]:
        return (n for n, event in enumerate(self.trail) if event.kind is Kind.GUESS)

    def _take_back(self, start: int) -> list[Event]:
        undone, self.trail[start:] = self.trail[start:], []
        for kind, cell, digit, _ in undone:
            if kind is Kind.STRIKE:
                self.struck[cell].discard(digit)
            else:
                self.board.pop(cell, None)
        return undone

    def _undo(self, cell: int, latest: Kind | None) -> None:
        starts = range(len(self.trail) - 1, -1, -1)
        start = next((n for n in starts if self.trail[n][:2] == (Kind.GUESS, cell)), None)
        if start is None:
            return
        if latest not in (*UNDONE, *DEAD, Kind.SOLUTION):
            self._dead_end(self._contradiction())
        undone = self._take_back(start)
        digit, followed = undone[0].digit, sum(each.kind is not Kind.STRIKE for each in undone) - 1
        words = f"take {self.model.value_name(cell, digit)} back from {CELL}"
        words += f", and {followed} that followed from it" if followed else ""
        if self.jump:
            words = f"Jump back, as {self.jump}: {words}"
        else:
            done = "Nothing is left to try here" if self.solutions else "Nothing works from here"
            words = f"{done}: {words}" if latest in UNDONE else "T" + words[1:]
        self.steps.append(Step(Kind.SKIP if self.jump else Kind.UNDO, cell, digit, words))
        self.jump = ""

    def _jump(self, kept: int, reason: Phrase) -> None:
        choices, why = list(self._choices()), reason.reason and reason.reason.why
        self._take_back(choices[kept])
        if why is Why.LEARNT:
            self.learnt.append(len(self.steps) + 1)
        place = f"choice {kept} of {len(choices)}" if kept else "before the first choice"
        kind = Kind.RESTART if why is Why.RESTART else Kind.JUMP
        shaded = tuple(sorted(reason.cells))
        self.steps.append(Step(kind, kept, 0, f"{reason}. Back to {place}", (), shaded))

    def _contradiction(self) -> Phrase:
        """What is wrong with the board, for a solver that does not say; empty if nothing shows."""
        model, board = self.model, self.board
        # A search meets a cell with no candidate as the next blank, or as a peer of a new digit.
        near = self.neighbours[self.trail[-1].cell] if self.trail else ()
        blanks = [x for x in range(len(model.domains)) if x not in board]
        for x in (*blanks[:1], *near, *blanks):
            if x not in board and not self.candidates(x):
                return self._phrase(Reason(Why.NO_VALUE, None, [x]))
        if clash := self._clash():
            return clash
        domains = list(map(set, self.domains()))
        for unit, values in model.permutations.items():
            if missing := set(values).difference(*(domains[x] for x in unit.cells)):
                return self._phrase(Reason(Why.NO_PLACE, unit, unit.cells, [min(missing)]))
        return self._unmet_relation(domains)

    def _clash(self) -> Phrase | None:
        for group in (each for each in self.model.constraints if each.all_differ):
            holder: dict[int, int] = {}
            for x in filter(self.board.__contains__, group.cells):
                if (first := holder.setdefault(self.board[x], x)) != x:
                    return self._phrase(Reason(Why.CLASH, group, [first, x], [self.board[x]]))
        broken = self.problem.broken_by(self.board)  # a rule's own check says more than "unmet"
        return Phrase(broken.message, broken.cells) if broken else None

    def _unmet_relation(self, domains: list[set[int]]) -> Phrase:
        """Let each sum or table strike what it can, until one has no way left."""
        left = domains.copy()
        for relation in (each for each in self.model.constraints if isinstance(each, Relation)):
            supported = relation.supported([left[cell] for cell in relation.cells])
            if not all(supported) or not supported:
                alone = relation.supported([domains[cell] for cell in relation.cells])
                unmet = self._phrase(Reason(Why.UNMET, relation, relation.cells))
                others = " together with the other rules" if alone and all(alone) else ""
                return Phrase(unmet + others, unmet.cells, reason=unmet.reason, behind=unmet.behind)
            for cell, kept in zip(relation.cells, supported, strict=True):
                left[cell] = kept
        return Phrase("")

    def _phrase(self, reason: Reason) -> Phrase:
        return phrase(reason, self.model, labels=self.labels)


def _is_same(one: Phrase, other: Phrase) -> bool:
    return one == other and _clause_of(one) == _clause_of(other)


def _clause_of(words: Phrase) -> int | None:
    return words.reason.clause_number if words.reason else None
