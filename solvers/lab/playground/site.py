"""The playground's files: a page, the Python that it runs, and Pyodide."""

import io
import sys
import sysconfig
from collections import defaultdict
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from solvers import registry
from solvers.core.options import SolverWithOptions
from solvers.errors import UsageError, package_of
from solvers.lab.harness import PACKAGE
from solvers.lab.harness.store.views import open_views
from solvers.lab.playground import calls, own_model, pyodide
from solvers.lab.puzzles.sources import bundled_sets
from solvers.lab.views.pages import render, replay_html
from solvers.sudoku.formats import read_puzzles
from solvers.sudoku.grid import Grid, family_of
from solvers.sudoku.shapes import in_words

# By this, a site of any release is known as ours.
MARK = b"<title>Sudoku solvers playground</title>"
PLAIN_LIBRARY = "constraint"  # the one library that is written in plain Python
NEWSPAPER = "...3..8....79.8..5...2.41...9.81..47.4......6..........1...5.2.534.........7....."
FIRST_SOLVERS = ["backtracking", "best-cell"]


def site_files() -> dict[str, bytes]:
    runtime = {f"pyodide/{name}": data for name, data in pyodide.pyodide_files().items()}
    page = _page("pyodide/" if runtime else pyodide.CDN).encode()
    return {"index.html": page, "python.zip": _python(), "licences.txt": _licences(), **runtime}


def write_site(folder: Path) -> None:
    """It replaces only an earlier playground, and keeps the files of it that were edited."""
    files, page = site_files(), folder / "index.html"
    if not (page.is_file() and MARK in page.read_bytes()):
        for path in filter(Path.exists, map(folder.joinpath, files)):
            raise UsageError(f"{path} exists, and is not a playground's: choose another folder")
    with open_views(folder) as views:
        for name, data in files.items():
            views.replace(name, data)


def _page(runtime: str) -> str:
    names = list(filter(_runs_in_a_browser, registry.BUILT_IN))
    data = {
        "files": {name: runtime + name for name in pyodide.FILES} | {"python.zip": "python.zip"},
        "solvers": {name: _menus(name) for name in names},
        "defaults": {"text": NEWSPAPER, "solvers": ",".join(FIRST_SOLVERS)},
        # So that the board shows while Python is still loading.
        "opening": calls.read({"text": NEWSPAPER}, FIRST_SOLVERS),
        "ownModel": own_model.SOURCE,
        "families": families(),
        "players": {
            "grid": replay_html("THE REPLAY", is_grid=True),
            "model": replay_html("THE REPLAY", is_grid=False),
        },
    }
    return render(
        "playground.html",
        data=data,
        examples=_examples(),
        left_out=in_words([name for name in registry.BUILT_IN if name not in names]),
        cdn=runtime if runtime == pyodide.CDN else "",
    )


def _runs_in_a_browser(name: str) -> bool:
    entry = registry.BUILT_IN[name]
    is_pure_python = entry.library in ("", PLAIN_LIBRARY) and not entry.program
    return is_pure_python and not registry.install_hint(name)


def _menus(name: str) -> dict[str, Any]:
    kind = registry.class_of(name)
    options = kind.OPTIONS if issubclass(kind, SolverWithOptions) else {}
    return {
        "idea": registry.BUILT_IN[name].approach,
        "options": {key: each.words or [str(each.number)] for key, each in options.items()},
    }


def _examples() -> dict[str, str]:
    levels = ("easy", "medium", "hard", "extreme")
    ruled = {family_of(grid): grid for grid in _bundled("rules")}
    return {
        "A newspaper's puzzle": NEWSPAPER,
        **{f"Level: {level}": _bundled(level)[0].line() for level in levels},
        "A killer": ruled["killer"].json_line(),
        "A jigsaw": ruled["jigsaw"].json_line(),
        "An empty 4x4": "." * 16,
        "An empty 9x9": "." * 81,
        "Eight queens": "queens:8",
        "The map of Australia": "australia",
        "The map of the USA": "usa",
        "The zebra puzzle": "zebra",
        "A small knapsack": "knapsack:6",
        "A short Golomb ruler": "golomb:4:longest=10",
        "The model in your code": own_model.SOURCE,
    }


def families() -> dict[str, list[str]]:
    """The puzzles for "Is it better?". Those of a 9x9 grid are hard ones, which need search."""
    families = defaultdict(list)
    for grid in [*_bundled("hard"), *_bundled("sizes"), *_bundled("rules")]:
        families[str(grid.family(""))].append(grid.json_line())
    return families


def _bundled(name: str) -> list[Grid]:
    return [puzzle.grid for puzzle in read_puzzles(bundled_sets()[name])]


def _python() -> bytes:
    """This package's own source as it is installed, and that of python-constraint."""
    packages = [PACKAGE]
    if (library := find_spec(PLAIN_LIBRARY)) and library.origin:
        packages.append(Path(library.origin).parent)
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for package in packages:
            for path in sorted(package.rglob("*.py")):
                # With a fixed date, so that the same source gives the same bytes.
                entry = ZipInfo(path.relative_to(package.parent).as_posix())
                archive.writestr(entry, path.read_bytes(), ZIP_DEFLATED)
    return data.getvalue()


def _licences() -> bytes:
    """Our notice, and the licences that are installed here. Pyodide's package comes with none."""
    notice = Path(__file__).with_name("licences.txt").read_text(encoding="utf-8")
    texts = [notice.format(pyodide=pyodide.VERSION)]
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):  # the second is for Windows
        if (path := Path(folder, "LICENSE.txt")).is_file():
            texts.append("Python\n\n" + path.read_text(encoding="utf-8", errors="replace"))
            break
    for library in distributions(name=package_of(PLAIN_LIBRARY)):
        if text := library.read_text("licenses/LICENSE"):
            texts.append("python-constraint\n\n" + text)
    return f"\n{'=' * 79}\n".join(texts).encode()
