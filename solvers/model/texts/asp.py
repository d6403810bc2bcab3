"""An answer set program: a few general rules, and the model as facts.

`holds(r1c1, 5)` says that this variable has this value.
"""

from collections.abc import Iterable, Iterator

from solvers.model.constraints import AllDifferent, Count, Table, WeightedSum
from solvers.model.gaps import NARROW, Gaps
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.texts.labels import labels_of
from solvers.model.texts.writer import Rows, Writer

LARGEST = 2**31 - 1  # clingo wraps a larger number round, in silence
RULES = """\
% Each variable X has one value V.
1 { holds(X,V) : domain(X,V) } 1 :- domain(X,_).
% In a group C that must differ, a value is used at most once; and in a full one, at least once.
place(C,V,X) :- differ(C,X), domain(X,V).
value(C,V) :- place(C,V,_).
:- value(C,V), 2 { holds(X,V) : place(C,V,X) }.
:- value(C,V), full(C), not holds(X,V) : place(C,V,X).
% The terms of a sum, each with its weight W, make its total, or stay within its limit.
:- total(C,T), not #sum { W*V,X : holds(X,V), term(C,X,W) } = T.
:- limit(C,T), #sum { W*V,X : holds(X,V), term(C,X,W) } > T.
% If they must also differ, they use exactly one of the sets of values that have that total.
1 { uses(C,S) : set(C,S,_) } 1 :- set(C,_,_).
:- uses(C,S), set(C,S,V), not holds(X,V) : term(C,X,_).
:- set(C,_,_), term(C,X,_), holds(X,V), not uses(C,S) : set(C,S,V).
% Each value of a variable in a table belongs to a row R that holds as a whole.
fits(C,R) :- row(C,R,_,_), holds(X,V) : row(C,R,X,V).
:- table(C,X), holds(X,V), not fits(C,R) : row(C,R,X,V).
% From L to H of the variables in a count have the value V.
:- count(C,V,L,H), not L { holds(X,V) : counted(C,V,X) } H.
#defined differ/2. #defined full/1. #defined total/2. #defined term/3. #defined count/4.
#defined limit/2. #defined set/3. #defined row/4. #defined table/2. #defined counted/3.
#show. #show holds(X,V) : holds(X,V), shown(X)."""


class Late(str):
    """Rules on which no others depend, so that they can be grounded after the rest."""


def asp(model: NumberedModel, check: Check) -> Iterator[str]:
    # clingo adds up the weights of all the values in a sum, not only of those that are chosen.
    model.check_numbers(LARGEST // max(map(len, [[0], *model.domains])), "clingo")
    labels = labels_of(model)
    yield RULES
    for label, domain in zip(labels, model.remaining, strict=True):
        yield f"domain({label},{_any(domain)}). shown({label})." if domain else ":- #true."
    yield from _Writer(model, check).lines("%")
    if objective := model.objective:
        yield "% The objective. Its 0 keeps it there even if it has no other term."
        for x, weight in zip(objective.cells, objective.weights, strict=True):
            yield f"weight({labels[x]},{weight})."
        yield f"#{objective.sense} {{ 0; W*V,X : holds(X,V), weight(X,W) }}. #defined weight/2."


class _Writer(Writer):
    tables = 0  # and wide gaps, so far

    def all_different(self, each: AllDifferent, cells: list[str]) -> Iterator[str]:
        yield f"differ({self.number},{_any(cells)})."
        if each in self.model.permutations:
            yield f"full({self.number})."

    def linear(self, each: WeightedSum, cells: list[str]) -> Iterator[str]:
        yield f"{'total' if each.sign == '=' else 'limit'}({self.number},{each.total})."
        for x, weight in zip(cells, each.weights, strict=True):
            yield f"term({self.number},{x},{weight})."
        for index, values in enumerate(getattr(each, "choices", None) or ()):
            yield f"set({self.number},{index},{_any(sorted(values))})."

    def table(self, rows: Rows, cells: list[str]) -> Iterator[str]:
        name = self.tables = self.tables + 1
        if not rows:
            yield ":- #true."
            return
        yield f"table({name},{_any(cells)})."
        for index, row in enumerate(rows):
            yield " ".join(f"row({name},{index},{x},{v})." for x, v in zip(cells, row, strict=True))

    def difference(self, each: Table, gaps: Gaps, x: str, y: str) -> Iterator[str]:
        xs, ys = (self.model.domains[cell] for cell in each.cells)
        if xs[-1] - xs[0] + ys[-1] - ys[0] > len(each.rows):  # fewer rows than values to run over
            yield from self.table(each.rows, [x, y])
            return
        wide = [gap for gap in gaps if len(gap) > NARROW]
        each_value = f"V = {xs[0]}..{xs[-1]}, holds({x},V)"  # or clingo would scan every atom
        for difference in (difference for gap in gaps if gap not in wide for difference in gap):
            yield Late(f":- {each_value}, holds({y},V{-difference:+}).")
        for gap in wide:  # each has its own atoms for "y is at most V"
            self.tables += 1
            upto, scale = f"upto{self.tables}", f"V = {ys[0]}..{xs[-1] - gap[0]}"
            yield Late(
                f"{upto}(V) :- {scale}, holds({y},V). {upto}(V) :- {scale}, {upto}(V-1).\n"
                f":- {each_value}, {upto}(V{-gap[0]:+}), not {upto}(V{-gap.stop:+})."
            )

    def count(self, each: Count, cells: list[str]) -> Iterator[str]:
        least, most = each.bounds
        yield f"count({self.number},{each.value},{least},{most})."
        yield f"counted({self.number},{each.value},{_any(cells)})."

    def auxiliary(self, name: str, most: int) -> str:
        return f"domain({name},0..{most})."


def _any(items: Iterable[object]) -> str:
    """A fact with this in it is one fact for each item."""
    return f"({';'.join(map(str, items))})"
