"""Unpack lz-string's Base64 flavour, a kind of LZW. No library for it limits its output."""

import re
from base64 import b64decode

from solvers.errors import PuzzleError

MAX_UNPACKED = 2 << 20
PIECE = 32  # bytes, which are taken in at one go
LONGEST_STEP = 40  # bits: a code and a character
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_CUT = "the link is cut short or damaged"


def decompressed(payload: str) -> str:
    """Each code names an earlier phrase, and defines a new one: the last, and one more letter."""
    payload = payload.rstrip("=")
    if stray := re.search("[^A-Za-z0-9+/]", payload):
        raise PuzzleError(f"{_CUT}: {stray[0]!r} is no part of a payload")
    filler = "/" * (8 + -len(payload) % 4)  # room for a last step. Its bits never spell the end
    data = b64decode(payload + filler).translate(_MIRRORED)  # numbers come with their low bit first
    phrases, known, parts, length, last = ["", "", ""], 3, list[str](), 0, ""
    bits, count, width, mask = 0, 0, 2, 0b11
    for start in range(0, len(data), PIECE):
        piece = data[start : start + PIECE]
        bits, count = bits | int.from_bytes(piece, "little") << count, count + 8 * len(piece)
        text = ""
        while count >= LONGEST_STEP:
            code, bits, count = bits & mask, bits >> width, count - width
            if 2 < code < known:
                phrase = phrases[code]
            elif code == known and last:  # the one about to be defined starts as the last did
                phrase = last + last[0]
            elif code < 2:  # a new character, of 8 or 16 bits
                bits, letter = divmod(bits, 1 << (8 << code))
                phrases.append(phrase := chr(letter))
                known, count = known + 1, count - (8 << code)
            elif code == 2:  # the end. A character beyond 16 bits has come as two
                units = "".join([*parts, text]).encode("utf-16", "surrogatepass")
                return units.decode("utf-16", "replace")
            else:
                raise PuzzleError(_CUT)
            if last:
                phrases.append(last + phrase[0])
                known += 1
            if known > mask:
                width, mask = width + 1, 2 * mask + 1
            text += phrase
            last = phrase
        parts.append(text)
        if (length := length + len(text)) > MAX_UNPACKED:
            raise PuzzleError(f"the link unpacks to more than {MAX_UNPACKED >> 20} MiB")
    raise PuzzleError(_CUT)
