"""Extra rules: killer, jigsaw, thermo and the rest. docs/rules.md lists them."""

from solvers.model.constraints import AllDifferent, Automaton, Linear, Predicate, Table
from solvers.rules.base import Cell, Cells, Rule
from solvers.rules.digits import Candidates, Clone, OddEven, Quadruple
from solvers.rules.lines import Between, Palindrome, Renban, Thermo, Whispers
from solvers.rules.pairs import (
    XV,
    AntiKing,
    AntiKnight,
    GreaterThan,
    Kropki,
    NegativeRatio,
    NegativeXV,
    NonConsecutive,
)
from solvers.rules.regions import Diagonal, Disjoint, ExtraRegion, Jigsaw, NoBoxes, Windoku
from solvers.rules.sums import Arrow, Cage, LittleKiller, RegionSumLine, Sandwich, Sum

__all__ = [
    "XV",
    "AllDifferent",
    "AntiKing",
    "AntiKnight",
    "Arrow",
    "Automaton",
    "Between",
    "Cage",
    "Candidates",
    "Cell",
    "Cells",
    "Clone",
    "Diagonal",
    "Disjoint",
    "ExtraRegion",
    "GreaterThan",
    "Jigsaw",
    "Kropki",
    "Linear",
    "LittleKiller",
    "NegativeRatio",
    "NegativeXV",
    "NoBoxes",
    "NonConsecutive",
    "OddEven",
    "Palindrome",
    "Predicate",
    "Quadruple",
    "RegionSumLine",
    "Renban",
    "Rule",
    "Sandwich",
    "Sum",
    "Table",
    "Thermo",
    "Whispers",
    "Windoku",
]
