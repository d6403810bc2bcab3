"""Making, grading, shuffling and finding puzzles."""
