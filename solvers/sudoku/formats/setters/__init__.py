"""The forms in which setters hold puzzles with extra rules. They are strict: what a reader does not
know, it refuses by name. So they are tried before the readers that guess."""
