import compileall
import gc
import io
import shutil
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from solvers import get_solver
from solvers.app.cli import main
from solvers.lab.harness.job import Job
from solvers.lab.harness.workers.confinement import Confinement, lack
from tests.helpers import ROOT

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")
gc.set_threshold(
    50_000
)  # or the collector walks all the libraries that are loaded, again and again


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture(scope="session", autouse=True)
def classes_run_everywhere():
    """Where the system cannot confine, the tests' own classes run as single files do."""
    with pytest.MonkeyPatch.context() as patch:
        if lack():
            patch.setattr(
                "solvers.lab.outside.specs.Confinement", lambda own, _=None: Confinement(own)
            )
        yield


@pytest.fixture(scope="module", autouse=True)
def quick_comparisons(request):
    """Plots and the real referee each take a second to load, so few modules ask for them."""
    with pytest.MonkeyPatch.context() as patch:
        if not getattr(request.module, "NEEDS_PLOTS", False):
            patch.setattr("solvers.lab.views.files.plots_of", lambda *_: [])
            patch.setattr("solvers.lab.views.files.size_plots", lambda *_: [])
        patch.setattr("solvers.app.api.line_up.REFERENCE", "csp")
        yield


@pytest.fixture(scope="session", autouse=True)
def retried_alone():
    """To try a failed solver again takes a new process, so only `with_second_tries` does."""
    with pytest.MonkeyPatch.context() as patch:
        real = Job._retried_alone
        patch.setattr(Job, "_retried_alone", lambda _, run, *rest: run)
        yield real


@pytest.fixture
def with_second_tries(monkeypatch, retried_alone):
    monkeypatch.setattr(Job, "_retried_alone", retried_alone)


@pytest.fixture
def with_plots(monkeypatch):
    from solvers.lab.views import plots

    for name in ("plots_of", "size_plots"):
        monkeypatch.setattr(f"solvers.lab.views.files.{name}", getattr(plots, name))


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        pytest.skip("no Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a file. The test fails on any console error, dialog or request for something else."""
    trouble, pages = [], []

    def visit(path, width=1280, height=800):
        page = browser.new_page(viewport={"width": width, "height": height})
        pages.append(page)
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        for event in ("pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        local = (path.as_uri(), "data:")
        page.on("request", lambda r: r.url.startswith(local) or trouble.append(r.url))
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield visit
    for page in pages:
        page.close()
    assert trouble == []


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Use two cores if pytest-xdist is there, unless told otherwise."""
    if getattr(config.option, "numprocesses", 0) is None and not hasattr(config, "workerinput"):
        config.option.numprocesses, config.option.dist = 2, "loadfile"
        config.option.loadscopereorder = False  # keep the order that is set below


def pytest_collection_modifyitems(items):
    """The slow files first, so that neither core is left with one of them at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/lab/"))


def pytest_sessionstart(session):
    """Compile once, or whichever test came first would see the notice on standard error.

    The bytecode is for the many processes that tests start, in case Python is told to write none.
    """
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(ROOT / "solvers", quiet=1)
        for name in ("bitboard", "fast-csp", "fast-cdcl"):
            get_solver(name).prepare()
