"""A problem stated once, for every general solver: variables, domains and constraints.

    problem.py      what a model and a Sudoku have in common
    constraints.py  the kinds of constraint
    objective.py    the sum to make least or greatest, and its bound
    model.py        `Model`, as its author states it, with names and values of any kind
    normalise.py    the checks, and the one form of each constraint that solvers get
    gaps.py         the tables that depend only on a difference
    numbered.py     the same model in whole numbers, which is what solvers get
    clauses.py      that model as clauses; encodings.py has those of each constraint

Nothing here knows of grids or rules.
"""
