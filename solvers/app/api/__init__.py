"""`compare`, `explain` and `solve`: each puts the parts together, for Python and the command."""
