"""Each kind of file, written from puzzles of our own."""

import gzip
import io
import json
from textwrap import indent
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from solvers import Grid, PropagationSolver, Puzzle, PuzzleError, parse, read_puzzles
from solvers.lab.puzzles.sources import Reader
from solvers.sudoku.formats.scanner import Scanner
from tests.helpers import CASES, WORKED, WORKED_SOLUTION, grids

ONE, TWO = WORKED, grids("easy", 1)[0]
SOLVED = {ONE: WORKED_SOLUTION, TWO: PropagationSolver().solve(TWO).solution}
A, B, SA, SB = (grid.line() for grid in (ONE, TWO, *SOLVED.values()))
ZA, ZB = A.replace(".", "0"), B.replace(".", "0")
SIZED = {grid.size: grid for grid in reversed(grids("sizes"))}
TALL = parse(CASES[14]["cells"], box=(3, 2))


def table(grid, separator=" ", blank="0", before="", after=""):
    rows = [separator.join(str(digit or blank) for digit in row) for row in grid.rows()]
    return "".join(f"{before}{row}{after}\n" for row in rows)


def spaced_out(text, every):
    lines = text.splitlines(keepends=True)
    return "\n".join("".join(lines[top : top + every]) for top in range(0, len(lines), every))


def relabelled(grid, alphabet):
    return "".join(("." + alphabet)[digit] for digit in grid.cells)


def without_line(text, number):
    lines = text.splitlines(keepends=True)
    return "".join(lines[: number - 1] + lines[number:])


def wide(labels, *lines, before="", after=""):
    """A header, and then a puzzle a row with a cell a field."""
    rows = [f"{before}{','.join(line)}{after}" for line in lines]
    return "\n".join([",".join(map(str, labels)), *rows]) + "\n"


def beside(left, right, gap):
    lines = zip(left.splitlines(), right.splitlines(), strict=True)
    return "".join(f"{first}{gap}{second}\n" for first, second in lines)


def npy(array, kind=None):
    np.save(file := io.BytesIO(), np.asarray(array, kind))
    return file.getvalue()


NAMED = [f"r{row}c{column}" for row in range(1, 10) for column in range(1, 10)]
AS_TEXT = sorted(range(81), key=str)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "input.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if options:
            return [Puzzle(*each[:5]) for each in Reader(**options).read(path)]
        return list(read_puzzles(path))

    return read


TWO_PUZZLES = {
    "lines": f"{A}\n{ZB}",
    "comments": f"# 2 puzzles, {SA}\n// more\n\n{A} # was {B}\n% x\n{B} #Easy\n",
    "titles": f"2\nMy puzzles, 2024-01-05\n{'-' * 81}\n{A}\n05.01.2024\n{'=' * 80}\n{B}\n",
    "ids": f"00015097c6c3 {ZA}  7.2\n{'12' * 15}ab {ZB} ED=2.3/1.2/1.2\n",
    "numbered": f"1. {A}\n[2] {B}\n",
    "blanks": f"{A.replace('.', '-')}\n{B.replace('.', '*')}\n",
    "typography": f"\ufeff{A.replace('...', '…')}\u00a0\n{B.replace('.', '·')}\n",
    "grouped": "\n".join(" ".join(line[n : n + 9] for n in range(0, 81, 9)) for line in (A, ZB)),
    "euler": f"Grid 01\n{table(ONE, '')}Grid 02\n{table(TWO, '')}",
    "back to back": table(ONE, "") + table(TWO, ""),
    "underscores": table(ONE, "", "_") + "\n" + table(TWO, "", "_"),
    "dashes": table(ONE, " ", "-") + "-" * 17 + "\n" + table(TWO, " ", "-"),
    "bands": spaced_out(table(ONE) + table(TWO), 3),
    "double spaced": spaced_out(table(ONE, "") + table(TWO, ""), 1),
    "size headers": f"3\n1\n{table(ONE, chr(9), -1, after=chr(9))}9 9\n{table(TWO)}",
    "boxed": f"{ONE}\n{TWO}",
    "boxed spaces": f"{ONE}\n{TWO}".replace(".", " "),
    "unicode": f"{ONE}\n\n{TWO}".translate(str.maketrans("|-+", "│─┼")),
    "markdown": "\n".join(table(grid, " | ", " ", "| ", " |") for grid in (ONE, TWO)),
    "sections": f"#A me\n[Puzzle]\n{table(ONE, '')}[State]\n{table(TWO, '')}[Puzzle]\n{B}",
    "quoted csv": f'title\nid;puzzle;note\n1;"{A}";"no #1; easy"\n2;"{B}";"two\nlines"\n',
    "lists in csv": f'id,grid\n1,"{ONE.rows()}"\n2,"{TWO.rows()}"\n',
    "flat csv": "\n".join("name," + ",".join(line) for line in (ZA, ZB)),
    "wide": wide(range(81), ZA, ZB),
    "wide with an index": wide(["", *range(81)], ZA, ZB, before="7,"),
    "wide with a rating": wide(["id", *NAMED, "rating"], A, B, before="1,", after=",2"),
    "wide, empty blanks": wide(["id", *NAMED], A, B, before="1,").replace(".", ""),
    "wide, trailing comma": wide(NAMED, ZA, ZB, after=","),
    "wide, sorted as text": wide(AS_TEXT, *([line[n] for n in AS_TEXT] for line in (ZA, ZB))),
    "wide, a rule under the header": wide(["id", *NAMED], "-" * 81, ZA, ZB, before=","),
    "wide, joined files": wide(range(81), ZA) + wide(["id", *NAMED], ZB, before="2,"),
    "a row a field": "".join(",".join(table(grid, "").split()) + "\n" for grid in (ONE, TWO)),
    "savetxt": "\n".join(table(grid, ".000e+00 ", after=".000e+00") for grid in (ONE, TWO)),
    "tuples": f"a = {tuple(map(tuple, ONE.rows()))}\nb = ({table(TWO, '', 0, chr(34), chr(34))})",
    "semicolons": "".join(f"B = [{table(grid, after=';')}];\n" for grid in (ONE, TWO)),
    "sheets": table(ONE, ",", "") + ",,,,,,,,\n" + table(TWO, ",", ""),
    "json strings": json.dumps([A, ZB]),
    "json rows": json.dumps({"puzzles": [ONE.rows(), TWO.rows()], "at": [3, 4]}, indent=1),
    "json flat": json.dumps([{"id": "1" * 16, "cells": grid.cells} for grid in (ONE, TWO)]),
    "json nulls": json.dumps([ONE.rows(), TWO.rows()]).replace("0", "null"),
    "json row strings": json.dumps([table(grid, "").split() for grid in (ONE, TWO)]),
    "json lines": "".join(json.dumps({"puzzle": str(grid)}) + "\n" for grid in (ONE, TWO)),
    "python": f"import os\na = [  # it's easy\n{table(ONE, ', ', -1, '[', '],')}]\n"
    f"b: list[list[int]] = np.array({TWO.rows()}, dtype=int)\nx = [os.abort(), 2]\n",
    "printed lists": table(ONE, ", ", 0, "[", "]") + "\n" + table(TWO, " ", 0, "[", "]"),
    "x and ?": f"{A.replace('.', 'x')}\n{B.replace('.', '?')}\n",
    "X in grids": table(ONE, "", "X") + "\n" + table(TWO, " ", "?"),
    "indented": indent(f"{ONE}\n\n{TWO}".replace(".", " "), " " * 7),
    "indented table": "\n".join(table(g, " | ", " ", "   | ", " |") for g in (ONE, TWO)),
    "empty header": "\n".join(
        f"{'|   ' * 9}|\n{'|---' * 9}|\n{table(g, ' | ', ' ', '| ', ' |')}" for g in (ONE, TWO)
    ),
    "declarations": f"int[][] a = new int[][] {{{table(ONE, ', ', 0, '{', '},')}}};\n"
    f"let b: [[u8; 9]; 9] = [{table(TWO, ', ', 0, '[', '],')}];",
    "facts": "".join(f"problem(1, [{table(g, ',', '_', '[', '],')}]).\n" for g in (ONE, TWO)),
    "minizinc": "".join(f"start = [|\n{table(g, ', ', '_', after='|')}];\n" for g in (ONE, TWO)),
    "flat lists": "[\n"
    + ",\n".join(f"[{table(g, ',', after=',')[:-2]}]" for g in (ONE, TWO))
    + "\n]",
    "xml": f"<?xml version='1.0'?>\n<opensudoku><name>x</name>\n<game data='{ZA}'/>"
    f'<game data="{ZB}"/></opensudoku>',
}


@pytest.mark.parametrize("kind", TWO_PUZZLES)
def test_two_puzzles(read, kind):
    puzzles = read(TWO_PUZZLES[kind])
    assert [(puzzle.grid, puzzle.solution) for puzzle in puzzles] == [(ONE, None), (TWO, None)]
    assert [puzzle.name for puzzle in puzzles] == ["input.txt:1", "input.txt:2"]


WITH_SOLUTIONS = {
    "kaggle": f"quizzes,solutions\n{ZA},{SA}\n{ZB},{SB}\n",
    "solution first": f"answer\tquestion\n{SA}\t{A}\n{SB}\t{B}\n",
    "units row": f"id,puzzle,solution,clues,level\n,,-,-,-\n1,{A},{SA},2,3\n2,{B},{SB},2,3\n",
    "as numbers": f'{A},"{int(SA):,}"\n{B},{SB[0]}.{SB[1:]}E+80\n',
    "next line": f"{A}\n{SA}\n{ZB}\n{SB}\n",
    "qqwing": f"{ONE}\n\n{SOLVED[ONE]}\n\nNumber of Givens: 25\n{TWO}\nSolution:\n{SOLVED[TWO]}",
    "json": json.dumps([{"solution": SOLVED[g].rows(), "value": g.rows()} for g in (ONE, TWO)]),
    "wide": wide(["", *range(162)], ZA + SA, ZB + SB, before="0,"),
    "drawn beside": "\n".join(beside(str(g), str(s), "   ") for g, s in SOLVED.items()),
    "sheet beside": "\n".join(
        beside(table(g, ",", ""), table(s, ","), ",,") for g, s in SOLVED.items()
    ),
    "json columns": json.dumps({"puzzles": [A, B], "solutions": [SA, SB]}),
}


@pytest.mark.parametrize("kind", WITH_SOLUTIONS)
def test_solutions(read, kind):
    assert [(p.grid, p.solution) for p in read(WITH_SOLUTIONS[kind])] == list(SOLVED.items())


def test_a_full_grid_that_solves_nothing_is_a_puzzle(read):
    assert [puzzle.grid for puzzle in read(f"{A}\n{SB}\n")] == [ONE, SOLVED[TWO]]


NUMBERED = "".join(f"{n},{row}\n" for n, row in enumerate(table(ONE, ",", "").splitlines()))
SHEETS = {
    "title and spacer": "My puzzle,,,,,,,,\n,,,,,,,,\n" + table(ONE, ",", "") + ",,,,,,,,\n",
    "margins": ",,,,,,,,,,\n" + table(ONE, ",", "", ",", ","),
    "letters": "a;b;c;d;e;f;g;h;i\n" + table(ONE, ";"),
    "letters reversed": "i;h;g;f;e;d;c;b;a\n" + "\n".join(r[::-1] for r in table(ONE, ";").split()),
    "numbers": "1,2,3,4,5,6,7,8,9\n" + table(ONE, ","),
    "pandas": ",0,1,2,3,4,5,6,7,8\n" + NUMBERED,
    "floats": table(ONE, ".0,", after=".0"),
    "exponents": table(ONE, "E+00,", after="E+00"),
    "quotes": table(ONE, '", "', "", '"', '"'),
    "tabs": table(ONE, "\t", ""),
    "remarks": table(ONE, ",", "", after=",looked at by the editor"),
}


@pytest.mark.parametrize("kind", SHEETS)
def test_a_cell_a_field(kind):
    assert parse(SHEETS[kind]) == ONE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(read, encoding, newline, pack):
    text = ("# été\n" + table(ONE, "\u00a0")).replace("\n", newline)
    assert [puzzle.grid for puzzle in read(pack(text.encode(encoding)))] == [ONE]


@pytest.mark.parametrize(
    ("size", "alphabet"),
    [
        (16, "123456789abcdefg"),
        (16, "0123456789ABCDEF"),
        (16, "ABCDEFGHIJKLMNOP"),
        (25, "abcdefghijklmnopqrstuvwxy"),
    ],
)
def test_alphabets(read, size, alphabet):
    grid = SIZED[size]
    solution = PropagationSolver().solve(grid).solution
    line, solved = relabelled(grid, alphabet), relabelled(solution, alphabet)
    block = "\n".join(line[n : n + size] for n in range(0, size * size, size))
    assert parse(line) == parse(block) == parse(table(grid)) == grid
    assert read(f"{line},{solved}")[0].solution == read(f"{line}\n{solved}")[0].solution == solution


def test_the_usual_alphabet_wins_when_it_fits():
    assert parse("AB" + "." * 254).cells[:2] == (10, 11)
    assert parse("AH" + "." * 254).cells[:2] == (1, 8)


def test_sixteen_lines_of_sixteen(read):
    small = SIZED[4].line() + "\n"
    assert [puzzle.grid for puzzle in read(small * 35)] == [SIZED[4]] * 35
    assert [puzzle.grid.size for puzzle in read(small * 15 + "5" + small[1:])] == [16]


def test_mixed_sizes(read):
    text = "".join(f"7,{grid.line()},easy\n" for grid in [*SIZED.values(), ONE]) + table(SIZED[6])
    assert [puzzle.grid for puzzle in read(text)] == [*SIZED.values(), ONE, SIZED[6]]


def test_box_shape(read):
    assert (
        parse(str(TALL)) == parse(str(TALL), box=(2, 3)) == parse(TALL.line(), box=(3, 2)) == TALL
    )
    assert parse(str(TALL).replace(".", " ")) == TALL
    assert parse("1" + "." * 35).box == (2, 3)
    full = CASES[14]["solution"]
    assert "try --box 3x2" in PropagationSolver().solve(full).message
    with pytest.raises(PuzzleError, match=r"line 1: .* try --box 3x2"):
        read(full)
    assert read(full, box=(2, 3))[0].grid.box == (2, 3)


BAD = {
    "80 cells": (f"{A}\n{B[:80]}\n", "line 2: found 80 cells"),
    "80 cells and a rating": (f"{B[:80]} 5\n", "line 1: found 80 cells"),
    "cut short": (f"{A}\n{B[:20]}\n{A}", "line 2: found 20 cells"),
    "stray letter": (f"{A}\nx{B[1:]}\n", "line 2: r1c1 holds 'x'"),
    "unknown blank": (f"{A}\n{B.replace('.', 'o')}\n", "line 2: r1c1 holds 'o'"),
    "x beside other blanks": (f"{A}\n{B.replace('.', 'x', 1)}\n", "line 2: r1c1 holds 'x'"),
    "plus for a blank": (table(ONE, " ", "+"), "'+' is an unknown blank"),
    "triples": ("".join(f"{n} 0 {n + 1}\n" for n in range(9)), "coordinates"),
    "facts": (" ".join(f"given({n},1,{n})." for n in range(1, 10)), "coordinates"),
    "candidates": (table(ONE, " ", "1357"), "pencil marks"),
    "xml rows": ("<a>" + table(ONE, "", 0, "<r>", "</r>") + "</a>", "rows or cells are not read"),
    "a list without its bracket": (
        f"[{[*ONE.cells]},\n{str([*TWO.cells])[1:]}\n",
        "bracket missing",
    ),
    "pickled array": (npy([[None] * 81]), "never unpickled"),
    "array of another shape": (npy([[1, 2, 3]]), "the shape (1, 3)"),
    "array cut short": (npy(ONE.rows()).replace(b"(9, 9), }    ", b"(99999, 9), }"), "cut short"),
    "unknown blank in a grid": (f"{A}\n{table(TWO, '', '@')}", "line 2: r1c1 holds '@'"),
    "out of range": (table(ONE).replace("7 9", "7 10"), "line 2: r2c4 holds '10'"),
    "out of range 4x4": ("...3..4114..3..5\n", "line 1: r4c4 holds '5'"),
    "rounded": (f"puzzle,solution\n{A},{SA}\n5.3E+80,{SB}\n", "line 3: 5.3E+80 looks like"),
    "rounded alone": (f"{A}\n5,3E+80\n", "line 2: 5,3E+80 looks like"),
    "zeros lost": (f"{int(ZA)},{SA}\n", "leading zeros"),
    "no puzzle in row": (f"puzzle,solution\n,{SA}\n", "line 2: this row has a solution but no"),
    "word for puzzle": (f"id,puzzle\n1,{A}\n2,hello\n", "line 3: 'hello' is not a puzzle"),
    "short row": (table(ONE, "").replace("040000006", "04000006"), "line 5: this row has 8 cells"),
    "lost row": (without_line(table(ONE), 4) + "\n" + table(TWO), "8 rows of 9 cells"),
    "extra row": (table(ONE) + "0 0 0 0 0 0 0 0 1\n", "10 rows of 9 cells"),
    "lost field": (table(ONE, ",", "", after=",").replace(",7,9", "7,9"), "line 2: this row"),
    "lost field beside an id": (
        wide(["id", *NAMED], ZA, ZB[1:], before="1,"),
        "line 3: this row has 81 fields, its header 82",
    ),
    "lost column beside an id": (
        wide(["id", *NAMED[:-1]], ZA[:-1], before="1,"),
        "line 2: found 80 cells",
    ),
    "lost column beside a solution": (
        wide([*NAMED[:-1], *range(81)], ZA[:-1] + SA),
        "line 2: found 161 cells",
    ),
    "id without a header": (f"1,{','.join(ZA)}\n", "line 1: found 82 cells"),
    "two puzzles side by side": (beside(table(ONE), table(TWO), "  "), "9 rows of 18 cells"),
    "words in a grid": (table(ONE, ",", before="row "), "line 1: 'row 0' is not a cell"),
    "sheet error": ("#REF!" + table(ONE, ",", ""), "line 1: r1c1 holds '#REF!'"),
    "unclear margins": (
        ",,,,,,,,\n" * 2 + without_line(table(ONE, ",", ""), 1) + ",,,,,,,,",
        "unclear",
    ),
    "hello": ("hello\n", "no puzzle found"),
    "only rules": ("----\n" * 8, "no puzzle found"),
    "empty": ("", "no puzzle found"),
    "json short": (f'[\n"{A}",\n"{B[1:]}"]', "line 3: found 80 cells"),
    "json word": (f'{{"puzzle": "{A}"}}\n{{"puzzle": "hello"}}', "line 2: puzzle: 'hello'"),
    "json lost row": (
        f'{{"puzzle": "{A}"}}\n' + json.dumps({"puzzle": table(TWO, "").split()[1:]}),
        "8 rows of 9 cells",
    ),
    "json cut": (json.dumps([ONE.rows()])[:-1], "never closed"),
    "deep": ("[" * 10_000, "nest deeper than 50"),
    "deep xml": ("<a>" * 10_000, "nest deeper than 50"),
    "entities": ('<!DOCTYPE a [<!ENTITY e "x">]>\n<a>&e;</a>', "entities are not expanded"),
    "xml game": ("<opensudoku>\n<game data='12'/></opensudoku>", "line 2: this <game>"),
    "long line": ("x" * (2 << 20), "longer than 1 MiB"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary data"),
    "cut gzip": (gzip.compress(A.encode())[:-12], "damaged"),
    "zip": (b"PK\x03\x04 and no more", "not a readable .xlsx"),
}


@pytest.mark.parametrize("kind", BAD)
def test_refusals_name_the_file_and_the_cause(read, kind):
    content, cause = BAD[kind]
    with pytest.raises(PuzzleError, match=r"input\.txt") as error:
        read(content)
    assert cause in str(error.value)


@pytest.mark.parametrize(("filler", "cause"), [(b"0,\n", "loaded whole"), (b"0,", "longer than")])
def test_a_gzip_bomb_is_refused(read, filler, cause):
    with pytest.raises(PuzzleError, match=cause):
        read(gzip.compress(b"[\n" * (filler == b"0,\n")) + gzip.compress(filler * 10**6) * 200)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{A[1:]}\n{B}\n",
        f'{{"puzzle": "{A}"}}\n{{"puzzle": "{A}"\n{{"puzzle": "{B}"}}\n',
        "\n".join([table(ONE), without_line(table(ONE), 2), table(TWO)]),
        without_line(spaced_out(table(ONE) * 2 + table(TWO), 3), 14),
        spaced_out(table(ONE) * 2 + table(TWO), 3)
        .replace("\n\n", "\n\n" + "0 " * 9 + "\n", 4)
        .replace("\n\n" + "0 " * 9 + "\n", "\n\n", 3),
    ],
    ids=["line", "json", "lost row", "lost row in bands", "extra row in bands"],
)
def test_a_bad_puzzle_does_not_corrupt_the_next(read, caplog, text):
    assert [puzzle.grid for puzzle in read(text, skip_bad=True)] == [ONE, TWO]
    assert len(caplog.messages) == 1
    assert "input.txt, line " in caplog.text


def test_the_solution_of_a_skipped_puzzle_is_no_puzzle(read):
    assert [puzzle.grid for puzzle in read(f"{A[1:]}\n{SA}\n{B}\n", skip_bad=True)] == [TWO]


def test_workbook(tmp_path):
    path, book = tmp_path / "book.xlsx", openpyxl.Workbook()
    open_ended = Grid([*ONE.cells[:72], *[0] * 9])
    book.active["B1"] = "Monday"
    for cell, digit in enumerate(ONE.cells):
        book.active.cell(3 + cell // 9, 2 + cell % 9, digit or None)
    for rows in (
        [["puzzle", "solution"], [ZB, SB]],
        [[d or None for d in r] for r in open_ended.rows()],
    ):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    read = [(puzzle.grid, puzzle.solution) for puzzle in read_puzzles(path)]
    assert read == [(ONE, None), (TWO, SOLVED[TWO]), (open_ended, None)]
    book.create_sheet("numbers").append([float(SA)])
    book.save(path)
    with pytest.raises(PuzzleError, match=r"sheet 'numbers', row 1: 4.6E\+80"):
        list(read_puzzles(path))


def test_folder(tmp_path):
    (tmp_path / "deep").mkdir()
    for name, text in {
        "10.txt": B,
        "2.txt": A,
        ".DS_Store": "junk",
        "deep/x.sdk": str(ONE),
    }.items():
        (tmp_path / name).write_text(text)
    assert [puzzle.name for puzzle in read_puzzles(tmp_path)] == [
        "2.txt:1",
        "10.txt:1",
        "deep/x.sdk:1",
    ]


def test_reading_is_lazy(read):
    assert len(read(f"{A}\n{B}\n{A}\n{A[1:]}\n", limit=2)) == 2


def test_parse_takes_exactly_one():
    assert parse(f"{A},{SA}") == ONE
    with pytest.raises(PuzzleError, match="more than one"):
        parse(f"{A}\n{B}")


def test_solvers_take_rows_of_symbols():
    rows = [list(A[n : n + 9]) for n in range(0, 81, 9)]
    for form in (rows, ["".join(row) for row in rows], [digit or None for digit in ONE.cells]):
        assert PropagationSolver().solve(form).solution == WORKED_SOLUTION


@pytest.mark.parametrize("kind", ["int8", ">u2", "float32", "U1"])
def test_arrays(read, kind):
    for array in ([ONE.rows(), TWO.rows()], [ONE.cells, TWO.cells]):
        assert [puzzle.grid for puzzle in read(npy(array, kind))] == [ONE, TWO]
    assert read(npy(np.asfortranarray(ONE.rows()), kind))[0].grid == ONE


def test_x_is_a_blank_only_where_it_is_no_digit():
    big, letters = SIZED[25], "ABCDEFGHIJKLMNOPQRSTUVWXY"
    full = PropagationSolver().solve(big).solution
    assert [parse(relabelled(grid, letters)) for grid in (big, full)] == [big, full]
    for grid in SIZED.values():
        assert parse(grid.line().replace(".", "x")) == grid
    sparse = ONE.with_cells([0] * 9 + [*ONE.cells[9:]])
    assert [parse(table(sparse, gap, "x")) for gap in ("", " ", ",")] == [sparse] * 3


@pytest.mark.parametrize("far", ["XFD1", "XFD200", "A200000"])
def test_a_far_coloured_cell_adds_no_rows_or_columns(tmp_path, far, monkeypatch):
    book, seen, real = openpyxl.Workbook(), [], Scanner.sheet_row
    for row in ONE.rows():
        book.active.append(row)
    book.active[far].fill = openpyxl.styles.PatternFill("solid", fgColor="FF0000")
    book.save(tmp_path / "a.xlsx")
    monkeypatch.setattr(Scanner, "sheet_row", lambda *a: seen.extend(a[2]) or real(*a))
    assert [puzzle.grid for puzzle in read_puzzles(tmp_path / "a.xlsx")] == [ONE]
    assert len(seen) < 1000


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("┌───┐\n{}\n", "utf-16-le"),
        ("{}\n", "utf-32"),
        ("{}\n", "cp1252"),
    ],
)
def test_rarer_encodings(tmp_path, text, encoding):
    line = WORKED.line().replace("...", "…").replace(".", "·")
    (tmp_path / "a").write_bytes(text.format(line).encode(encoding))
    assert [puzzle.grid for puzzle in read_puzzles(tmp_path / "a")] == [WORKED]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-8"])
@pytest.mark.parametrize("space", "\u00a0\u2003\u2009\u202f\u3000")
def test_unusual_spaces(read, space, encoding):
    assert [puzzle.grid for puzzle in read(table(ONE, space).encode(encoding))] == [ONE]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
@pytest.mark.parametrize("before", [0, 300, 3000])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_first_accent_may_come_late(read, encoding, before, pack):
    text = f"{A}\n" * before + f"# level: très dur\n{B.replace('.', '·')}\n\x1a"
    *others, last = read(pack(text.encode(encoding)))
    assert (len(others), last.level, last.grid) == (before, "très", TWO)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_an_accent_may_fall_between_two_pieces(read, monkeypatch, encoding):
    for size in range(16, 100):
        monkeypatch.setattr("solvers.sudoku.formats.decoding.PIECE", size)
        assert read(f"{A}\n# level: très\n{B}\n".encode(encoding))[1].level == "très"


def test_a_long_json_list_of_rows_as_strings(tmp_path):
    rows = [A[start : start + 9] for start in range(0, 81, 9)]
    (tmp_path / "a").write_text(json.dumps({"puzzles": [rows] * 10_000}))
    assert [puzzle.grid for puzzle in read_puzzles(tmp_path / "a")] == [ONE] * 10_000


def test_strict_json_needs_no_literal_reader(monkeypatch):
    monkeypatch.setattr("solvers.sudoku.formats.brackets.Parser._add", None)
    assert parse(json.dumps([[], {"id": 1, "board": ONE.rows()}])) == ONE


def test_a_last_column_of_blanks_may_be_left_empty():
    rows = [row[:8] for row in ONE.rows()]
    text = "".join(",".join(map(str, row)) + ",\n" for row in rows)
    assert parse(text) == Grid([[*row, 0] for row in rows])


def test_a_formula_is_a_blank_only_if_it_came_out_empty(tmp_path):
    book = openpyxl.Workbook()
    for row in ONE.rows():
        book.active.append(row)
    book.active["A1"] = '=IF(5=0,"",5)'
    book.save(tmp_path / "never.xlsx")
    with pytest.raises(PuzzleError, match="r1c1 holds 'uncomputed formula'"):
        list(read_puzzles(tmp_path / "never.xlsx"))
    book.active["A1"] = "=T(Z1)"
    book.save(tmp_path / "draft.xlsx")
    with ZipFile(tmp_path / "draft.xlsx") as draft, ZipFile(tmp_path / "empty.xlsx", "w") as empty:
        for name in draft.namelist():  # as Excel saves it
            empty.writestr(name, draft.read(name).replace(b'<c r="A1"', b'<c r="A1" t="str"'))
    assert [puzzle.grid for puzzle in read_puzzles(tmp_path / "empty.xlsx")] == [ONE]


def test_an_endless_line_is_told_the_limit_of_a_line(read):
    with pytest.raises(PuzzleError, match="line 1: the line is longer than 1 MiB"):
        read(gzip.compress(b"x" * (65 << 20), 1))


def test_a_run_of_empty_lists_hides_nothing_after_it(read):
    text = "[" + "[],\n{}, " * 600_000 + json.dumps(ONE.rows()) + ', {"puzzle": "123456789012"}]'
    with pytest.raises(PuzzleError, match="line 600001"):
        read(text.encode())
    assert parse(text.replace("puzzle", "id")) == ONE
