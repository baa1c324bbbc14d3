import socket
import subprocess
import sys

import pytest
from distributed import Client, LocalCluster

from claimcheck.history import workers
from support.history import history, many_sessions
from support.sessions import RECORDINGS

LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "foreign.jsonl").write_text("{}\n")
    return ["--json", many_sessions(tmp_path, 12), RECORDINGS / "codex"]


def test_two_processes_give_what_one_gives(arguments):
    command = [sys.executable, "-P", "-m", "claimcheck", "history", "--jobs", "2", *arguments]
    spread, alone = subprocess.run(command, capture_output=True, text=True), history("--jobs", 1, *arguments)
    assert (spread.returncode, spread.stdout) == (2, alone.stdout)
    assert alone.stdout.count("\n") > 20


def test_a_dask_cluster_gives_what_one_process_gives(arguments):
    with LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as cluster, Client(cluster) as client:
        spread = history("--dask", cluster.scheduler_address, *arguments)
        judged = client.run(lambda: "claimcheck.verdict" in sys.modules)
    assert (spread.exit_code, spread.stdout) == (2, history("--jobs", 1, *arguments).stdout)
    assert list(judged.values()) == [True, True]


def test_a_cluster_that_cannot_work_is_named(arguments, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 1)
    with LocalCluster(n_workers=0, **LOOPBACK) as cluster:
        assert "has no workers" in history("--dask", cluster.scheduler_address, *arguments).stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = history("--dask", f"tcp://127.0.0.1:{deaf.getsockname()[1]}", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no Dask scheduler answers" in result.stderr


def test_dask_that_is_not_installed_is_named(arguments, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "its `dask` extra" in history("--dask", "unused", *arguments).stderr


def test_a_reader_that_stops_early_gets_no_traceback(arguments):
    command = [sys.executable, "-P", "-m", "claimcheck", "history", "--jobs", "2", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        assert [line for line in process.stderr if not line.startswith(("Audited", "claimcheck: "))] == []
