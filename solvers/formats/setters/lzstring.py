"""Unpack lz-string's Base64 flavour, a kind of LZW. No library for it limits its output."""

from string import ascii_lowercase, ascii_uppercase, digits

from solvers.errors import PuzzleError

MAX_UNPACKED = 2 << 20
_BITS = {
    char: f"{n:06b}" for n, char in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")
}
_CUT = "the link is cut short or damaged"


def unpacked(payload: str) -> str:
    try:
        bits = "".join(map(_BITS.__getitem__, payload.rstrip("=")))
    except KeyError as error:
        raise PuzzleError(f"{_CUT}: {error} is no part of a payload") from None
    phrases, parts, at, length = ["", "", ""], list[str](), len(bits), 0
    bits = bits[::-1]  # each number has its low bit first, so they are read from the far end

    def number(width: int) -> int:
        nonlocal at
        if (at := at - width) < 0:
            raise PuzzleError(_CUT)
        return int(bits[at : at + width], 2)

    # Codes 0 and 1 announce a new character of 8 or 16 bits, and 2 the end.
    while (code := number(len(phrases).bit_length())) != 2:
        if code < 2:
            phrases.append(chr(number(8 << code)))
            code = len(phrases) - 1
        if code > len(phrases) or (code == len(phrases) and not parts):
            raise PuzzleError(_CUT)
        # The phrase about to be defined may be used at once: it starts as the last one did.
        phrase = phrases[code] if code < len(phrases) else parts[-1] + parts[-1][0]
        if parts:
            phrases.append(parts[-1] + phrase[0])
        parts.append(phrase)
        if (length := length + len(phrase)) > MAX_UNPACKED:
            raise PuzzleError(f"the link unpacks to more than {MAX_UNPACKED >> 20} MiB")
    # It counts in UTF-16 code units, so a character beyond those comes as two.
    return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
