"""Bytes to lines of text, whatever the compression, encoding and line endings."""

import codecs
import gzip
import io
import unicodedata
from collections.abc import Iterator
from typing import Any, TextIO

from solvers.formats.items import MAX_WHOLE, TOO_LARGE, Unreadable

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What word processors and web pages make of plain marks.
_PLAIN = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad")
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00b7\u2022\u22c5", ".")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("sudoku-solvers-latin", _as_windows_1252)


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back. Unlike `peek`, this works on a slow pipe."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self.head, self.rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[: len(buffer)] or self.rest.read1(len(buffer))
        self.head = self.head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def unpacked(stream: io.BufferedIOBase) -> tuple[bytes, io.BufferedReader]:
    """The first bytes of the content, and all of it, gunzipped if need be."""
    head = stream.read(8)
    if head.startswith(b"\x1f\x8b"):
        stream = gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(head, stream)))
        head = stream.read(8)
    return head, io.BufferedReader(_Rewound(head, stream), 1 << 16)


def decoded(head: bytes, stream: io.BufferedReader) -> TextIO:
    encoding = next((name for bom, name in _BYTE_ORDER_MARKS.items() if head.startswith(bom)), None)
    if not encoding and b"\0" in head:
        encoding = "utf-16-le" if head[0] else "utf-16-be"
    errors = "replace" if encoding else "sudoku-solvers-latin"
    return io.TextIOWrapper(stream, encoding or "utf-8", errors)


def plain(text: str) -> str:
    """Undo typography: non-breaking spaces, long dashes, an ellipsis for three dots."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_PLAIN))


class Lines:
    """Numbered lines. A reader may take further lines in the middle of another's loop."""

    def __init__(self, text: TextIO) -> None:
        self.text, self.whole = text, False
        self.numbered = self._read()

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return self.numbered

    def _read(self) -> Iterator[tuple[int, str]]:
        number = 0
        while line := self.text.readline(MAX_WHOLE + 1):
            number += 1
            if len(line) > MAX_WHOLE:
                raise Unreadable(number, f"the line is longer than {MAX_WHOLE >> 20} MiB")
            if "\0" in line:
                raise Unreadable(number, "this is binary data, not text or an .xlsx sheet")
            yield number, line

    def load_whole(self, number: int) -> None:
        """Take in the rest now, so that an oversized file is refused before it is parsed."""
        if not self.whole:
            rest = self.text.read(MAX_WHOLE + 1)
            if len(rest) > MAX_WHOLE:
                raise Unreadable(number, TOO_LARGE)
            self.text, self.whole = io.StringIO(rest), True
