"""The command and its files, without a browser."""

from http.client import HTTPConnection
from threading import Thread

import pytest

from solvers.app.cli.playground import Server
from solvers.lab.playground import pyodide


@pytest.fixture(autouse=True)
def no_npm(monkeypatch, tmp_path):
    monkeypatch.setattr(pyodide, "archive", lambda: tmp_path / "pyodide.tgz")
    monkeypatch.setattr(pyodide, "which", lambda _: None)


def test_without_npm_the_page_names_the_cdn(cli, tmp_path):
    done = cli("playground", "--out", tmp_path / "site")
    assert (done.status, "npm is not on PATH" in done.err) == (0, True)
    assert sorted(path.name for path in (tmp_path / "site").iterdir()) == [
        "index.html",
        "python.zip",
    ]
    assert pyodide.CDN in (tmp_path / "site/index.html").read_text(encoding="utf-8")


def test_it_replaces_only_an_earlier_playground(cli, tmp_path):
    assert [cli("playground", "--out", tmp_path).status for _ in range(2)] == [0, 0]
    (tmp_path / "index.html").write_text("my course")
    done = cli("playground", "--out", tmp_path)
    assert (done.status, (tmp_path / "index.html").read_text()) == (2, "my course")


def test_a_damaged_download_is_named(cli, tmp_path):
    pyodide.archive().write_text("cut short")
    done = cli("playground", "--out", tmp_path / "site")
    assert (done.status, "pyodide.tgz is damaged" in done.err) == (2, True)


def test_the_server_gives_its_own_files_and_no_others():
    def get(path):
        connection = HTTPConnection(*server.server_address)
        connection.request("GET", path)
        with connection.getresponse() as response:
            return response.status, response.read()

    with Server(0, {"index.html": b"page"}) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        assert server.server_address[0] == "127.0.0.1"
        assert (get("/"), get("/README.md")[0]) == ((200, b"page"), 404)
        server.shutdown()
