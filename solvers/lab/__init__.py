"""All that runs, judges and shows solvers. No solver imports any of it."""
