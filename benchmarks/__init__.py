"""Speed targets, each measured side by side in one run: `python -m benchmarks.NAME`."""
