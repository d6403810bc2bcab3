"""Step 1: from its files alone, find the places at which a solver might start."""
