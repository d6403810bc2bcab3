"""Plan runs, run them in workers, judge and score them. Knows no solver by name."""
