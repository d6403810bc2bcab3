"""The field's stock problems. Each is one function that returns a `Model`."""

from solvers.problems.boards import latin, magic, queens
from solvers.problems.generated import random
from solvers.problems.maps import australia, colouring, usa
from solvers.problems.optimising import golomb, knapsack
from solvers.problems.riddles import money, pigeons, zebra

__all__ = [
    "australia",
    "colouring",
    "golomb",
    "knapsack",
    "latin",
    "magic",
    "money",
    "pigeons",
    "queens",
    "random",
    "usa",
    "zebra",
]
