"""Follow a search on a board of our own, and put each thing that it does into words."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from solvers.grid import SYMBOLS, Grid, first_clash
from solvers.model.constraints import Relation
from solvers.model.numbered import NumberedModel
from solvers.reasons import Phrase, Reason, Why
from solvers.replay.wording import as_phrase, phrase, spelt
from solvers.rules.compiler import rivals_of
from solvers.shapes import cell_name, cell_names, in_words
from solvers.sudoku_model import numbered_model_of

CELL = "\0"  # stands for the cell's name, so that many steps share one sentence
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


PLACED = (Kind.GUESS, Kind.FORCED)
UNDONE = (Kind.UNDO, Kind.SKIP)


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
    struck: tuple[Candidate, ...] = ()
    shaded: tuple[int, ...] = ()  # the cells that its reason rests on
    source: int = 0  # the number of the step that learnt the clause which it uses


class Narrator:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.board = grid, list(grid.cells)
        self.rivals = rivals_of(grid)
        self.steps: list[Step] = []
        self.standing: list[Event] = []  # all that has not been taken back
        self.struck: list[set[int]] = [set() for _ in grid.cells]
        self.strikes_peers = False
        self.last_dead_end = ""
        self.jump = ""  # why the next undo will try no other digit
        self.lessons: list[int] = []  # the number of the step at which each clause was learnt

    def hear(self, event: Event) -> None:
        latest = self.steps[-1].kind if self.steps else None
        if event.kind is Kind.UNDO:
            self._undo(event.cell, latest)
        elif event.kind is Kind.JUMP:
            self._jump(event.cell, event.reason)
        elif event.kind is Kind.DEAD_END and latest in (*UNDONE, Kind.DEAD_END):
            self.jump = event.reason
        elif event.kind is Kind.DEAD_END:
            self._dead_end(event.reason)
        elif event.kind is Kind.STRIKE:
            self._strike(event, latest)
        else:
            self._write(event)

    def why_none(self, watched: bool) -> str:
        """For a search that has ended with no solution."""
        if any(step.kind in PLACED for step in self.steps):
            return "every branch ends in a dead end"
        if watched and not (self.steps and self.steps[-1].kind is Kind.DEAD_END):
            self._dead_end(self._contradiction())
        cause = self.last_dead_end if watched else self._contradiction()
        return cause or "its search ruled out every possibility"

    def candidates(self, cell: int) -> set[int]:
        taken = {self.board[peer] for peer in self.rivals[cell]}
        return set(range(1, self.grid.size + 1)) - taken - self.struck[cell]

    def _write(self, event: Event) -> None:
        kind, cell, digit, reason = event
        if kind is Kind.DEDUCTION:
            words = f"{CELL} must be {SYMBOLS[digit]}: {reason}"
        else:
            candidates = set(reason.candidates or self.candidates(cell))
            if candidates == {digit} or reason.is_forced:
                kind = Kind.FORCED
            options = "only " * (len(candidates) < 2) + spelt(candidates)
            verb = "try" if kind is Kind.GUESS else "write"
            words = f"{CELL} {reason.replace('{candidates}', options)}".rstrip()
            words += f": {verb} {SYMBOLS[digit]}"
        self.board[cell] = digit
        self.standing.append(event)
        self._tell(Step(kind, cell, digit, words), reason)

    def _strike(self, event: Event, latest: Kind | None) -> None:
        """Removals in a row for one reason are one step."""
        _, cell, digit, reason = event
        joins = latest is Kind.STRIKE and self._is_same(self.standing[-1].reason, reason)
        struck = (*(self.steps.pop().struck if joins else ()), (cell, digit))
        losers = defaultdict(list)  # the cells that lose each list of digits
        for each, lost in groupby(sorted(struck), itemgetter(0)):
            losers[spelt(digit for _, digit in lost)].append(self._name(each))
        parts = [f"{digits} from {in_words(cells)}" for digits, cells in losers.items()]
        words = f"Strike {'; '.join(parts)}: {reason}"
        if reason.reason:
            self.strikes_peers |= reason.reason.why in (Why.TAKEN, Why.CLAIMED)
        else:
            self.strikes_peers |= any(self.board[peer] == digit for peer in self.rivals[cell])
        self.struck[cell].add(digit)
        self.standing.append(event)
        self._tell(Step(Kind.STRIKE, 0, 0, words, struck), reason)

    @staticmethod
    def _is_same(one: Phrase, other: Phrase) -> bool:
        return one == other and _lesson(one) == _lesson(other)

    def _tell(self, step: Step, reason: Phrase) -> None:
        source = 0 if (lesson := _lesson(reason)) is None else self.lessons[lesson]
        words = step.words.replace("{lesson}", f"{source:,}") if source else step.words
        self.steps.append(Step(*step[:3], words, step.struck, tuple(sorted(reason.cells)), source))

    def _dead_end(self, reason: Phrase) -> None:
        # With no choice to take back, there is no branch that could be called dead.
        what = "Dead end" if next(self._choices(), None) is not None else "Contradiction"
        words = f"{what}: {reason}" if reason else f"{what}, for a reason that it does not give"
        self.last_dead_end = reason
        self._tell(Step(Kind.DEAD_END, 0, 0, words), reason)

    def _choices(self) -> Iterator[int]:
        return (n for n, event in enumerate(self.standing) if event.kind is Kind.GUESS)

    def _take_back(self, start: int) -> list[Event]:
        undone, self.standing[start:] = self.standing[start:], []
        for kind, cell, digit, _ in undone:
            if kind is Kind.STRIKE:
                self.struck[cell].discard(digit)
            else:
                self.board[cell] = 0
        return undone

    def _undo(self, cell: int, latest: Kind | None) -> None:
        starts = range(len(self.standing) - 1, -1, -1)
        start = next((n for n in starts if self.standing[n][:2] == (Kind.GUESS, cell)), None)
        if start is None:
            return
        if latest not in (*UNDONE, Kind.DEAD_END):
            self._dead_end(self._contradiction())
        undone = self._take_back(start)
        digit, followed = undone[0].digit, sum(each.kind is not Kind.STRIKE for each in undone) - 1
        words = f"take {SYMBOLS[digit]} back from {CELL}"
        words += f", and {followed} that followed from it" if followed else ""
        if self.jump:
            words = f"Jump back, as {self.jump}: {words}"
        else:
            words = f"Nothing works from here: {words}" if latest in UNDONE else "T" + words[1:]
        self.steps.append(Step(Kind.SKIP if self.jump else Kind.UNDO, cell, digit, words))
        self.jump = ""

    def _jump(self, kept: int, reason: Phrase) -> None:
        choices, why = list(self._choices()), reason.reason and reason.reason.why
        self._take_back(choices[kept])
        if why is Why.LEARNT:
            self.lessons.append(len(self.steps) + 1)
        place = f"choice {kept} of {len(choices)}" if kept else "before the first choice"
        kind = Kind.RESTART if why is Why.RESTART else Kind.JUMP
        shaded = tuple(sorted(reason.cells))
        self.steps.append(Step(kind, kept, 0, f"{reason}. Back to {place}", (), shaded))

    def _contradiction(self) -> Phrase:
        """What is wrong with the board, for a solver that does not say; empty if nothing shows."""
        grid, board = self.grid, self.board
        # A search meets a cell with no candidate as the next blank, or as a peer of a new digit.
        near = self.rivals[self.standing[-1].cell] if self.standing else ()
        blanks = [cell for cell, digit in enumerate(board) if not digit]
        for cell in (*blanks[:1], *near, *blanks):
            if not board[cell] and not self.candidates(cell):
                return self._phrase(Reason(Why.NO_VALUE, None, [cell]))
        if clash := first_clash(grid.with_cells(board)):
            return Phrase(clash.message, {*clash.cells, *as_phrase(clash.message, grid).cells})
        domains = [{digit} if digit else self.candidates(c) for c, digit in enumerate(board)]
        for unit, digits in self.model.permutations.items():
            if missing := set(digits).difference(*(domains[cell] for cell in unit.cells)):
                return self._phrase(Reason(Why.NO_PLACE, unit, unit.cells, [min(missing)]))
        return self._unmet_relation(domains)

    def _unmet_relation(self, domains: list[set[int]]) -> Phrase:
        """Let each sum or table strike what it can, until one has no way left."""
        left = domains.copy()
        for relation in (each for each in self.model.constraints if isinstance(each, Relation)):
            supported = relation.supported([left[cell] for cell in relation.cells])
            if not all(supported) or not supported:
                alone = relation.supported([domains[cell] for cell in relation.cells])
                unmet = self._phrase(Reason(Why.UNMET, relation, relation.cells))
                others = " together with the other rules" if alone and all(alone) else ""
                return Phrase(unmet + others, unmet.cells)
            for cell, kept in zip(relation.cells, supported, strict=True):
                left[cell] = kept
        return Phrase("")

    @cached_property
    def model(self) -> NumberedModel:
        return numbered_model_of(self.grid)

    def _phrase(self, reason: Reason) -> Phrase:
        return phrase(reason, cell_names(self.grid.size))

    def _name(self, cell: int) -> str:
        return cell_name(cell, self.grid.size)


def _lesson(words: Phrase) -> int | None:
    return words.reason.lesson if words.reason else None
