from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from solvers.lab.playground import pyodide
from solvers.lab.playground.site import write_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The playground, in a subfolder of a plain static server."""
    if not pyodide.archive().exists():
        pytest.skip("`sudoku-solvers playground` has not fetched Pyodide")
    root, asked = tmp_path_factory.mktemp("www"), []
    write_site(root / "course" / "week 2")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/course/week%202/"
        yield SimpleNamespace(address=address, asked=asked, folder=root / "course" / "week 2")
        server.shutdown()
