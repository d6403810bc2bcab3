"""Keep the names of added solvers short, and distinct."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from solvers.lab.outside.outsider import Outsider


@dataclass
class Added:
    """An entrant, with the longer names to fall back on if its own is taken."""

    entrant: Outsider
    other_names: Sequence[str] = ()


def named_apart(added: list[Added], taken: Collection[str]) -> list[Outsider]:
    """Give each its shortest name that no other solver has."""
    names = [each.entrant.name for each in added]
    for level in range(2):
        counts = Counter([*names, *taken])
        for index, each in enumerate(added):
            if counts[names[index]] > 1 and each.other_names[level:]:
                names[index] = each.other_names[level]
    used, entrants = set(taken), []
    for name, each in zip(names, added, strict=True):
        numbered = (f"{name}~{number}" for number in range(2, len(used) + 3))
        used.add(free := next(option for option in (name, *numbered) if option not in used))
        entrants.append(replace(each.entrant, name=free))
    return entrants
