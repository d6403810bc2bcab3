import json
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

from solvers import Grid, compare
from solvers.rules import Diagonal
from tests.helpers import COMMAND, ROOT, WORKED, assert_all_end, needs, posix_only, wait_until

distributed = pytest.importorskip("distributed")

SOURCES = ["hard", "edge", Grid([0] * 16, rules=[Diagonal()])]


@pytest.fixture(autouse=True)
def coarse_clock(tmp_path_factory, monkeypatch):
    """On Windows, Dask waits for the clock to stand still, which Wine's finer one never does."""
    if sys.platform == "win32" and hasattr(clock := distributed.metrics.time.__self__, "resync"):
        monkeypatch.setattr(clock, "base_timer", lambda: time.time_ns() // 10**7 / 100)
        folder = tmp_path_factory.mktemp("site")
        source = "import time; time.time = lambda: time.time_ns() // 10**7 / 100"
        (folder / "sitecustomize.py").write_text(source)
        monkeypatch.setenv("PYTHONPATH", str(folder))


def outcome(comparison):
    return sorted((r.solver, r.puzzle, r.variant, r.verdict, r.nodes) for r in comparison.runs)


def test_a_killed_worker_changes_nothing(tmp_path):
    options = {"solvers": "best-cell,propagation", "shuffle": 4, "timeout": 5}
    log, killed, orphans = tmp_path / "runs.jsonl", [], []
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:

        def kill_one_midway():
            wait_until(lambda: log.exists() and log.stat().st_size)
            victim = psutil.Process(cluster.workers[0].pid)
            wait_until(lambda: len(victim.children()) >= 3)
            orphans.extend(victim.children())
            victim.kill()
            killed.append(log.read_bytes().count(b"\n"))

        killer = threading.Thread(target=kill_one_midway)
        killer.start()
        remote = compare(SOURCES, cluster=cluster.scheduler_address, out=tmp_path, **options)
        killer.join()
        hosts = [psutil.Process(worker.pid) for worker in cluster.workers.values() if worker.pid]
        assert_all_end(orphans + [child for host in hosts for child in host.children()])
    assert 0 < killed[0] < len(remote.runs)
    assert outcome(remote) == outcome(compare(SOURCES, **options))
    assert {run.machine for run in remote.runs} == {socket.gethostname()}


@pytest.mark.timeout(60)
def test_an_unreachable_address(cli):
    with socket.socket() as ours:  # bound but not listening, so nobody else can be there
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        done = cli("compare", "--solvers", "best-cell", "--cluster", address)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert f"cannot reach a Dask scheduler at {address}" in done.err


@posix_only
@needs("openssl")
def test_the_docs_recipe_lets_in_only_those_with_the_key(tmp_path):
    page = (ROOT / "docs/method.md").read_text(encoding="utf-8")
    (tmp_path / "dask.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    recipe = re.search(r"```shell\n(openssl.*?)```", page, re.S)[1].replace("\\\n", "")
    recipe = recipe.replace("scheduler-host:8786", address).replace("--nworkers 4", "--nworkers 1")
    making, naming, scheduler, worker, comparing = (
        shlex.split(line, comments=True) for line in recipe.splitlines()
    )
    (tmp_path / "puzzles.txt").write_text(WORKED.line())
    subprocess.run(making, cwd=tmp_path, check=True, capture_output=True)
    options = {"cwd": tmp_path, "env": os.environ | dict([naming[1].split("=")])}
    python, quiet = [sys.executable, "-m"], {"stderr": subprocess.DEVNULL}
    servers = [
        subprocess.Popen([*python, *scheduler], **options, **quiet),
        subprocess.Popen([*python, *worker, "--host", "127.0.0.1"], **options, **quiet),
    ]
    try:
        wait_until(lambda: len(psutil.Process(servers[0].pid).net_connections()) > 2)
        command = [*COMMAND, *comparing[1:], "--solvers", "best-cell", "--json"]
        done = subprocess.run(command, capture_output=True, **options)
        assert json.loads(done.stdout)["runs"][0]["verdict"] == "solved"
        no_key = distributed.Security(tls_ca_file=str(tmp_path / "cluster.pem"))
        for scheme, security in (("tcp", None), ("tls", no_key)):
            with pytest.raises((OSError, TypeError)):
                distributed.Client(f"{scheme}://{address}", timeout=1, security=security)
    finally:
        for server in servers[::-1]:
            server.terminate()
            server.wait()
