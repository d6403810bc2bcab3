"""Symbols to digits: which mark is a blank, and which alphabet a grid uses."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from string import ascii_uppercase

from solvers.errors import bad_cell
from solvers.sudoku.grid import SYMBOLS
from solvers.sudoku.shapes import cell_name

BLANK = re.compile(r"(?i)|[._*-]{1,2}|null|none|nil|nan|n/?a")
BLANKS = {".", "0", "-1"}  # as `canonical` spells them
NUMBER = re.compile(r"-?[0-9]{1,9}([.,][0-9]{0,20})?([eE][+-]?0?[01])?")
_DIGIT_OF_BYTE = bytes(
    byte - 48 if byte in b"0123456789" else 0 if byte == 46 else 255 for byte in range(256)
)


@lru_cache(maxsize=1024)
def canonical(symbol: str) -> str:
    """One spelling for each symbol: `.` for a blank, numbers bare, letters in upper case."""
    if BLANK.fullmatch(symbol):
        return "."
    if NUMBER.fullmatch(symbol) and (number := float(symbol.replace(",", "."))).is_integer():
        return str(int(number))
    return symbol.upper() if symbol.isascii() else symbol


def is_cell(symbol: str) -> bool:
    """Whether this could have been meant as one cell, in range or not."""
    return len(symbol) == 1 or bool(BLANK.fullmatch(symbol) or NUMBER.fullmatch(symbol))


def mostly_cells(symbols: Sequence[str]) -> bool:
    filled = [symbol for symbol in symbols if symbol]
    return sum(map(is_cell, filled)) >= 0.7 * len(filled)


def are_rows(words: Sequence[str]) -> bool:
    """Whether each is a row of a grid and not a cell, even if one is lost or damaged."""
    return sum(abs(len(word) - len(words)) <= 1 < len(word) - 2 for word in words) > len(words) / 2


def spelled(symbols: Sequence[str]) -> list[str]:
    """Each symbol of a grid in its one spelling.

    An x or a ? is a blank where it cannot be a digit and nothing else marks blanks. Beside other
    blanks it is likelier a slip, and stays to be refused.
    """
    names = {symbol: canonical(symbol) for symbol in set(symbols)}
    used, size = set(names.values()), isqrt(len(symbols))
    if marks := used & {"X", "?"}:
        is_digit = "X" in marks and size >= 24 and not any(map(str.isdigit, used))
        is_digit = is_digit and sum(names[symbol] == "X" for symbol in symbols) <= size
        marks -= {"X"} if is_digit else set()
        if len(marks) == 1 and not used & (BLANKS - {"0"} if size > 9 else BLANKS):
            names = {symbol: "." if name in marks else name for symbol, name in names.items()}
    return list(map(names.__getitem__, symbols))


def is_full(symbols: Sequence[str], puzzle: Sequence[str] = ()) -> bool:
    """Whether no cell is blank. A 0 is a digit if `puzzle` is large and marks blanks otherwise."""
    if "." in symbols:
        return False
    names = spelled(symbols)
    if "." in names or "-1" in names:
        return False
    return "0" not in names or _counts_from_zero(spelled(puzzle), names)


def extends(puzzle: Sequence[str], other: Sequence[str]) -> bool:
    """Whether `other` keeps every given of a puzzle that has some, and adds more."""
    if len(puzzle) != len(other):
        return False
    pairs = list(zip(spelled(puzzle), spelled(other), strict=True))
    givens = [(given, kept) for given, kept in pairs if given not in BLANKS]
    filled = sum(kept not in BLANKS for _, kept in pairs)
    return 0 < len(givens) < filled and all(given == kept for given, kept in givens)


def digit_bytes(symbols: str) -> bytes:
    """A byte for each symbol: its digit, 0 for a dot, and 255 for anything else."""
    return symbols.encode("ascii", "replace").translate(_DIGIT_OF_BYTE)


def digits_of(symbols: Sequence[str], partner: Sequence[str] | None = None) -> tuple[int, ...]:
    """Decode a grid, in the alphabet it shares with its puzzle or solution, the `partner`."""
    if len(symbols) == 81 and isinstance(symbols, str):  # by far the commonest case
        digits = digit_bytes(symbols)
        if 255 not in digits:
            return tuple(digits)
    size, names = isqrt(len(symbols)), spelled(symbols)
    alphabet = _alphabet(size, names, spelled(partner or ()))
    if odd := set(names) - alphabet.keys():
        cell = min(map(names.index, odd))
        symbol = symbols[cell]
        cause = f"{cell_name(cell, size)} holds {symbol[:20]!r}, which is out of range for a "
        marks = len(symbol) > 1 and symbol.isdigit() and names[cell] not in ("10", "11")
        hint = " (pencil marks are not read)" if marks and size == 9 else ""
        raise bad_cell(cell, f"{cause}{size}x{size} grid{hint}")
    return tuple(map(alphabet.__getitem__, names))


def _alphabet(size: int, symbols: list[str], partner: list[str]) -> dict[str, int]:
    blanks = dict.fromkeys(BLANKS, 0)
    if _counts_from_zero(symbols, partner) or _counts_from_zero(partner, symbols):
        values = {name: n + 1 for n in range(size) for name in (str(n), SYMBOLS[n] if n else "0")}
        return blanks | values
    usual = blanks | {name: n for n in range(1, size + 1) for name in (str(n), SYMBOLS[n])}
    letters = blanks | {letter: n for n, letter in enumerate(ascii_uppercase[:size], 1)}
    used = Counter(symbols + partner) if size > 9 else Counter()
    # The closer fit, so that an error names the odd symbol out and not an innocent one.
    misfits = [sum(used[name] for name in used.keys() - names) for names in (usual, letters)]
    return letters if size > 9 and misfits[1] < misfits[0] else usual


def _counts_from_zero(puzzle: list[str], solution: list[str]) -> bool:
    """0 is a digit if blanks are marked otherwise, the top digit is absent and no row has two."""
    size = isqrt(len(puzzle))
    if "-1" not in puzzle and ("." not in puzzle or size <= 9):
        return False
    both = puzzle + solution
    if "0" not in both or {str(size), *SYMBOLS[size:]} & set(both):
        return False
    return all(both[start : start + size].count("0") <= 1 for start in range(0, len(both), size))
