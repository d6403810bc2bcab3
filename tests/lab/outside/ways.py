"""A small solver for each way in and out, with the words in which that way is reported."""

from tests.lab.outside.submissions import FILL

# The faulty twin of each: its `fill` forgets the columns.
FAULTY = FILL.replace("*(row[c] for row in b), ", "")

TOOLS = """
import sys
def rows(cells):
    digits = [int(d) if str(d).isdigit() else 0 for d in cells]
    return [digits[n : n + 9] for n in range(0, 81, 9)]
def done(b):
    fill(b)
    return b
def text(b):
    return "".join(map(str, sum(b, [])))
def show(b):
    for number, row in enumerate(b):
        print("row", "ABCDEFGHI"[number], "*", *row[:3], "*", *row[3:6], "*", *row[6:])
"""
DEMO = "[[0] * 9 for _ in range(9)]"

WAYS = {
    # Where to start.
    "function": ("def solve(b): return fill(b)", "solve(puzzle) in function.py"),
    "any_name": ("def magic(b): return fill(b)", "magic(puzzle)"),
    "position": ("def solve(b, row, col): return fill(b[row + col :])", "solve(puzzle, 0, 0)"),
    "method": ("class A:\n def solveSudoku(self, b): fill(b)", "A().solveSudoku(puzzle)"),
    "holder": (
        "class A:\n def __init__(self, n, b): self.grid = [b[r][:] for r in range(n)]\n"
        " def solve(self): return fill(self.grid)",
        "A(size, puzzle).solve()",
    ),
    "around": (
        "class A:\n def __init__(self, s): self.b = rows(s.strip())\n"
        "def solve(csp): return done(csp.b)",
        "solve(A(puzzle))",
    ),
    "generator": ("def solve(b):\n yield b\n yield done([r[:] for r in b])", "what it returns"),
    # How the puzzle goes in.
    "flat": ("def solve(b): return done(rows(d + 0 for d in b))", "(flat, 0 for"),
    "minus_one": (
        "def solve(b): return -1 not in sum(b, []) or done(rows(sum(b, [])))",
        "(rows, -1 for",
    ),
    "rare_blank": (
        "def solve(b): return all(c != '?' for c in sum(b, [])) or done(rows(sum(b, [])))",
        "(rows, '?' for",
    ),
    "spaced": ("def solve(s): return done(rows(s.split()[:80] + [s.split()[80]]))", "(spaced, 0"),
    "path": ("def solve(path): return done(rows(open(path).read()[:81]))", "whose path is"),
    "board": (
        f"grid = {DEMO}\ngrid[0][0] = 9\ncopy = [r[:] for r in grid]\n"
        "def solve():\n grid[:] = done(copy)\nsolve()",
        "the module's `grid`",
    ),
    "argv": ("print(text(done(rows(sys.argv[1]))))", "argv.py as a program; the puzzle as the arg"),
    "stdin": ("show(done([[int(d) for d in input().split()] for _ in range(9)]))", "(spaced, 0"),
    "argv_path": ("show(done(rows(open(sys.argv[1]).read()[:81])))", "whose path is"),
    "own_file": ("show(done(rows(open('in.txt').read()[:81])))", "in the file in.txt"),
    # Where the answer comes out.
    "in_tuple": ("def solve(b): return 0.1, done([r[:] for r in b]), True", "in returned[1]"),
    "domains": (
        "def solve(b):\n c = done([r[:] for r in b])\n"
        " return {(r, k): {c[r][k]} for r in range(9) for k in range(9)}",
        "what it returns",
    ),
    "attribute": (
        "class R: pass\ndef solve(b):\n r = R()\n r.out = done([x[:] for x in b])\n return r",
        "in returned.out",
    ),
    "to_global": (
        "def solve(b):\n global answer\n answer = done([r[:] for r in b])",
        "in module.answer",
    ),
    "prints": ("def solve(b): show(done([r[:] for r in b]))", "what it prints"),
    "writes": (
        "def solve(b): print(text(done([r[:] for r in b])), file=open('output.txt', 'a'))",
        "in the file output.txt",
    ),
    "script_writes": (
        "open('output.txt', 'w').write(text(done(rows(sys.argv[1]))) + ' BTS')\ninput()",
        "in the file output.txt",
    ),
}


def write_ways(folder, fill):
    folder.mkdir()
    for name, (source, _) in WAYS.items():
        # Through exec, so that these helpers are no places to start.
        (folder / f"{name}.py").write_text(f"exec({fill + TOOLS!r})\n{source}\n")
    return folder
