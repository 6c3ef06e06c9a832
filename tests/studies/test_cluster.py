"""A real dask cluster on 127.0.0.1, started with the commands of the manual."""

import json
import socket
import subprocess
import sys
import time

import pytest

import sim
from sim.studies import cluster

pytest.importorskip("distributed")

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
TROUBLE = ["study_bots:Trouble", "study_bots:Trouble"]


@pytest.fixture
def dask(tmp_path):
    """Runs a dask command in a folder that has none of the study's files."""
    started, elsewhere = [], tmp_path / "elsewhere"
    elsewhere.mkdir()

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL]
        started.append(subprocess.Popen(command, cwd=elsewhere))
        return started[-1]

    yield start
    for process in reversed(started):
        process.terminate()
        process.wait(60)


@pytest.mark.slow
def test_a_cluster_gives_the_same_files_though_a_worker_is_killed(
    skirmish, dask, trouble, tmp_path, files, monkeypatch
):
    contact = tmp_path / "scheduler.json"
    scheduler = dask("scheduler", "--port", 0, "--scheduler-file", contact)
    while not (contact.exists() and contact.read_text().endswith("}")):
        assert scheduler.poll() is None
        time.sleep(0.05)
    address = json.loads(contact.read_text())["address"]
    options = {"commanders": TROUBLE, "seed": 3}

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "WORKERS_SECONDS", 0.5)
        with pytest.raises(sim.StudyError, match="no workers"):
            sim.study(skirmish, 12, tmp_path / "far", scheduler=address, **options)

    dask("worker", address, "--nworkers", 2, "--nthreads", 1)
    trouble(4, "raise ValueError('lost')")
    # The parent of the process that plays is dask's worker.
    trouble(6, "file.unlink(); os.kill(os.getppid(), signal.SIGKILL); time.sleep(600)")
    far = sim.study(skirmish, 12, tmp_path / "far", scheduler=address, **options)
    assert not (tmp_path / "trouble-6").exists()
    assert (far.battles, far.failed) == (12, 1)

    sim.study(skirmish, 12, tmp_path / "near", workers=1, **options)
    assert files(tmp_path / "far") == files(tmp_path / "near")


def test_a_scheduler_that_is_not_there_is_named(skirmish, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(sim.StudyError, match=f"cannot reach a dask scheduler at {address}"):
            sim.study(skirmish, 1, commanders=["random"], scheduler=address)
