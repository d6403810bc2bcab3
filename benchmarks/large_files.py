"""Within the stated limits, time and memory follow the size of a file."""

import json
import sys
import tempfile
from pathlib import Path

import openpyxl
from openpyxl.styles import PatternFill

from benchmarks.measure import COMMAND, Targets, bundled, whole_process
from solvers.sudoku.formats.items import MAX_WHOLE

READ = """import sys, solvers
try: print(sum(1 for _ in solvers.read_puzzles(sys.argv[1])), "puzzles", file=sys.stderr)
except solvers.PuzzleError as error: print(str(error).split(": ", 1)[1][:50], file=sys.stderr)"""
NORVIG = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."
# Time follows the number of values. These kinds have millions in 64 MiB, so fewer are timed.
FEWER = {"4x4 rows": 500_000, "4x4 strings": 230_000, "drawings": 32_000, "words": 250_000}
FEWER |= {"short lists": 560_000, "small objects": 840_000, "numbers": 5_000_000}


def items() -> dict[str, str]:
    """Each is repeated to fill a JSON list as large as is allowed."""
    grid = bundled("hard")[0]
    small, *_, large = bundled("sizes")
    record = {"id": 1, "puzzle": grid.line(), "level": "hard"}
    return {
        "rows": json.dumps(grid.rows(), separators=(",", ":")),
        "rows, a cell a line": json.dumps(grid.rows(), indent=1),
        "nine strings": json.dumps([grid.line()[at : at + 9] for at in range(0, 81, 9)]),
        "strings": json.dumps(grid.line()),
        "records": json.dumps(record),
        "bare records": json.dumps({"p": grid.line()}, separators=(",", ":")),
        "records with an emoji": json.dumps(record | {"level": "\N{FIRE}…"}, ensure_ascii=False),
        "4x4 rows": json.dumps(small.rows(), separators=(",", ":")),
        "4x4 strings": json.dumps(small.line()),
        "25x25 rows": json.dumps(large.rows(), separators=(",", ":")),
        "drawings": json.dumps(str(grid)),
        "empty lists": "[]",
        "short lists": "[1,2,3,4,5]",
        "small objects": '{"a":1}',
        "numbers": "0",
        "words": '"word"',
    }


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "large.json")
        for name, item in items().items():
            count = FEWER.get(name) or (MAX_WHOLE - 10) // (len(item.encode()) + 1)
            size = file.write_bytes(f"[{','.join([item] * count)}]\n".encode()) / 2**20
            seconds, megabytes = whole_process([sys.executable, "-c", READ, str(file)])
            targets.at_most(f"{size:.0f} MiB of {name}: seconds", seconds, 30)
            targets.at_most(f"{size:.0f} MiB of {name}: MB", megabytes, 1000)
        book = openpyxl.Workbook()
        for row in bundled("hard")[0].rows():
            book.worksheets[0].append(row)
        book.worksheets[0]["XFD1"].fill = PatternFill("solid", fgColor="FF0000")
        book.save(sheet := Path(folder, "far.xlsx"))
        seconds = whole_process([*COMMAND, "solve", str(sheet)])[0]
        targets.at_most("a workbook with a colour at XFD1: seconds", seconds, 2)
    own, library = (
        min(whole_process([*COMMAND, "solve", "--count", NORVIG, *more])[0] for _ in range(5))
        for more in ([], ["--solver", "cp-sat"])
    )
    detail = f"{own:.2f} s against {library:.2f}"
    targets.at_most("solve on Norvig's impossible puzzle, over cp-sat", own / library, 1.5, detail)
    targets.finish()


if __name__ == "__main__":
    main()
