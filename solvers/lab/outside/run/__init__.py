"""Step 3: in a worker, call a solver in one way, and gather its answer."""
