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
    bits = bits[::-1]  # each number has its low bit first, so they are read from the far end
    phrases, parts, at, length, last = ["", "", ""], list[str](), len(bits), 0, ""
    while True:
        end, known = at, len(phrases)
        at -= known.bit_length()
        code = int(bits[at:end], 2) if at >= 0 else 0
        if 2 < code < known:
            phrase = phrases[code]
        elif code == known and last:  # the one about to be defined starts as the last did
            phrase = last + last[0]
        elif code == 2:  # the end
            break
        elif code < 2 and at >= 8 << code:  # a new character, of 8 or 16 bits
            end, at = at, at - (8 << code)
            phrases.append(phrase := chr(int(bits[at:end], 2)))
        else:
            raise PuzzleError(_CUT)
        if last:
            phrases.append(last + phrase[0])
        parts.append(last := phrase)
        if (length := length + len(phrase)) > MAX_UNPACKED:
            raise PuzzleError(f"the link unpacks to more than {MAX_UNPACKED >> 20} MiB")
    # It counts in UTF-16 code units, so a character beyond those comes as two.
    return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
