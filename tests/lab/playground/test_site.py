"""The command and its files, without a browser."""

import time
from http.client import HTTPConnection
from threading import Thread

import pytest

from solvers.app.cli.playground import Server
from solvers.lab.harness.store.views import RECORD
from solvers.lab.playground import pyodide, site


@pytest.fixture(autouse=True)
def no_npm(monkeypatch, tmp_path):
    monkeypatch.setattr(pyodide, "archive", lambda: tmp_path / "pyodide.tgz")
    monkeypatch.setattr(pyodide, "which", lambda _: None)


def test_without_npm_the_page_names_the_cdn(cli, tmp_path):
    done = cli("playground", "--out", tmp_path / "site")
    assert (done.status, "npm is not on PATH" in done.err) == (0, True)
    assert sorted(path.name for path in (tmp_path / "site").iterdir()) == [
        RECORD,
        "index.html",
        "licences.txt",
        "python.zip",
    ]
    assert pyodide.CDN in (tmp_path / "site/index.html").read_text(encoding="utf-8")


def test_it_replaces_only_an_earlier_playground(cli, tmp_path):
    assert [cli("playground", "--out", tmp_path).status for _ in range(2)] == [0, 0]
    (tmp_path / "index.html").write_text("my course")
    done = cli("playground", "--out", tmp_path)
    assert (done.status, (tmp_path / "index.html").read_text()) == (2, "my course")


def test_an_edited_page_is_kept(cli, tmp_path):
    cli("playground", "--out", tmp_path)
    fresh = (page := tmp_path / "index.html").read_bytes()
    page.write_bytes(fresh + b"<p>For week 2")
    done = cli("playground", "--out", tmp_path)
    assert (done.status, f"kept in {tmp_path} as index.kept.html." in done.err) == (0, True)
    assert [path.read_bytes() for path in tmp_path.glob("*.kept*")] == [fresh + b"<p>For week 2"]
    assert page.read_bytes() == fresh


def test_an_unedited_site_is_replaced_by_a_newer_one(cli, tmp_path, monkeypatch):
    cli("playground", "--out", tmp_path)
    old = (tmp_path / "index.html").read_bytes()
    monkeypatch.setattr(site, "FIRST_SOLVERS", ["csp"])
    cli("playground", "--out", tmp_path)
    assert (tmp_path / "index.html").read_bytes() != old
    assert list(tmp_path.glob("*.kept*")) == []


def test_the_source_is_packed_the_same_at_any_time(monkeypatch, tmp_path):
    (tmp_path / "a.py").write_text("pass")
    monkeypatch.setattr(site, "PACKAGE", tmp_path)
    first, tomorrow = site.site_files(), time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert [name for name, data in site.site_files().items() if data != first[name]] == []


def test_the_page_links_to_the_licences():
    files = site.site_files()
    assert b'href="licences.txt"' in files["index.html"]
    for words in (
        f"Pyodide {pyodide.VERSION}",
        "https://mozilla.org/MPL/2.0/",
        "https://github.com/pyodide/pyodide",
        "Copyright (c) 2001 Python Software Foundation",
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "Gustavo Niemeyer",
        "Redistributions of source code must retain",
    ):
        assert words in files["licences.txt"].decode()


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
