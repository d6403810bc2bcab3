"""All that follows from a solver's one line in the registry."""

import shutil

import pytest

import solvers
from solvers import compare, explain, registry
from solvers.csp.matching import strongly_connected_components
from solvers.registry import BUILT_IN
from tests.helpers import INSTALLED, ROOT, WORKED


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_a_solver_is_exported_and_listed(cli, name):
    class_name = registry.BUILT_IN[name].class_name
    assert (class_name in solvers.__all__, getattr(solvers, class_name).name) == (True, name)
    assert f" {name} " in cli("list").out


@pytest.fixture(scope="module")
def imports():
    graph = pytest.importorskip("grimp", exc_type=ImportError).build_graph(
        "solvers", cache_dir=None
    )
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def test_a_solver_imports_nothing_from_above(imports):
    for own in map(registry.module_of, registry.BUILT_IN):
        for module in (each for each in imports if f"{each}.".startswith(f"{own}.")):
            tops = {each.partition(".")[2].partition(".")[0] for each in imports[module]}
            assert not tops & {"", "registry", "lab", "app"}


def test_no_files_import_each_other_in_a_circle(imports):
    assert [group for group in strongly_connected_components(imports) if len(group) > 1] == []


@pytest.mark.parametrize("name", ["backtracking", "best_cell", "propagation", "exact_cover"])
def test_a_simple_solver_needs_one_documented_module(imports, name):
    assert imports[f"solvers.{name}"] == {"solvers.core"}
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [each for each in solvers.core.__all__ if f"`{each}" not in page] == []


def test_a_copy_of_best_cell_runs_as_an_added_solver(tmp_path):
    copy = shutil.copy(ROOT / "solvers/best_cell.py", tmp_path)
    ours, theirs = compare(WORKED, solvers="best-cell", add=copy, timeout=20).runs
    assert (theirs.verdict, theirs.nodes) == ("solved", ours.nodes)


def test_the_version_of_a_solvers_library_is_recorded_when_it_runs(monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "new", registry.BuiltIn("NewSolver", "", "pytest"))
    assert registry.versions(frozenset(["new"])).keys() - registry.versions(frozenset()) == {
        "pytest"
    }
    assert {"ortools", "python-constraint2", "python-sat"} <= registry.versions(frozenset()).keys()


@pytest.mark.parametrize("name", INSTALLED)
def test_it_knows_which_solvers_can_be_watched(name):
    assert ("cannot be watched" not in str(explain(WORKED, solvers=name))) == BUILT_IN[
        name
    ].is_watchable
