"""Three old riddles."""

from itertools import combinations

from solvers.errors import whole_number
from solvers.model.model import Model
from solvers.problems.parameters import source_of
from solvers.rules import AllDifferent, Linear, Predicate

KINDS = {
    "colours": ["red", "green", "ivory", "yellow", "blue"],
    "nations": ["English", "Spanish", "Ukrainian", "Norwegian", "Japanese"],
    "pets": ["dog", "snails", "fox", "horse", "zebra"],
    "drinks": ["coffee", "tea", "milk", "juice", "water"],
    "brands": ["Old-Gold", "Kools", "Chesterfield", "Lucky-Strike", "Parliament"],
}
SAME_HOUSE = [
    ("English", "red"),
    ("Spanish", "dog"),
    ("coffee", "green"),
    ("Ukrainian", "tea"),
    ("Old-Gold", "snails"),
    ("Kools", "yellow"),
    ("Lucky-Strike", "juice"),
    ("Japanese", "Parliament"),
]
NEXT_DOOR = [("Chesterfield", "fox"), ("Kools", "horse"), ("Norwegian", "blue")]


def zebra() -> Model:
    """Five houses in a row: in which is the zebra?"""
    houses = {thing: [1, 2, 3, 4, 5] for things in KINDS.values() for thing in things}
    clues = [
        *(AllDifferent(things, name=f"the {kind}") for kind, things in KINDS.items()),
        *(Linear([a, b], 0, [1, -1], name=f"'{a} goes with {b}'") for a, b in SAME_HOUSE),
        *(
            Predicate([a, b], lambda x, y: abs(x - y) == 1, name=f"'{a} is next to {b}'")
            for a, b in NEXT_DOOR
        ),
        Linear(["green", "ivory"], 1, [1, -1], name="'green is just right of ivory'"),
    ]
    return Model(houses | {"milk": [3], "Norwegian": [1]}, clues, "zebra")


def money() -> Model:
    """SEND + MORE = MONEY, with a different digit for each letter."""
    digits = {letter: range(1 if letter in "SM" else 0, 10) for letter in "SENDMORY"}
    weights = [1000, 100, 10, 1] * 2 + [-10_000, -1000, -100, -10, -1]
    addition = Linear("SEND" + "MORE" + "MONEY", 0, weights, name="the addition")
    return Model(digits, [AllDifferent("SENDMORY", name="the letters"), addition], "money")


def pigeons(n: int) -> Model:
    """n pigeons in n - 1 holes, one to a hole: there is no way.

    It is stated as pairs that differ, so a solver cannot simply count the holes.
    """
    whole_number("n", n, least=1, most=100)
    birds = [f"p{number}" for number in range(1, n + 1)]
    apart = [
        AllDifferent([a, b], name=f"'{a} differs from {b}'") for a, b in combinations(birds, 2)
    ]
    return Model(dict.fromkeys(birds, range(1, n)), apart, source_of(pigeons, n))
