"""Run each solver in a process of its own, under hard limits."""
