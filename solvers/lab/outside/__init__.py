"""Turn someone else's function, file, folder or program into a `SolverSpec`, in three steps.

    find/      Read its source, and list the places at which it might start.
    choose.py  Try those on puzzles of our own, in a `Trial`, and keep the way that works.
               for_models.py does so for a comparison on models.
    run/       Call it in that way, in a worker, for each puzzle.

specs.py puts the steps together for what a user names with `--add`.
"""
