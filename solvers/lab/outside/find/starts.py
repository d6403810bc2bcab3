"""From its source alone, the places at which an outside solver might start, the likeliest first."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from solvers.lab.outside import source
from solvers.lab.outside.forms import (
    RARE_BLANKS,
    TAKES,
    TAKES_AS_TEXT,
    Form,
    text_forms,
    value_forms,
)
from solvers.lab.outside.ways import MODELS, THE_MODEL, TOP_LEVEL, Via, Way
from solvers.sudoku.formats import as_grid

_USUAL_NAME = re.compile(r"(?i)(sudoku_?)?solver?(_?sudoku)?")
_SOLVING = re.compile(
    r"(?i)^(?!print|show|display|draw|is_?solv|check|count|verify|write|save)"
    r"(.*(solv|solu|back_?track|search|dfs)|(run|sudoku|fill|bts?|ac_?3)$)"
)
_TECHNIQUE = re.compile(r"(?i)solv|back_?track|search|dfs")
_SIZE = re.compile(r"(?i)n|.*size|dim\w*|length|width")
_POSITION = re.compile(
    r"(?i)[ijknrcxy]|(\w+_)?(row|col|column|pos|position|idx|index|loc|cell|depth|start)(_\w+)?"
)
_PATH = re.compile(r"(?i).*(file|path).*|f?name|f")
_BOARD = re.compile(r"(?i)board|grid|puzzle|sudoku|matrix")
_DATA_FILE = re.compile(r"(?i)(\w[\w -]*/)*\w[\w -]*\.(txt|csv|in|dat|sdk)")
MOST_NAMES = 3  # of boards, or of data files, that are tried


class Merit(NamedTuple):
    """What a start's own name and place say against it, the weightiest first."""

    is_no_solver_class: bool = True
    lacks_the_usual_name: bool = True
    is_a_helper: bool = False  # some other function calls it
    lacks_a_solving_word: bool = False


class Rank(NamedTuple):
    """The lowest is the likeliest. After merit, the rest only breaks ties."""

    merit: Merit = Merit()
    is_second_hand: bool = False
    is_in_a_side_file: bool = False


_BROKEN = Rank(is_second_hand=True, is_in_a_side_file=True)
_PROGRAM = Merit(is_a_helper=True, lacks_a_solving_word=True)


@dataclass(frozen=True)
class Start:
    way: Way  # all but its form
    forms: Sequence[Form]
    name: str = ""
    reaches: frozenset[str] = frozenset()  # the names of all that it uses
    rank: Rank = Rank()  # noqa: RUF009
    is_usual: bool = False  # its name says that it is the solver
    is_the_solver: bool = True  # and no helper, so that a fault in it may be graded
    is_part: bool = False  # it evidently does only part of the job, such as one cell
    is_whole: bool = False  # by its name or its recursion, it evidently tries to do all of it

    @property
    def is_named_as_a_solver(self) -> bool:
        return bool(_SOLVING.search(self.name) and _TECHNIQUE.search(self.name))

    def is_same(self, other: "Start") -> bool:
        """Whether both are one function, however it is given the puzzle."""
        return (self.way.file, self.way.entry) == (other.way.file, other.way.entry)

    def is_beside(self, other: "Start") -> bool:
        """Whether both are functions, or both are `Solver`s, of one file."""
        is_alike = (self.way.file, self.way.kind) == (other.way.file, other.way.kind)
        return is_alike and bool(self.way.entry and other.way.entry)

    def ways(self) -> Iterator[Way]:
        return (replace(self.way, layout=layout, blank=blank) for layout, blank in self.forms)

    @property
    def way_for_models(self) -> Way | None:
        """If it is a `Solver`, or takes one argument and needs no more."""
        way = self.way
        if way.kind == "class":
            return next(self.ways())
        takes_one = way.via == "argument" and way.call.endswith("(puzzle)")
        is_plain = way.make.endswith("()") or not way.make
        return replace(way, layout=THE_MODEL) if takes_one and is_plain else None


def forms_for(way: Way, takes: str | None, rare: list[str]) -> list[Form]:
    if way.kind == "class":
        return [TAKES["rows"]]
    if way.kind == "program" or way.via == "path":
        return [TAKES_AS_TEXT[takes]] if takes else text_forms(rare)
    return [TAKES[takes]] if takes else value_forms(rare)


def starts_in(folder: Path, files: Sequence[Path], wanted: str, takes: str | None) -> list[Start]:
    trees = {file: source.tree_of(folder / file) for file in files if file.suffix not in MODELS}
    finder = _Finder({file: tree for file, tree in trees.items() if tree}, wanted, takes)
    starts = [start for file, tree in finder.trees.items() for start in finder.within(file, tree)]
    has_solver = any(start.is_whole for start in starts)
    for file, tree in trees.items():
        if not tree or (not has_solver and source.has_broken_definition(folder / file)):
            way = _plain_call(file, wanted or "solve")  # loading it will tell what is wrong
            starts.append(Start(way, [TAKES[takes or "rows"]], rank=_BROKEN, is_usual=True))
    for file in (file for file in files if file.suffix in MODELS and not wanted):
        way = Way(kind=MODELS[file.suffix], file=file.as_posix())
        starts.append(
            Start(
                way, [TAKES["rows"]], rank=Rank(is_in_a_side_file="sudoku" not in file.stem.lower())
            )
        )
    starts.sort(key=lambda start: start.rank)
    # Only the likeliest name counts as the solver, unless it is too vague to be sure of.
    named = [start for start in starts if start.way.kind == "function"]
    likeliest = [start for start in named if start.rank.merit == named[0].rank.merit]
    names = {start.name for start in likeliest}
    # What a solver that we cannot call relies on need not work when it is called alone.
    uncallable = {name for name in finder.functions if _USUAL_NAME.fullmatch(name)}
    parts = (
        finder.calls.reached(uncallable - {start.name for start in starts}) if not wanted else ()
    )
    is_sure = len(names) == 1 or all(map(_SOLVING.search, names))
    return [
        replace(
            start,
            is_the_solver=start not in named
            or (is_sure and start in likeliest and start.name not in parts and not start.is_part),
        )
        for start in starts
    ]


def rival_files(folder: Path, starts: Sequence[Start], chosen: str) -> tuple[str, ...]:
    """The other files that seem to hold a solver of their own: neither imports the other."""

    def uses(one: str, other: str) -> bool:
        return folder / other in source.with_helpers(folder / one)

    files = {s.way.file for s in starts if s.way.file and s.is_whole and _SOLVING.search(s.name)}
    return tuple(sorted(f for f in files - {chosen} if not (uses(f, chosen) or uses(chosen, f))))


def _plain_call(file: Path, entry: str) -> Way:
    return Way(kind="function", file=file.as_posix(), entry=entry, call=f"{entry}(puzzle)")


class _Finder:
    def __init__(self, trees: dict[Path, ast.Module], wanted: str, takes: str | None) -> None:
        self.trees, self.wanted, self.takes = trees, wanted, takes
        self.calls = source.Calls(trees.values())
        self.mentions = source.Calls(trees.values(), source.mentioned)
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        self.words = {getattr(node, "attr", getattr(node, "id", "")) for node in nodes}
        self.functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self.classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}
        self.imported = {
            part for t in trees.values() for i in source.imports(t) for part in i.split(".")
        }
        self.helpers = {
            name
            for node in nodes
            if isinstance(node, ast.FunctionDef) and not re.match("main$|test", node.name)
            for name in source.called(node) - {node.name}
        }
        tests = [node for node in nodes if isinstance(node, ast.Compare | ast.Assign)]
        marks = {mark for test in tests for mark in source.strings_in(test)}
        self.rare = [mark for mark in RARE_BLANKS if mark in marks]

    def within(self, file: Path, tree: ast.Module) -> Iterator[Start]:
        defined = {name: node for node in tree.body for name in source.bound_names(node)}
        found = [start for each in defined.items() for start in self._from(file, tree, *each)]
        if not self.wanted:
            # One of ours that is there for comparison must not stand in for the author's own.
            own = [start for start in found if not self._is_ours(defined.get(start.way.entry))]
            found = own if any(start.way.kind == "class" for start in own) else found
            return iter([*found, *self._programs(file, tree), *self._scripts(file, tree)])
        found = [s for s in found if self.wanted in (s.way.entry, s.way.entry.partition(".")[0])]
        if not found and {self.wanted.partition(".")[0], "*"} & defined.keys():
            found = list(self._unseen(file, self.wanted))
        return iter(found)

    def _from(self, file: Path, tree: ast.Module, name: str, node: ast.stmt) -> Iterator[Start]:
        if isinstance(node, ast.ClassDef):
            yield from self._from_class(file, node)
        elif isinstance(node, ast.FunctionDef):
            yield from self._from_function(file, tree, node)
        elif name in ("solve", "solve_sudoku") and not self.wanted:
            yield from self._unseen(file, name)
        elif isinstance(node, ast.Assign) and self._makes_a_solver(node.value):
            yield self._start(Way(kind="class", file=file.as_posix(), entry=name))

    def _makes_a_solver(self, value: ast.expr) -> bool:
        """As `CspSolver(order=...)` and `get_solver("csp")` do."""
        maker = ast.unparse(value.func) if isinstance(value, ast.Call) else ""
        return "solvers" in self.imported and maker.lower().endswith("solver")

    def _is_ours(self, node: ast.stmt | None) -> bool:
        """As `CspSolver(inference="forward")` is, which holds no code of the author's."""
        if not (isinstance(node, ast.Assign) and self._makes_a_solver(node.value)):
            return False
        names = {each.id for each in ast.walk(node.value) if isinstance(each, ast.Name)}
        has_lambda = any(isinstance(each, ast.Lambda) for each in ast.walk(node.value))
        return len(names) == 1 and not (has_lambda or names & {*self.classes, *self.functions})

    def _unseen(self, file: Path, entry: str) -> Iterator[Start]:
        """Something imported or assigned: only loading it can tell what it is."""
        way, (head, dot, method) = _plain_call(file, entry), entry.partition(".")
        if self.wanted:
            yield self._start(replace(way, kind="class", call=""))
        if dot:
            yield self._start(replace(way, make=f"{head}()", call=f"{{}}.{method}(puzzle)"))
        yield self._start(way, is_borrowed=True)

    def _from_function(
        self, file: Path, tree: ast.Module, node: ast.FunctionDef
    ) -> Iterator[Start]:
        name, way = node.name, _plain_call(file, node.name)
        is_solving = bool(self.wanted or _SOLVING.search(name))
        is_recursive = name in self.calls.reached(self.calls.direct[name])
        if not (is_solving or is_recursive or name not in self.helpers) or name.startswith("test_"):
            return
        for arguments, parameter in _with_puzzle(node):
            for via in _vias(parameter):
                yield self._start(replace(way, call=f"{name}({arguments})", via=via))
            if is_solving:
                for make, via in self._holders(tree):
                    around = f"{name}({arguments.replace('puzzle', '{}')})"
                    yield self._start(replace(way, make=make, call=around, via=via))
        for arguments in _without_puzzle(node):
            for board in self._boards(tree, name):
                yield self._start(
                    replace(way, call=f"{name}({arguments})", via="board", name=board)
                )

    def _from_class(self, file: Path, node: ast.ClassDef) -> Iterator[Start]:
        family = self._family(node)
        bases = [ast.unparse(base) for each in family for base in each.bases]
        if any(base.endswith("Solver") for base in bases) or (bases and self.wanted == node.name):
            yield self._start(Way(kind="class", file=file.as_posix(), entry=node.name))
        methods = {name: m for each in family[::-1] for name, m in source.methods(each).items()}
        init = methods.pop("__init__", None)
        empty = [f"{node.name}({each})" for each in (_without_puzzle(init, 1) if init else [""])]
        holding = list(self._holding(node))
        for name, method in methods.items():
            way = _plain_call(file, f"{node.name}.{name}")
            if not (_SOLVING.search(name) or way.entry == self.wanted):
                continue
            skipped = int("staticmethod" not in map(ast.unparse, method.decorator_list))
            calls = [
                (arguments, holder)
                for arguments, parameter in _with_puzzle(method, skipped)
                for holder in (*product(empty, _vias(parameter)), *holding)
            ]
            for arguments, (make, via) in (
                *calls,
                *product(_without_puzzle(method, skipped), holding),
            ):
                yield self._start(
                    replace(way, make=make, call=f"{{}}.{name}({arguments})", via=via)
                )

    def _family(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """A class, and those of the submission that it inherits from."""
        family = [node]
        for each in family:
            bases = (self.classes.get(ast.unparse(base)) for base in each.bases)
            family += [base for base in bases if base and base not in family]
        return family

    def _holding(self, node: ast.ClassDef) -> Iterator[tuple[str, Via]]:
        """The ways to build an object of this class around the puzzle."""
        inits = [m for each in self._family(node) if (m := source.methods(each).get("__init__"))]
        unseen = [("puzzle", "")] if node.decorator_list else []  # as a dataclass's is
        for arguments, parameter in _with_puzzle(inits[0], 1) if inits else unseen:
            yield from ((f"{node.name}({arguments})", via) for via in _vias(parameter))

    def _holders(self, tree: ast.Module) -> Iterator[tuple[str, Via]]:
        names = {name for node in tree.body for name in source.bound_names(node)}
        for name, node in self.classes.items():
            if {name, "*"} & names:
                yield from self._holding(node)

    def _boards(self, tree: ast.Module, function: str) -> list[str]:
        reached = self.calls.reached([function])
        used = ast.Module([n for n in tree.body if getattr(n, "name", "") in reached], [])
        indexed = {ast.unparse(n.value) for n in ast.walk(used) if isinstance(n, ast.Subscript)}
        names = {n for n in source.globals_read(used) - reached if n in indexed or _BOARD.search(n)}
        names.update(name for name, _ in source.puzzles_in(used))
        return sorted(names, key=lambda name: (not _BOARD.search(name), name))[:MOST_NAMES]

    def _programs(self, file: Path, tree: ast.Module) -> Iterator[Start]:
        """The file as a program, in each way that its source could be reading."""
        reached = self.calls.reached(source.called(source.top_level(tree)))
        texts = [text for each in (tree, *self.trees.values()) for text in source.strings_in(each)]
        data = sorted(
            dict.fromkeys(filter(_DATA_FILE.fullmatch, texts)),
            key=lambda name: bool(re.search("(?i)out|sol|result", name)),
        )
        intakes: list[tuple[Via, str]] = []
        if self.words & {"argv", "parse_args"}:
            intakes += [("argument", ""), ("path", "")]
        if "input" in reached or self.words & {"stdin", "fileinput"}:
            intakes.append(("stdin", ""))
        intakes += [("file", name) for name in data[:MOST_NAMES]]
        if reached and file.suffix == ".py":
            for via, name in intakes:
                way = Way(kind="program", file=file.as_posix(), via=via, name=name)
                rank = Rank(_PROGRAM, is_in_a_side_file=file.stem in self.imported)
                yield Start(way, forms_for(way, self.takes, self.rare), "", reached, rank)

    def _scripts(self, file: Path, tree: ast.Module) -> Iterator[Start]:
        """The top level itself, with our puzzle in place of one that is written out there."""
        top = source.top_level(tree)
        reached = self.calls.reached(source.called(top))
        puzzles = dict(source.puzzles_in(top)) if reached else {}
        for name, literal in islice(puzzles.items(), MOST_NAMES):
            way = Way(kind="function", file=file.as_posix(), call=TOP_LEVEL, via="board", name=name)
            rank = Rank(_PROGRAM, is_second_hand=True, is_in_a_side_file=file.stem in self.imported)
            forms = forms_for(way, self.takes, self.rare)
            yield Start(way, _forms_like(literal, forms) or forms, "", reached, rank)

    def _start(self, way: Way, *, is_borrowed: bool = False) -> Start:
        name = way.entry.rpartition(".")[2]
        is_usual = bool(self.wanted or _USUAL_NAME.fullmatch(name))
        merit = Merit(
            is_no_solver_class=way.kind != "class",
            lacks_the_usual_name=not is_usual,
            is_a_helper=name in self.helpers and not is_usual,
            lacks_a_solving_word=not (is_usual or _SOLVING.search(name)),
        )
        rank = Rank(
            merit, is_borrowed or name in self.helpers, Path(way.file).stem in self.imported
        )
        forms, reaches = forms_for(way, self.takes, self.rare), self.mentions.reached([name]) - {""}
        searches = any(each in self.calls.reached(self.calls.direct[each]) for each in reaches)
        # One that takes a position must go on from there by itself.
        is_part = bool(re.search(r"\b0[,)]", way.call)) and not (is_usual or searches)
        is_whole = is_usual or searches or "solv" in name.lower() or way.kind == "class"
        return Start(way, forms, name, reaches, rank, is_usual, is_part=is_part, is_whole=is_whole)


def _forms_like(literal: ast.expr, forms: list[Form]) -> list[Form]:
    """The form in which a puzzle is written out, if it is one of these."""
    with suppress(ValueError):
        grid = as_grid(written := ast.literal_eval(literal))
        return [form for form in forms if form.layout != "numpy" and form.of(grid) == written]
    return []


def _vias(parameter: str) -> list[Via]:
    return ["path", "argument"] if _PATH.fullmatch(parameter) else ["argument"]


def _parameters(node: ast.FunctionDef, skipped: int) -> tuple[list[str], int]:
    """Their names, and how many of them are required."""
    names = [each.arg for each in (*node.args.posonlyargs, *node.args.args)][skipped:]
    required = max(len(names) - len(node.args.defaults), 0)
    return names or (["puzzle"] if node.args.vararg else []), required


def _numbers(name: str) -> list[str]:
    """What a parameter that is not the puzzle may want: the size, or the first cell."""
    return [
        number for number, names in (("size", _SIZE), ("0", _POSITION)) if names.fullmatch(name)
    ]


def _with_puzzle(node: ast.FunctionDef, skipped: int = 0) -> Iterator[tuple[str, str]]:
    """Each likely list of arguments, and the parameter that gets the puzzle."""
    names, required = _parameters(node, skipped)
    if names:
        place = next((n for n, name in enumerate(names[: required or 1]) if not _numbers(name)), 0)
        options = [["puzzle"] if n == place else _numbers(x) for n, x in enumerate(names)]
        yield from ((", ".join(each), names[place]) for each in product(*options[: required or 1]))


def _without_puzzle(node: ast.FunctionDef, skipped: int = 0) -> list[str]:
    names, required = _parameters(node, skipped)
    return [", ".join(each) for each in product(*map(_numbers, names[:required]))]
