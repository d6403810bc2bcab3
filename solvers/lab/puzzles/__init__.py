"""Making, rating, shuffling and finding puzzles."""
