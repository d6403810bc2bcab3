"""From a model to words. This runs in Python, and on an easy puzzle is most of the time."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import chain, combinations, product
from typing import Any

from solvers.core.intrinsics import packed
from solvers.errors import Unsupported
from solvers.fast_csp import layout, shapes
from solvers.fast_csp.shapes import Numbering, mask_of
from solvers.model.constraints import AtMost, Automaton, Constraint, Linear, Table
from solvers.model.numbered import NumberedModel, groups_on, plain_sums
from solvers.model.pacing import Check, in_time, no_limit

LARGEST = 2**60  # so that no sum overflows
LONG, MOST_JOINED = 6, 40  # cells in a sum; such sums

Shape = Callable[[Any, Sequence[Numbering], Check], list[int]]


class Program:
    def __init__(self, model: NumberedModel, check: Check, mirrors_csp: bool) -> None:
        model.check_numbers(LARGEST, "fast-csp")
        self.model, self.check, self.words = model, check, [0] * len(layout.CSP._fields)
        self.cells_in_all = self.marks = 0  # the room that the search needs
        self.constraints: list[list[int]] = [[] for _ in layout.KINDS]  # where each stands
        self.groups: list[int] = []  # likewise, each AllDifferent
        self.shared: dict[Hashable, int] = {}  # and the details of each shape
        if common := _common_numbering(model):
            self.numberings = [common] * len(model.domains)
            self.values = [self.put([len(common), *common])] * len(model.domains)
        else:
            lists = {each: self.put([len(each), *each]) for each in model.distinct_domains}
            self.numberings = list(model.domains)
            self.values = [lists[each] for each in model.domains]
        self.has_one_numbering = bool(common)
        taken_whole = set()
        implied = () if mirrors_csp else _joined_sums(model)
        for constraint in in_time(chain(model.constraints, implied), check):
            if constraint.all_differ:
                self.all_different(constraint)
            elif (whole := constraint.part_of) and not mirrors_csp:
                if whole not in taken_whole:
                    taken_whole.add(whole)
                    self.add_shape(layout.TABLE, whole.cells, shapes.one_of, whole.choices)
            elif isinstance(constraint, Table):
                kind = layout.PAIR if len(constraint.cells) == 2 else layout.TABLE
                self.add_shape(kind, constraint.cells, shapes.table, constraint.rows)
            elif isinstance(constraint, Linear):
                self.linear(constraint)
            elif isinstance(constraint, AtMost):
                details = layout.Sum(constraint.total, False, (), constraint.weights, ())
                self.last_limit = self.put(packed(details))  # where its total stands
                self.add(layout.AT_MOST, constraint.cells, self.last_limit)
            elif isinstance(constraint, Automaton):
                self.automaton(constraint)

    def put(self, words: Sequence[int]) -> int:
        self.words += words
        return len(self.words) - len(words)

    def add(self, kind: int, cells: Sequence[int], details: int = 0) -> None:
        """A `layout.Constraint`."""
        self.constraints[kind].append(len(self.words))
        self.words += kind, details, len(cells), *cells
        self.cells_in_all += len(cells)

    def add_shape(self, kind: int, cells: Sequence[int], shape: Shape, rows: Any) -> None:
        """Many constraints share their rows, which the model keeps alive."""
        key = id(rows) if self.has_one_numbering else (id(rows), *(self.values[x] for x in cells))
        if key not in self.shared:
            numberings = tuple([self.numberings[x] for x in cells])
            if self.model.is_grid:
                self.shared[key] = self.put(_of_a_rule(shape, rows, numberings))
            else:
                self.shared[key] = self.put(shape(rows, numberings, self.check))
        self.add(kind, cells, self.shared[key])

    def masks(self, domains: Sequence[tuple[int, ...]]) -> list[int]:
        if self.has_one_numbering:  # a grid has only a few different domains
            masks = {domain: mask_of(domain, self.numberings[0]) for domain in set(domains)}
            return list(map(masks.__getitem__, domains))
        return list(map(mask_of, domains, self.numberings))

    def is_uniform(self, constraint: Constraint) -> bool:
        """Whether a bit means the same value in each of its variables."""
        return self.has_one_numbering or len({self.values[x] for x in constraint.cells}) == 1

    def all_different(self, constraint: Constraint) -> None:
        if self.has_one_numbering or self.is_uniform(constraint):
            cells = constraint.cells
            self.groups.append(len(self.words))
            if len(cells) > 2:  # to deny a lone value is all that two cells need
                self.constraints[layout.ALL_DIFFERENT].append(len(self.words))
            self.words += layout.ALL_DIFFERENT, 0, len(cells), *cells
            self.cells_in_all += len(cells)
            return
        for x, y in combinations(constraint.cells, 2):
            self.check()
            rows = [(a, b) for a, b in product(*(self.numberings[z] for z in (x, y))) if a != b]
            details = shapes.table(rows, [self.numberings[x], self.numberings[y]], self.check)
            self.add(layout.PAIR, (x, y), self.put(details))

    def linear(self, linear: Linear) -> None:
        cells, total = linear.cells, linear.total
        if linear.choices is not None and self.is_uniform(linear):
            details = _sum_of_sets(total, len(cells), linear.choices, self.numberings[cells[0]])
        else:
            details = packed(layout.Sum(total, False, (), linear.weights, [0] * len(cells)))
        self.add(layout.SUM, cells, self.put(details))

    def automaton(self, automaton: Automaton) -> None:
        domains = [self.model.domains[x] for x in automaton.cells]
        numberings = [self.numberings[x] for x in automaton.cells]
        details = shapes.automaton(automaton, domains, numberings, self.check)
        self.add(layout.AUTOMATON, automaton.cells, self.put(details))
        states, *_ = details
        self.marks = max(self.marks, (len(domains) + 1) * states)


@lru_cache(maxsize=256)
def _of_a_rule(shape: Shape, rows: Any, numberings: tuple[Numbering, ...]) -> list[int]:
    """All grids share a few shapes. A model's are its own: to keep them would favour a repeat."""
    return shape(rows, numberings, no_limit)


def _sum_of_sets(
    total: int, count: int, sets: Sequence[frozenset[int]], numbering: Numbering
) -> list[int]:
    masks = [mask_of(each, numbering) for each in sets]
    return packed(layout.Sum(total, True, masks, [1] * count, ()))


def _joined_sums(model: NumberedModel) -> list[Linear]:
    """Long sums that run side by side say more as one, in which more of the cells differ."""
    of_many = [each for each in model.constraints if len(each.cells) >= LONG]
    long = [each for each in plain_sums(of_many) if each.choices is None]
    if not 2 <= len(long) <= MOST_JOINED or sum(map(model.reach_of, long)) > LARGEST:
        return []
    groups, joined = groups_on(model.constraints, len(model.domains)), list[Linear]()
    for new in long:
        near = list(chain(*(group for x in new.cells for group in groups[x])))
        for place, old in enumerate(joined):
            differing = sum(map(set(old.cells).__contains__, near))  # pairs, with a cell of each
            if differing > len(old.cells) + len(new.cells) and set(old.cells).isdisjoint(new.cells):
                joined[place] = Linear([*old.cells, *new.cells], old.total + new.total)
                break
        else:
            joined.append(new)
    return [each for each in joined if each not in long]


def _common_numbering(model: NumberedModel) -> Numbering | None:
    """One for all the variables if their values fit a word together. If not, each has its own."""
    values = tuple(sorted(set().union(*model.distinct_domains)))
    if len(values) <= layout.WORD:
        return values
    for name, domain in zip(model.names, model.domains, strict=True):
        if len(domain) > layout.WORD:
            cause = f"fast-csp takes up to {layout.WORD} values in a domain"
            raise Unsupported(f"{cause}, and {name!r} has {len(domain):,}: use cp-sat or csp")
    return None
