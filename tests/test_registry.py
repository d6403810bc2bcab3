"""All that follows from a solver's one line in the registry."""

import pytest

import solvers
from solvers import explain, registry
from solvers.registry import BUILT_IN
from tests.helpers import INSTALLED, WORKED


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_a_solver_is_exported_and_listed(cli, name):
    class_name = registry.BUILT_IN[name].class_name
    assert (class_name in solvers.__all__, getattr(solvers, class_name).name) == (True, name)
    assert f" {name} " in cli("list").out


def test_a_solver_imports_nothing_from_above():
    graph = pytest.importorskip("grimp", exc_type=ImportError).build_graph(
        "solvers", cache_dir=None
    )
    above = {
        "registry",
        "formats",
        "puzzles",
        "harness",
        "outside",
        "replay",
        "views",
        "api",
        "cli",
    }
    for own in map(registry.module_of, registry.BUILT_IN):
        for module in (each for each in graph.modules if f"{each}.".startswith(f"{own}.")):
            imported = graph.find_modules_directly_imported_by(module)
            assert not {each.partition(".")[2].partition(".")[0] for each in imported} & above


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
