"""`sudoku-solvers playground`."""

import sys
import webbrowser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from threading import Thread
from typing import Any

import click

from solvers.errors import warn
from solvers.lab.playground.site import site_files, write_site

# A browser keeps what was typed under the page's address, so that should be the same each time.
USUAL_PORT = 8981


@click.command("playground")
@click.option("--out", metavar="DIR", help="Write it as a site for any static host.")
def command(out: str | None) -> None:
    """Change the puzzle, the technique or the code, in your browser."""
    if out:
        write_site(Path(out))
        warn(f"Playground: {out}. Put that folder on any static host.")
        return
    files = site_files()
    try:
        server = Server(USUAL_PORT, files)
    except OSError:
        server = Server(0, files)  # any that is free
    with server:
        address = f"http://127.0.0.1:{server.server_port}/"
        warn(f"Playground: {address} (Ctrl-C ends it)")
        # In a thread, since a browser that runs in the terminal returns only when it ends.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


class Server(ThreadingHTTPServer):
    """Gives out these files, to this machine alone, and does nothing else."""

    allow_reuse_address = sys.platform != "win32"  # there, it would take a port that is in use

    def __init__(self, port: int, files: dict[str, bytes]) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.files = files


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if name not in self.server.files:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(self.server.files[name])))
        self.end_headers()
        self.wfile.write(self.server.files[name])

    def log_message(self, format: str, *args: Any) -> None:
        pass
