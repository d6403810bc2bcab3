"""The details of each kind of constraint, as words. They depend on its shape, not on its cells."""

from collections.abc import Collection, Hashable, Sequence
from itertools import accumulate

from solvers.core.intrinsics import packed
from solvers.fast_csp import layout
from solvers.fast_csp.layout import WORD
from solvers.model.constraints import Automaton, Choices
from solvers.model.pacing import Check

Numbering = tuple[int, ...]  # the value of each bit
Rows = Sequence[tuple[int, ...]]


def word(mask: int) -> int:
    """As a signed 64-bit number, in which the highest bit is the sign."""
    return mask - (mask >> 63 << 64)


def mask_of(values: Collection[int], numbering: Numbering) -> int:
    return word(sum([1 << numbering.index(value) for value in values]))


def bits_of(numbering: Numbering) -> dict[int, int]:
    return {value: bit for bit, value in enumerate(numbering)}


def table(rows: Rows, numberings: Sequence[Numbering], check: Check) -> list[int]:
    bits = list(map(bits_of, numberings))
    if len(bits) == 2:
        forward, backward = [0] * len(bits[0]), [0] * len(bits[1])
        for a, b in rows:
            forward[bits[0][a]] |= 1 << bits[1][b]
            backward[bits[1][b]] |= 1 << bits[0][a]
        return packed(layout.Pair(list(map(word, forward)), list(map(word, backward))))
    span, blocks = max(map(len, bits)), []
    for first in range(0, len(rows), WORD):
        check()
        allowing = [0] * (len(bits) * span)
        for number, row in enumerate(rows[first : first + WORD]):
            for place, value in enumerate(row):
                allowing[place * span + bits[place][value]] |= 1 << number
        blocks.append(packed(layout.Block(list(map(word, allowing)), ())))
    return _followed_by(blocks, layout.Table(span, False, range(len(blocks))))


def one_of(choices: Choices, numberings: Sequence[Numbering], check: Check) -> list[int]:
    """A table too, whose rows allow several values of a cell."""
    bits, blocks = bits_of(numberings[0]), []
    for first in range(0, len(choices.rows), WORD):
        check()
        allowing, needing = [0] * (len(numberings) * len(bits)), [0] * len(bits)
        for number, choice in enumerate(choices.rows[first : first + WORD]):
            for value in choice.needed:
                needing[bits[value]] |= 1 << number
            for place, values in enumerate(choice.allowed):
                for value in values:
                    allowing[place * len(bits) + bits[value]] |= 1 << number
        blocks.append(packed(layout.Block(list(map(word, allowing)), list(map(word, needing)))))
    return _followed_by(blocks, layout.Table(len(bits), True, range(len(blocks))))


def automaton(
    given: Automaton, domains: Sequence[Numbering], numberings: Sequence[Numbering], check: Check
) -> list[int]:
    layers: list[list[int]] = []
    known: dict[Hashable, tuple[int, dict[Hashable, int]]] = {}  # a long one repeats its layers
    states, chosen, widest = {given.start: 0}, [], 1
    for domain, numbering in zip(domains, numberings, strict=True):
        if (key := (tuple(states), domain)) not in known:
            masks, reached = dict[tuple[int, int], int](), dict[Hashable, int]()
            bits = bits_of(numbering)
            for state, source in states.items():
                check()
                for value in domain:
                    if (after := given.step(state, value)) is not None:
                        move = source, reached.setdefault(after, len(reached))
                        masks[move] = masks.get(move, 0) | word(1 << bits[value])
            sources, targets = [move[0] for move in masks], [move[1] for move in masks]
            known[key] = len(layers), reached
            layers.append(packed(layout.Moves(sources, list(masks.values()), targets)))
        layer, states = known[key]
        chosen.append(layer)
        widest = max(widest, len(states) + 1)
    end = states.get(given.end, len(states))
    return _followed_by(layers, layout.Automaton(widest, end, chosen))


def _followed_by(parts: list[list[int]], struct: layout.Table | layout.Automaton) -> list[int]:
    """The struct's last field names parts by number. Replace each by where that part stands."""
    starts = list(accumulate(map(len, parts), initial=len(packed(struct))))
    words = packed((*struct[:-1], [starts[number] for number in struct[-1]]))
    for part in parts:
        words += part
    return words
