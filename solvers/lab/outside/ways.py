"""A way to call an outside solver: where to start, how the puzzle goes in, where the answer is."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal

from solvers.errors import UsageError
from solvers.lab.outside.forms import TAKES, TAKES_AS_TEXT, Blank, Form
from solvers.sudoku.shapes import in_words

if TYPE_CHECKING:
    from solvers.lab.harness.store.manifest import Manifest

Kind = Literal["class", "function", "program", "minizinc", "asp"]
MODELS: dict[str, Kind] = {".mzn": "minizinc", ".lp": "asp"}
SUFFIXES = (".py", ".ipynb", *MODELS)  # of the files that may hold a solver
Via = Literal["argument", "path", "board", "stdin", "file"]

PRINTED, FILE = "printed", "file "  # places of an answer; the others are like `returned[0].board`
THE_MODEL = "model"  # the layout of a function that takes a `Model`
TOP_LEVEL = "None"  # the call of a script: once its top level has run, nothing is left to call

_VIAS: dict[Via, str] = {
    "argument": "as the argument",
    "path": "in a file whose path is the argument",
    "board": "in the module's `{}`",
    "stdin": "on standard input",
    "file": "in the file {}",
}


@dataclass(frozen=True, kw_only=True)
class Way:
    kind: Kind
    file: str = ""  # within the submission
    entry: str = ""  # as `--add FILE:ENTRY` would name it
    make: str = ""  # the source of an object to build first, such as `Sudoku(puzzle)`
    call: str = ""  # the source of the call, with {} for that object
    via: Via = "argument"
    name: str = ""  # of the board or file that `via` means
    layout: str = ""
    blank: Blank = 0
    out: str = ""  # empty if it never gave an answer: then every place is looked at
    tail: bool = True  # whether to run the top-level code below the entry point
    apart: bool = True  # whether a program runs in its scratch folder, or in the user's
    rivals: tuple[str, ...] = ()  # other files of the submission that seem to hold a solver
    others: tuple[str, ...] = ()  # the other solvers in its own file
    failing: tuple[str, ...] = ()  # those of them that failed on a test puzzle

    @property
    def form(self) -> Form:
        return Form(self.layout, self.blank)

    @property
    def is_model(self) -> bool:
        return self.kind in MODELS.values()

    @property
    def start(self) -> str:
        if self.kind == "program":
            return f"{self.file} as a program" if self.file else "the program"
        if self.is_model:
            return f"{self.file}, a model in {'ASP' if self.kind == 'asp' else 'MiniZinc'}"
        if self.call == TOP_LEVEL:
            return f"the top level of {self.file}"
        call = self.call.replace("{}", self.make) or self.entry or "the function"
        return f"{call} in {self.file}" if self.file else call

    @property
    def intake(self) -> str:
        how = _VIAS.get(self.via, "").format(self.name)
        return f"the puzzle {how} ({self.layout}, {self.blank!r} for a blank)"

    @property
    def goes_without_saying(self) -> bool:
        """Whether it is what the manual shows."""
        usual = (self.form, self.via) in ((TAKES["rows"], "argument"), (TAKES["dots"], "stdin"))
        is_evident = self.kind == "program" or "solv" in self.entry.lower() or not self.entry
        direct = ("", PRINTED) if self.kind == "program" else ("", "returned", "argument")
        usual |= self.layout == THE_MODEL
        return (
            self.kind == "class" or self.is_model or (usual and is_evident and self.out in direct)
        )

    def __str__(self) -> str:
        if self.kind == "class":
            return f"{self.start}, a Solver"
        if self.is_model:
            return self.start
        if self.layout == THE_MODEL:
            return self.start.replace("(puzzle)", "(model)", 1)
        place = "what it prints" if self.out == PRINTED else self.out.replace(FILE, "the file ", 1)
        given = "that board" if self.via == "board" else "the argument"
        place = {"returned": "what it returns", "argument": given}.get(place, place)
        return f"{self.start}; {self.intake}" + (f"; the answer in {place}" if place else "")

    @property
    def note(self) -> str:
        notes = []
        if self.rivals:
            judged = f"{self.file} was judged, and {in_words(self.rivals)} not"
            notes.append(f"several of its files hold a solver: {judged}")
        if self.others:
            judged = f"{self.entry} was judged, and {in_words(self.others)} not"
            notes.append(f"{self.file} holds several solvers: {judged}")
        if self.failing:
            notes.append(f"{in_words(self.failing)} failed on a test puzzle")
        return "; ".join(notes)

    def covers(self, other: "Way") -> bool:
        """Whether `other` calls the solver alike, as far as this one says how."""
        mine, theirs = (
            (PurePosixPath(way.file).name, way.entry, way.make, way.call) for way in (self, other)
        )
        starts_alike = all(part in ("", same) for part, same in zip(mine, theirs, strict=True))
        takes_alike = (self.via, self.name, self.form) == (other.via, other.name, other.form)
        return starts_alike and (takes_alike or self.kind == "class")


def way_from(record: Mapping[str, Any]) -> Way:
    """A way as a result folder stores it."""
    from solvers.lab.harness.validation import MALFORMED, checked  # a worker has no need of these

    try:
        return _of_format_1(record["format_1"]) if "format_1" in record else checked(record, Way)
    except MALFORMED as error:
        raise UsageError(
            f"manifest.json is damaged: one of its ways is not usable ({error})"
        ) from None


def way_of(manifest: "Manifest", solver: str) -> Way | None:
    """None unless it is an added solver, and was connected."""
    return way_from(manifest.ways[solver]) if solver in manifest.ways else None


def of_kind(manifest: "Manifest", *kinds: str) -> list[str]:
    """The added solvers that are of these kinds of `Way`."""
    return [
        name
        for name, settings in manifest.solvers.items()
        if (way.kind if (way := way_of(manifest, name)) else settings.get("kind")) in kinds
    ]


def _of_format_1(settings: dict[str, Any]) -> Way:
    """There was no trial then: a solver's settings held the entry point and form assumed."""
    added, takes = str(settings.get("add", "")), str(settings["takes"])
    if settings.get("kind") == "program":
        via: Via = "argument" if "{puzzle}" in added else "path" if "{input}" in added else "stdin"
        layout, blank = TAKES_AS_TEXT.get(takes, TAKES["dots"])
        return Way(kind="program", via=via, layout=layout, blank=blank, apart=False)
    (place, _, entry), (layout, blank) = added.rpartition(":"), TAKES[takes]
    file = PurePosixPath(place.replace("\\", "/")).name if place.endswith(".py") else ""
    kind: Kind = "class" if settings.get("kind") == "class" else "function"
    return Way(kind=kind, file=file, entry=entry, layout=layout, blank=blank)
