"""OpenSudoku and similar XML: puzzles in attributes or in the text of elements."""

from collections.abc import Iterator
from itertools import chain
from xml.parsers import expat

from solvers.sudoku.formats.decoding import Lines
from solvers.sudoku.formats.items import MAX_NESTING, Flaw, Heading, Item, Unreadable, role_of
from solvers.sudoku.formats.lines import entries, long_words


def items_in(number: int, first: str, more: Lines) -> Iterator[Item]:
    more.load_whole(number)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    found: list[Item] = []
    path: list[str] = []

    def line() -> int:
        return number - 1 + parser.CurrentLineNumber

    def start(tag: str, attributes: dict[str, str]) -> None:
        path.append(tag)
        if len(path) > MAX_NESTING:
            raise Unreadable(line(), f"elements nest deeper than {MAX_NESTING}")
        words = long_words(" ".join(attributes.values()))
        found.extend(entries(line(), words))
        if tag == "game" and attributes and not words:
            found.append(Flaw(line(), "this <game> has no puzzle that can be read"))

    def text(content: str) -> None:
        for part in content.splitlines():
            if words := long_words(part):
                found.append(Heading(solution=role_of(path[-1]) == "solution"))
                found.extend(entries(line(), words))

    def entity(*declaration: object) -> None:
        raise Unreadable(line(), "XML entities are not expanded: remove the declaration")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: path.pop()
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        # All at once: expat may hold back the end of a piece, and the size is already limited.
        parser.Parse("".join(chain([first.lstrip()], (rest for _, rest in more))), True)
    except expat.ExpatError as error:
        cause = f"broken XML: {expat.ErrorString(error.code)}"
        found.append(Flaw(number - 1 + error.lineno, cause))
    except UnicodeError:
        found.append(Flaw(number, "broken XML: not valid text"))
    whole = "no element or attribute of this XML holds a whole puzzle; rows or cells are not read"
    yield from found or [Flaw(number, whole)]
