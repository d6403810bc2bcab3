from solvers import CspSolver


def forward(csp, changed):
    """Prune each value that no longer fits with the assignment."""
    for x in changed:
        for constraint in csp.constraints_on[x]:
            for y in constraint.cells:
                if y in csp.assignment:
                    continue
                for value in sorted(csp.domains[y]):
                    values = {**csp.assignment, y: value}
                    if not csp.allows(constraint, values):
                        csp.prune(y, value, constraint)


mine = CspSolver(order="mrv", inference=forward, name="mine")
