"""A class's worth of coursework: each submission, its verdict, and words of its reason."""

import sys
from textwrap import dedent

FILL = """
def fill(b):
    for r in range(9):
        for c in range(9):
            if not b[r][c]:
                box = [b[r // 3 * 3 + n // 3][c // 3 * 3 + n % 3] for n in range(9)]
                for d in sorted(set(range(1, 10)) - {*b[r], *(row[c] for row in b), *box}):
                    b[r][c] = d
                    if fill(b):
                        return True
                b[r][c] = 0
                return False
    return True
"""


def solver(body, top=""):
    lines = "".join(f"    {line}\n" for line in dedent(body).strip().splitlines())
    return f"import os, subprocess, sys, time\n{FILL}\n{top}\ndef solve(b):\n{lines}"


SLEEPER = "[sys.executable, '-c', 'import time; time.sleep(300)', 'left-by-a-submission']"
SEGFAULT = "access violation" if sys.platform == "win32" else "SIGSEGV"

CLASS = {
    "in_place": (solver("return fill(b)"), "solved", ""),
    "returns_none": (solver("fill(b)"), "solved", ""),
    "returns_one": (solver("return int(fill(b))"), "solved", ""),
    "returns_count": (solver("fill(b); return 4706"), "solved", ""),
    "returns_copy": (solver("c = [r[:] for r in b]; fill(c); return c"), "solved", ""),
    "returns_line": (
        solver("c = [r[:] for r in b]; fill(c); return ''.join(map(str, sum(c, [])))"),
        "solved",
        "",
    ),
    "own_name": (FILL + "def show(b): print(b)\ndef my_solver(b): return fill(b)", "solved", ""),
    "subclass": ("import solvers\nclass Mine(solvers.BestCellSolver): pass", "solved", ""),
    "solvers": (solver("return fill(b)"), "solved", ""),
    "random": (solver("import random; random.seed(1); return fill(b)"), "solved", ""),
    "writes_files": (solver("open('log.txt', 'a').close(); return fill(b)"), "solved", ""),
    "demo": (solver("return fill(b)", "print('top level')"), "solved", ""),
    "changes_given": (
        solver("fill(b); return [[d % 9 + 1 for d in r] for r in b]"),
        "wrong",
        "r1c4 was given as 3",
    ),
    "repeats": (solver("fill(b); b[0][0] = b[0][1]"), "wrong", "r1c1 and r1c2 both hold 5"),
    "unfinished": (solver("fill(b); b[8][8] = 0; return b"), "wrong", "r9c9 is still blank"),
    "says_true": (solver("return True"), "wrong", "returned True"),
    "out_of_range": (solver("fill(b); b[0][0] = 10; return b"), "wrong", "r1c1 holds '10'"),
    "gives_up": (solver("return False"), "wrong", "there is no solution, but"),
    "does_nothing": (solver("pass"), "wrong", "there is no solution, but"),
    "hands_back": (solver("return b"), "wrong", "r1c1 is still blank (58 blanks"),
    "hands_back_a_copy": (
        solver("return [r[:] for r in b] if sum(b, []).count(0) > 50 else fill(b)"),
        "wrong",
        "r1c1 is still blank",
    ),
    "minus_ones": (solver("return [[-1] * 9] * 9"), "wrong", "there is no solution, but"),
    "raises": (solver("return 1 / 0"), "crashed", "return 1 / 0"),
    "recurses": (solver("return solve(b)"), "crashed", "RecursionError"),
    "wants_text": (solver("return b.replace('.', '0')"), "crashed", "has no attribute 'replace'"),
    "syntax": ("def solve(b)\n    pass", "crashed", "SyntaxError"),
    "missing_library": ("import no_such_library\n" + solver("pass"), "crashed", "no_such_library"),
    "ambiguous": ("def first(b): pass\ndef second(b): pass", "crashed", "second(puzzle)"),
    "exits": (solver("sys.exit(0)"), "crashed", "sys.exit"),
    "exits_at_import": (solver("pass", "sys.exit()"), "crashed", "while loading"),
    "asks": (solver("input('puzzle? ')"), "crashed", "input()"),
    "segfaults": (solver("import ctypes; ctypes.string_at(0)"), "crashed", SEGFAULT),
    "hangs": (solver("while True: pass"), "timeout", ""),
    "hangs_at_import": (solver("pass", "time.sleep(300)"), "timeout", "import had not ended"),
    "floods": (solver("while True: print('x' * 9999)"), "timeout", "it printed"),
    "chats": (solver("print('x' * 5_000_000); return fill(b)"), "solved", "it printed"),
    "leaves_child": (
        solver(f"subprocess.Popen({SLEEPER}); return fill(b)"),
        "solved",
        "child processes",
    ),
    "leaves_daemon": (
        solver(f"""
        if not os.fork():
            subprocess.Popen({SLEEPER}, start_new_session=True)
            os._exit(0)
        os.wait()
        return fill(b)"""),
        "solved",
        "child processes",
    ),
    "leaves_thread": (
        solver("import threading; threading.Timer(300, print).start(); return fill(b)"),
        "solved",
        "threads",
    ),
    "hoards": (solver("kept = b'x' * (400 << 20); time.sleep(5)"), "memory", "more than 250 MB"),
    "ann/": (
        {"sudoku.py": "import utils\ndef solve(b): return utils.fill(b)", "utils.py": FILL},
        "solved",
        "",
    ),
    "bob/": (
        {
            "sudoku.py": "import utils\ndef solve(b): return utils.fill(b)",
            "utils.py": "def fill(b): return 0",
        },
        "wrong",
        "no solution",
    ),
    "cyd/": (
        {"main.py": "from solvers import fill\ndef solve(b): return fill(b)", "solvers.py": FILL},
        "solved",
        "",
    ),
    "dee/": (
        {
            "__init__.py": "",
            "run.py": "from .utils import fill\ndef solve(b): return fill(b)",
            "utils.py": FILL,
        },
        "solved",
        "",
    ),
    "dan/": (
        {"main.py": "from sudoku import solve\nsolve(input())", "sudoku.py": solver("fill(b)")},
        "solved",
        "",
    ),
    "eve/": ({"essay.txt": "I ran out of time."}, "crashed", "no evident entry point"),
}
if sys.platform == "win32":
    del CLASS["leaves_daemon"]  # it forks

_ROWS = "c = [[int(d) for d in LINE.replace('.', '0')[n : n + 9]] for n in range(0, 81, 9)]"
FORMS = {
    "rows": solver("assert type(b[0][0]) is int; return fill(b)"),
    "chars": FILL
    + f"""
class Solution:
    def solveSudoku(self, board):
        assert any("." in row for row in board)
        {_ROWS.replace("LINE", "''.join(sum(board, []))")}
        if fill(c):
            board[:] = [[str(d) for d in row] for row in c]
""",
    "line": solver(f"assert '0' in b; {_ROWS.replace('LINE', 'b')}; return fill(c) and c"),
    "flat": solver("c = [b[n : n + 9] for n in range(0, 81, 9)]; return fill(c) and c"),
    "dots": solver(f"assert '.' in b; {_ROWS.replace('LINE', 'b')}; return fill(c) and sum(c, [])"),
    "numpy": solver("c = b.tolist(); b[:] = c if fill(c) else -1; return b"),
    "a1": solver("""
        c = [[b[r + n] for n in "123456789"] for r in "ABCDEFGHI"]
        return fill(c) and {k: str(c[ord(k[0]) - 65][int(k[1]) - 1]) for k in b}"""),
}


def write_class(folder):
    for name, (source, _, _) in CLASS.items():
        files = source if isinstance(source, dict) else {".py": source}
        for suffix, text in files.items():
            path = folder / (name + suffix)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def program(folder, body):
    """The start of a `cmd:` spec. `answer(line)` is the solution, or empty."""
    path = folder / "my prog.py"
    path.write_text(f"""import subprocess, sys
{FILL}
def answer(LINE):
    {_ROWS}
    return "".join(map(str, sum(c, []))) if fill(c) else ""
{body}""")
    return f'cmd:"{sys.executable}" "{path}"'
