"""Check that the solvers agree, and time them: `python compare.py --help`."""

import sys

from solvers.app.cli import main

if __name__ == "__main__":
    main(["compare", *sys.argv[1:]])
