"""One puzzle a line, among whatever else the line holds: an id, a rating, its solution."""

import re

from solvers.errors import PuzzleError
from solvers.sudoku.formats.items import Entry, Flaw, Item
from solvers.sudoku.formats.setters import detect, one_line
from solvers.sudoku.formats.symbols import extends, is_full
from solvers.sudoku.shapes import SIZE_BY_CELLS, size_of

LONGEST_ROW = 25
_WORD = re.compile(r"""[^\s,;|:"'=()\[\]{}<>&#]{12,}""")
_COMMENT = re.compile(r"\s(#|//)")
_ROUNDED = re.compile(r"(?<![\w.])\d(?:[.,]\d+[eE]\+?|[eE]\+)(\d{2,3})\b")
_FORMATTED_NUMBER = re.compile(
    r"(?<![\w.])(?:(?P<grouped>\d{1,3}([., ])\d{3}(?:\2\d{3}){10,})|(?P<whole>\d{36,}+)\.0"
    r"|(?P<mantissa>\d[.,]\d{35,}+)[eE]\+?(?P<power>\d{2,3}))(?![\w.])"
)
_HASH = re.compile(r"(?i)(?=(.*?[a-f]){2})[0-9a-f-]{32,64}")
_MARKS = str.maketrans("", "", "0123456789._*-")


def unformatted(text: str) -> str:
    """Undo a spreadsheet's formatting of a grid as a number, where every digit has survived."""

    def bare(number: re.Match[str]) -> str:
        digits = re.sub(r"\D", "", number["grouped"] or number["whole"] or number["mantissa"])
        exact = not number["power"] or int(number["power"]) == len(digits) - 1
        return digits if exact and len(digits) in SIZE_BY_CELLS else number[0]

    return _FORMATTED_NUMBER.sub(bare, text)


def long_words(text: str) -> list[str]:
    """The words that were meant as puzzles larger than 4x4, readable or not."""
    words = [word for word in _WORD.findall(text) if len(word) > LONGEST_ROW and _is_puzzle(word)]
    if len(words) > 1 and (comment := _COMMENT.search(text, text.index(words[0]))):
        is_quoted = text.count('"', 0, comment.start()) % 2
        return words if is_quoted else long_words(text[: comment.start()])
    return words


def short_words(text: str) -> list[str]:
    """The same for 4x4. These count only on a line with nothing longer, as ids look alike."""
    words = [word for word in _WORD.findall(text) if 15 <= len(word) <= 17 and word.strip("_*-xX?")]
    return [word for word in words if sum(char not in "01234._*-xX?" for char in word) <= 2]


def _is_puzzle(word: str) -> bool:
    letters = word.translate(_MARKS)
    blanks = sum(map(word.count, "._*-"))
    if blanks == len(word):  # an empty grid, unless it is a border
        return "." in word and (len(word) in SIZE_BY_CELLS or abs(len(word) - 81) <= 2)
    if not letters or (len(set(letters)) == 1 and len(word) - len(letters) - blanks >= 8):
        return True
    if len(word) >= 98:
        digits = letters.replace("x", "").replace("X", "")  # which may be the blank
        one_case = digits.isupper() or digits.islower()
        return one_case or len(letters) <= 0.75 * len(word)
    if _HASH.fullmatch(word) or (abs(len(word) - 81) > 2 and re.search("[A-Za-z]{4}", word)):
        return False
    has_digits = len(letters) + blanks < len(word)
    return has_digits and (len(letters) <= 0.2 * len(word) or blanks >= 0.25 * len(word))


def near_miss(line: int, text: str) -> Flaw | None:
    """A line that no reader took, but that has about the cells of a puzzle and little else."""
    words = re.findall(r"[^\s,;:|\"'()\[\]{}]+", text)
    marks = [word for word in words if not word.translate(_MARKS) and word.strip("_*-")]
    if len(marks) < len(words) - 3:
        return None
    for count in (len("".join(marks)), len(marks)):
        if any(abs(count - cells) <= 1 for cells in SIZE_BY_CELLS if cells >= 36 and marks[3:]):
            return Flaw(line, f"this has {count} cells, but does not divide into a grid's rows")
    return None


def rounded(line: int, text: str, *, beside_puzzle: bool) -> Flaw | None:
    """A grid that a spreadsheet took for a number. Beside a puzzle, a small one is just an id."""
    if "E" in text or "e" in text:
        for number in _ROUNDED.finditer(text):
            if int(number[1]) >= (LONGEST_ROW if beside_puzzle else 12):
                cause = f"{number[0]} looks like a grid that a spreadsheet rounded to a number"
                return Flaw(line, f"{cause}: export it again with the column as text")
    return None


def entries(line: int, words: list[str]) -> list[Item]:
    """The puzzles among a line's words, each with the solution beside it, or its regions."""
    if len(words) == 2 and (jigsaw := detect.read(line, one_line.jigsaw, *words)):
        return [jigsaw]
    found: list[Entry] = []
    for word in words:
        try:
            size_of(len(word))
        except PuzzleError as error:
            return [Flaw(line, f"{error}{_why_wrong_length(word)}")]
        last = found[-1].symbols if found and not found[-1].solution else ""
        if len(last) == len(word) and (is_full(word, last) or extends(last, word)):
            found[-1] = Entry(line, last, word)
        elif len(last) == len(word) and is_full(last, word):  # the solution came first
            found[-1] = Entry(line, word, last)
        else:
            found.append(Entry(line, word))
    return [*found]


def _why_wrong_length(word: str) -> str:
    if stray := re.search(r"[^\w.*-]", word):
        return f" ({stray[0]!r} is not a cell)"
    lost = word.isdigit() and 70 < len(word) < 81 and word[0] != "0"
    return " (were leading zeros lost?)" if lost else ""
