"""Count the solutions of random small puzzles of every kind, beside Interactive Sudoku Solver."""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from subprocess import PIPE, Popen
from typing import Any, cast

from solvers import PuzzleError, get_solver, parse
from solvers.sudoku.formats.setters.iss import FLAGS, LINES, SIDES

MOST = 600  # solutions to count: more than any 4x4 has
ISS = f"""
globalThis.self = globalThis;
globalThis.VERSION_PARAM = "";
const {{ SimpleSolver }} = await import(process.argv[1]);
// This shortcut of ISS takes a jigsaw's regions to be apart, and loses solutions if they overlap.
const optimizer = await import(new URL("../solver/optimizer.js", process.argv[1]));
optimizer.SudokuConstraintOptimizer.prototype._makeJigsawLawOfLeftoverHandlers = () => [];
const {{ createInterface }} = await import("node:readline");
for await (const line of createInterface({{ input: process.stdin }})) {{
  let count = null;
  try {{ count = new SimpleSolver().countSolutions(JSON.parse(line), {MOST}); }} catch {{}}
  console.log(JSON.stringify(count));
}}"""


class Reference:
    """ISS in Node.js. A few odd puzzles make it run out of memory, and then it starts again."""

    def __init__(self, checkout: Path) -> None:
        module = (checkout / "js/sandbox/simple_solver.js").resolve().as_uri()
        self.command = [
            "node",
            "--max-old-space-size=200",
            "--input-type=module",
            "-e",
            ISS,
            module,
        ]
        self.node: Any = None

    def count(self, text: str) -> int | None:
        is_new = not self.node
        self.node = self.node or Popen(
            self.command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True
        )
        print(json.dumps(text), file=self.node.stdin, flush=True)
        if answer := self.node.stdout.readline():
            return cast(int | None, json.loads(answer))
        complaint, self.node = self.node.communicate()[1], None
        if is_new:
            sys.exit(f"ISS does not run:\n{complaint}")
        return None

    def close(self) -> None:
        if self.node:
            self.node.communicate()


class Writer:
    """Writes puzzles in ISS's own form, with odd arguments, repeated cells and repeated clues."""

    def __init__(self, random: Random) -> None:
        self.random, self.size = random, random.choice([4, 4, 4, 4, 5, 6, 6])

    def cell(self) -> str:
        return f"R{self.random.randint(1, self.size)}C{self.random.randint(1, self.size)}"

    def cells(self, fewest: int = 2, most: int = 4) -> str:
        """Mostly a path, which may come back to a cell."""
        row, column = (self.random.randint(1, self.size) for _ in "rc")
        path = []
        for _ in range(self.random.randint(fewest, most)):
            path.append(self.cell() if self.random.random() < 0.1 else f"R{row}C{column}")
            down, across = self.random.choice([(0, 1), (1, 0), (0, 1), (1, 0), (1, 1), (0, -1)])
            row, column = (row + down - 1) % self.size + 1, (column + across - 1) % self.size + 1
        return "~".join(path)

    def number(self, most: int) -> str:
        odd = self.random.random() < 0.15
        return self.random.choice(["", "0", "-1", "03", "7_2_1"]) if odd else self.digit(most)

    def digit(self, most: int = 0) -> str:
        return str(self.random.randint(1, most or self.size))

    def layout(self) -> str:
        """Rows, columns or tall boxes; with a few cells traded, or some regions left out."""
        n, random = self.size, self.random
        homes: list[Callable[[int, int], int]] = [lambda r, c: r, lambda r, c: c]
        homes += [lambda r, c: r // (n // 2) * (n // 2) + c // 2] * 2 * (n % 2 == 0)
        home, kept = random.choice(homes), random.choice([range(n), random.sample(range(n), 2)])
        labels = [home(r, c) for r in range(n) for c in range(n)]
        for _ in range(random.choice([0, 0, 1])):
            a, b = random.sample(range(n * n), 2)
            labels[a], labels[b] = labels[b], labels[a]
        return "".join(str(label) if label in kept else "x" for label in labels)

    def item(self) -> str:
        random, n = self.random, self.size
        line = f"{random.choice('RC')}{self.digit()}"
        edge = random.choice([f"R1C{self.digit()}", f"R{self.digit()}C1", f"R{n}C{self.digit()}"])
        pair, weights = self.cells(2, 2), random.choice(["1_-1", "2_-1", "1_0"])
        kinds = [
            *(flag + "~" * (random.random() < 0.2) for flag in [*FLAGS, "NoBoxes", "NoBoxes"]),
            *(f"{name}~{self.cells()}" for name in [*LINES, "RegionSumLine", "Arrow", "Whisper"]),
            *(f"{name}~{self.cells(2, 3)}" for name in SIDES),
            *(f"{name}~{self.number(9)}~{self.cells()}" for name in ("Cage", "Sum", "Whisper")),
            *(f"{start}Jigsaw~{self.layout()}" for start in ("", "NoBoxes.", "NoBoxes.")),
            f"Sum~{self.digit(2)}_=_{weights}~{pair}",
            f"Diagonal~{random.choice(['1', '-1'])}",
            f"PillArrow~2~{pair}~{self.cells(3, 6)}",
            f"Quad~R{self.digit(2)}C{self.digit(2)}~{self.digit()}~{self.digit()}",
            f"LittleKiller~{self.number(9)}~{edge}",
            f"Sandwich~{self.number(5)}~{line}",
            f"SameValues~2~{pair}",
            f"~{self.cell()}_{self.digit()}_{self.digit()}",
        ]
        return random.choice(kinds)

    def items(self) -> str:
        """Now and then, with a second of the same kind."""
        item, tries = self.item(), 100 * (self.random.random() < 0.2)
        alike = (each for each in (self.item() for _ in range(tries)) if each[:4] == item[:4])
        return ".".join([item, *islice(alike, 1)])

    def puzzle(self) -> str:
        random, n = self.random, self.size
        text = f".Shape~{n}x{n}." + ".".join(self.items() for _ in range(random.randint(1, 3)))
        # Larger grids get givens, so that the counts stay below the most that are counted.
        digits = random.sample(range(1, n + 1), n)
        text += "".join(
            f".~R1C{c + 1}_{digits[c]}.~R2C{c + 1}_{digits[c - 3]}" for c in range(n) if n > 4
        )
        return text + (f"\n\n{self.layout()}" if random.random() < 0.08 else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iss", type=Path, help="a checkout of sigh/Interactive-Sudoku-Solver")
    parser.add_argument("--count", type=int, default=2000, help="puzzles that both are to count")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--solver", default="sat")
    options, tally = parser.parse_args(), Counter[str]()
    causes = Counter[str]()
    random, solver = Random(options.seed), get_solver(options.solver)
    with closing(Reference(options.iss)) as reference:
        while tally["the same"] + tally["differ"] < options.count:
            if (theirs := reference.count(text := Writer(random).puzzle())) is None:
                tally["refused by ISS, or fatal to it"] += 1
                continue
            try:
                ours = solver.count(parse(text), max_solutions=MOST)
            except PuzzleError as error:
                causes[re.sub(r"\S*\d\S*", "#", str(error))] += 1
                tally["refused by us, with the cause"] += 1
                continue
            tally["the same" if ours == theirs else "differ"] += 1
            if ours != theirs:
                print(f"{text!r}: {ours}, where ISS has {theirs}", flush=True)
    print(*(f"{count:5} {cause}" for cause, count in causes.most_common()), sep="\n")
    print(", ".join(f"{count:,} {what}" for what, count in tally.most_common()))
    sys.exit(bool(tally["differ"]))


if __name__ == "__main__":
    main()
