"""Find where a search lost a solution: its last step before it left that solution's branch."""

from collections.abc import Sequence

from solvers.lab.replay.narration import Kind
from solvers.model.numbered import NumberedModel
from solvers.sudoku.shapes import in_words

MOST_CHOICES = 5  # that a sentence names


class Follower:
    """While all the choices so far agree with the solution, nothing may rule it out."""

    def __init__(self, model: NumberedModel, solution: Sequence[int]) -> None:
        self.model, self.solution = model, solution
        self.choices: list[tuple[int, int]] = []
        self.agreeing = 0  # how many of them, from the first on
        self.passed: int | None = None  # the next variable, if it was given other values
        self.is_confused = False  # by a search that does not tell of each undo
        self.loss = ""

    def hear(self, kind: Kind, x: int, value: int) -> None:
        if self.loss or self.is_confused:
            return
        is_on_its_branch = self.agreeing == len(self.choices)
        if kind is Kind.GUESS:
            self.is_confused = any(x == chosen for chosen, _ in self.choices)
            self.choices.append((x, value))
            if is_on_its_branch:
                agrees = value == self.solution[x]
                self.agreeing, self.passed = self.agreeing + agrees, None if agrees else x
        elif kind in (Kind.JUMP, Kind.AGAIN):
            del self.choices[x:]
            self.agreeing, self.passed = min(self.agreeing, x), None
        elif not is_on_its_branch:
            if kind is Kind.UNDO:
                self.choices.pop()
        elif kind is Kind.STRIKE and value == self.solution[x]:
            self._lose(f"it pruned {self._needed(x, 'from')}, which this solution needs")
        elif kind is Kind.DEDUCTION and value != self.solution[x]:
            wrote = self.model.value_name(x, value)
            self._lose(f"it deduced {wrote}, where this solution has {self._needed(x, 'in')}")
        elif kind in (Kind.DEAD_END, Kind.UNDO):
            self._leave()

    def end(self) -> None:
        """The search is over."""
        if not (self.loss or self.is_confused or self.choices) and self.passed is not None:
            self._leave()

    def _leave(self) -> None:
        if self.passed is None:
            self._lose("it gave up, though this solution lies on that branch")
        else:
            self._lose(
                f"it never tried {self._needed(self.passed, 'in')}, which this solution needs"
            )

    def _needed(self, x: int, word: str) -> str:
        return f"{self.model.value_name(x, self.solution[x])} {word} {self.model.names[x]}"

    def _lose(self, what: str) -> None:
        model, earlier = self.model, len(self.choices) - MOST_CHOICES
        named = [f"{model.names[x]}={model.value_name(x, value)}" for x, value in self.choices]
        if earlier > 1:
            named = [f"{earlier} earlier choices", *named[earlier:]]
        self.loss = f"With {in_words(named)}, {what}" if named else f"Before any choice, {what}"
