"""Recognise a table of pairs that depends only on the difference of the two values.

"Not on one diagonal" and "the meetings do not overlap" are such tables. However many rows one has,
a few *gaps* say it all: the ranges in which x - y may not lie.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby, product, starmap
from operator import sub

Gaps = Sequence[range]

LARGEST = 100_000  # value, so that no difference overflows in a library
MOST_PAIRS = 1_000_000  # of values, since each is looked at
NARROW = 4  # differences in a gap; true-or-false variables best rule out so few one by one


def gaps_in(rows: Collection[Sequence[int]], domains: Sequence[Sequence[int]]) -> Gaps | None:
    """None for any other table. The rows are distinct, and lie within the sorted domains."""
    if len(domains) != 2 or not rows:
        return None
    xs, ys = domains
    if len(xs) * len(ys) > MOST_PAIRS or max(-xs[0], xs[-1], -ys[0], ys[-1]) > LARGEST:
        return None
    allowed, firsts = Counter(starmap(sub, rows)), set(xs)
    for difference, count in allowed.items():
        if len(firsts.intersection([y + difference for y in ys])) > count:
            return None  # some pair with that difference is no row
    # A difference that cannot come up does not split a gap.
    runs = groupby(sorted(set(starmap(sub, product(xs, ys)))), allowed.__contains__)
    forbidden = [list(run) for is_allowed, run in runs if not is_allowed]
    return tuple(range(run[0], run[-1] + 1) for run in forbidden)
