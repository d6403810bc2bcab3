"""Bytes to lines of text, whatever the compression, encoding and line endings."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

from solvers.errors import loaded
from solvers.sudoku.formats.items import MAX_LINE, MAX_WHOLE, TOO_LARGE, TOO_LONG, Unreadable

BINARY = "this is binary data, not text, .xlsx or .npy"
PIECE = 1 << 18  # bytes
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252"]
ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
_ASCII = bytes(range(128))
# In UTF-16, each unusual space has one of these bytes, and chardet takes many for binary data.
_SPACES_AS_LETTERS = bytes.maketrans(b"\x20\x30\xa0", b"\xc0\xc0\xc0")
# What word processors and web pages make of ASCII marks.
_TYPOGRAPHY = (
    dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad", "")
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00b7\u2022\u22c5", ".")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)


class _Rewound:
    """A stream with its first bytes put back. Unlike `peek`, this works on a slow pipe."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def read(self, size: int) -> bytes:
        data = self.head.read(size)
        return data + self.rest.read(size - len(data))


@contextmanager
def unpacked(stream: io.BufferedIOBase) -> Iterator[tuple[bytes, io.BufferedIOBase]]:
    """The first bytes of the content, and the rest of it, gunzipped if need be."""
    try:
        head = _head_of(stream)
        if head.startswith(b"\x1f\x8b"):
            stream = gzip.GzipFile(fileobj=_Rewound(head, stream))  # type: ignore[call-overload]
            head = _head_of(stream)
        yield head, stream
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise Unreadable(0, f"the file is damaged or cut short ({error})") from None


def _head_of(stream: io.BufferedIOBase) -> bytes:
    """What is at hand. It waits only for the bytes of the smallest puzzle."""
    head = stream.read1(min(PIECE, 1 << 14))
    return head + stream.read(max(0, 16 - len(head)))


def encoding_of(sample: bytes) -> str:
    chardet = loaded("chardet", "reading a file")
    found = chardet.detect(sample, include_encodings=ENCODINGS)["encoding"]
    return str(found or "cp1252")  # binary data keeps its zeros, so `Lines` can say where it is


def decoded(head: bytes, stream: io.BufferedIOBase) -> Iterator[str]:
    """The text in pieces, each as soon as it arrives, with \\n for every line ending."""
    endings = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(endings.decode, _texts(head, stream))
    yield endings.decode("", final=True)


def _texts(head: bytes, stream: io.BufferedIOBase) -> Iterator[str]:
    """The encoding is chosen at the first byte that depends on it, however late that comes."""
    pieces = chain([head], iter(partial(stream.read1, PIECE), b""))
    if head.count(0) > 1:  # as in UTF-16, where even a digit depends on it
        encoding = encoding_of(head.translate(_SPACES_AS_LETTERS))
        yield from codecs.iterdecode(pieces, encoding, "replace")
    for piece in pieces:
        rest = b"" if piece.isascii() else piece.lstrip(_ASCII)
        yield piece.removesuffix(rest).decode()
        if not rest[-1:].isascii():  # the piece may end in the middle of a character
            rest += stream.readline(3)
        if rest:
            yield from codecs.iterdecode(chain([rest], pieces), encoding_of(rest), "replace")


def undo_typography(text: str) -> str:
    """ASCII for non-breaking spaces, long dashes, an ellipsis and their like."""
    if text.isascii():
        return text
    if len(text) > PIECE:  # each step makes a copy, of up to four bytes a character
        return "".join(undo_typography(text[at : at + PIECE]) for at in range(0, len(text), PIECE))
    for mark, meaning in _TYPOGRAPHY.items():
        text = text.replace(mark, meaning)
    return unicodedata.normalize("NFKC", text)


class Lines:
    """Numbered lines. A reader may take further lines in the middle of another's loop."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.pieces, self.is_loaded = iter(pieces), False
        self.text, self.start, self.number = "", 0, 0  # `text[start:]` is at hand and unread

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while (end := self.text.find("\n", self.start) + 1 or self._end_of_line()) > self.start:
            self.number += 1
            yield self.number, self._line_until(end)

    def _line_until(self, end: int) -> str:
        if end - self.start > MAX_WHOLE:
            raise Unreadable(self.number, TOO_LONG)
        line, self.start = self.text[self.start : end], end
        if len(line) > MAX_LINE:  # a whole file on one line is not to be held twice
            self.text, self.start = self.text[end:], 0
        if "\0" in line:
            raise Unreadable(self.number, BINARY)
        return line

    def take(self, lines: re.Pattern[str]) -> str:
        """In one step, as many of the whole lines at hand as the pattern matches."""
        taken = match[0] if (match := lines.match(self.text, self.start)) else ""
        self.start += len(taken)
        self.number += taken.count("\n")
        return taken

    def load_whole(self, number: int) -> None:
        """Take in the rest now, so that an oversized file is refused before it is parsed."""
        if not self.is_loaded:
            self.is_loaded = True
            if self._read_on(until=None) > MAX_WHOLE:
                raise Unreadable(number, TOO_LARGE)

    def skip_line_of(self, position: int) -> None:
        """For a reader that has gone through `text` by itself, as far as this."""
        end = self.text.find("\n", position) + 1 or len(self.text)
        if (null := self.text.find("\0", self.start, end)) >= 0:
            raise Unreadable(self.number + self.text.count("\n", self.start, null) + 1, BINARY)
        self.start, self.number = end, self.number + self.text.count("\n", self.start, end)

    def _end_of_line(self) -> int:
        length = self._read_on(until="\n")
        return self.text.find("\n") + 1 or length

    def _read_on(self, until: str | None) -> int:
        """Add pieces to what is at hand, stopping past the limit. Return its length."""
        parts = [self.text[self.start :]]
        length = len(parts[0])
        for piece in self.pieces:
            parts.append(piece)
            length += len(piece)
            if length > MAX_WHOLE and until and until not in piece:  # before the parts are joined
                raise Unreadable(self.number + 1, TOO_LONG)
            if length > MAX_WHOLE or (until and until in piece):
                break
        self.text, self.start = "".join(parts), 0
        return length
