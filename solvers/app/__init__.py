"""The ways in: api/ for Python and cli/ for the command. Each puts the parts together."""
