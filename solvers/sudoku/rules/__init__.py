"""Extra rules: killer, jigsaw, thermo and the rest. docs/rules.md lists them."""

from solvers.sudoku.rules.base import Cell, Cells, Rule
from solvers.sudoku.rules.digits import Candidates, Clone, OddEven, Quadruple
from solvers.sudoku.rules.lines import Between, Palindrome, Renban, Thermo, Whispers
from solvers.sudoku.rules.pairs import (
    XV,
    AntiKing,
    AntiKnight,
    GreaterThan,
    Kropki,
    NegativeRatio,
    NegativeXV,
    NonConsecutive,
)
from solvers.sudoku.rules.regions import Diagonal, Disjoint, ExtraRegion, Jigsaw, NoBoxes, Windoku
from solvers.sudoku.rules.sums import Arrow, Cage, LittleKiller, RegionSumLine, Sandwich, Sum

__all__ = [
    "XV",
    "AntiKing",
    "AntiKnight",
    "Arrow",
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
    "LittleKiller",
    "NegativeRatio",
    "NegativeXV",
    "NoBoxes",
    "NonConsecutive",
    "OddEven",
    "Palindrome",
    "Quadruple",
    "RegionSumLine",
    "Renban",
    "Rule",
    "Sandwich",
    "Sum",
    "Thermo",
    "Whispers",
    "Windoku",
]
