"""What a setter's file holds that may be a rule, and that no program can read."""

from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from solvers.errors import InDoubt


class Words(NamedTuple):
    text: str
    drawings: str = ""  # such as "a drawn line and coloured cells"
    solution: tuple[int, ...] | None = None  # the one that the file carries

    def __str__(self) -> str:
        sentences = []
        if self.text:
            quoted = shorten(self.text, 1000, placeholder="...")
            sentences.append(f'Its own rules say: "{quoted}"')
        if self.drawings:
            sentences.append(f"It has {self.drawings}, which may stand for a rule.")
        return " ".join(sentences)

    def check(self, solutions: Sequence[Sequence[int]]) -> None:
        """Given up to two solutions, raise InDoubt unless the rules that were read are enough."""
        if len(solutions) != 1:
            sign = "it has several solutions" if solutions else "it has no solution"
        elif self.solution not in (None, tuple(solutions[0])):
            sign = "its solution is not the one that the file carries"
        else:
            return
        advice = "To go by those alone, give --ignore-words (ignore_words=True in Python)."
        raise InDoubt(f"By the rules that were read, {sign}. {advice}", str(self))
