"""Hand a `Model` to a worker in its author's terms, for a function that takes one."""

import pickle
import site
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from threading import Lock
from typing import Any

from solvers.errors import Unsupported
from solvers.model.constraints import AllDifferent, Constraint
from solvers.model.model import Model
from solvers.model.portable import restored

# For trials and warm-ups.
SMALL_MODEL = Model(dict.fromkeys("abc", (1, 2, 3)), map(AllDifferent, ["ab", "bc"]))

_PICKLING = Lock()  # cloudpickle has one list of modules for all threads


def packed(model: Model) -> bytes:
    """With the author's own classes by value, since a confined worker cannot import those."""
    import cloudpickle  # here, since a worker may not need it

    libraries = (*site.getsitepackages(), site.getusersitepackages())
    with _PICKLING, ExitStack() as by_value:
        for name, module in list(sys.modules.items()):
            facts, package = getattr(module, "__dict__", {}), name.partition(".")[0]
            file = facts.get("__name__") == name and facts.get("__file__")
            is_at_hand = package == "solvers" or package in sys.stdlib_module_names
            if file and not (is_at_hand or file.startswith(libraries)):
                cloudpickle.register_pickle_by_value(module)
                by_value.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(model.portable))
        except Exception as error:
            cause = f"cannot be sent a model whose names or values do not pickle: {error}"
            raise Unsupported(cause) from None


class HandedModel(Model):
    """What the function gets. It notes whether it was taken for a model at all."""

    numbers: dict[Any, dict[Any, int]]

    def __init__(self, data: bytes | None = None) -> None:
        """From what `packed` gave; or else the small model. `numbers` are the judge's."""
        self.numbers, constraints, keywords = pickle.loads(data) if data else SMALL_MODEL.portable
        super().__init__(self.numbers, restored(constraints), **keywords)
        self.was_read = False

    @property
    def domains(self) -> Mapping[Any, tuple[Any, ...]]:
        self.was_read = True
        return super().domains

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        self.was_read = True
        return super().constraints
