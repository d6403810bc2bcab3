"""The model that a visitor states in the editor. Their Python hands it to ours as plain data."""

import json
from typing import Any, Self

from solvers.errors import UsageError
from solvers.lab.playground import mine
from solvers.lab.replay.labels import full_labels
from solvers.model.constraints import AtLeast, AtMost, Constraint
from solvers.model.foreign import refuse_foreign
from solvers.model.model import Model
from solvers.model.plain import StoredModel

SOURCE = f"{mine.FILE}:model"  # what the page has as its puzzle's text, until the code is run
NAME = "your model"


class Worded(int):
    """The number of a variable or a value, which prints as its author's word for it."""

    word: str

    def __new__(cls, number: int, word: object) -> Self:
        self = super().__new__(cls, number)
        self.word = str(word)
        return self

    def __str__(self) -> str:
        return self.word


def stated(code: str) -> str:
    """Run the code. This is for the visitor's Python alone."""
    model = vars(mine.module_of(code)).get("model")
    refuse_foreign(model, "`model`")
    if not isinstance(model, Model):
        example = 'model = Model({"x": [1, 2], "y": [1, 2]}, [AllDifferent(["x", "y"])])'
        imports = "Model is in solvers, and the constraints are in solvers.rules"
        raise UsageError(f"the code needs a Model named model, as in {example}. {imports}")
    data, labels = model.to_json(), full_labels(model)
    named = [
        each | {"name": labels.get(each["name"], each["name"])} for each in data["constraints"]
    ]
    return json.dumps({"model": model.name or NAME, **data, "constraints": named})


def is_stated(text: str) -> bool:
    return text.startswith('{"model": ')


def model_in(text: str) -> Model:
    """The inverse of `stated`. It runs no code."""
    data = json.loads(text)
    numbered = StoredModel(data).numbered()
    domains = {
        Worded(x, name): [Worded(n, numbered.value_name(x, n)) for n in numbered.domains[x]]
        for x, name in enumerate(numbered.names)
    }
    goal = numbered.objective
    aim: Any = {goal.sense: dict(zip(goal.cells, goal.weights, strict=True))} if goal else {}
    return Model(domains, map(_readable, numbered.constraints), data["model"], **aim)


def _readable(each: Constraint) -> Constraint:
    """An `AtLeast` travels as an `AtMost` with its signs turned, which would puzzle its author."""
    if isinstance(each, AtMost) and all(weight < 0 for weight in each.weights):
        return AtLeast(each.cells, -each.total, [-w for w in each.weights], name=each.name)
    return each
