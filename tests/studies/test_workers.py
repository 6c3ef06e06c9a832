"""Studies with real worker processes."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

import sim
from sim.studies.dealing import Fixture
from sim.studies.workers import Job, Worker

TROUBLE = ["study_bots:Trouble", "random"]


def journal(folder):
    return [json.loads(line) for line in (folder / "battles.jsonl").read_text().splitlines()[1:]]


@pytest.mark.slow
def test_battles_that_raise_hang_or_kill_fail_alone(skirmish, trouble, tmp_path):
    trouble(1, "raise KeyError(self)")
    trouble(2, "sys.exit(3)")
    trouble(4, "os.kill(os.getpid(), signal.SIGTERM)")
    trouble(5, "time.sleep(600)")
    trouble(7, "file.unlink(); os._exit(1)")
    out = tmp_path / "out"
    summary = sim.study(skirmish, 10, out, commanders=TROUBLE, workers=2, time_limit=3)
    assert {odd.seed: odd.text for odd in summary.odd_battles if odd.why == "failed"} == {
        1: "KeyError: <study_bots.Trouble object>",
        2: "SystemExit: 3",
        4: "its worker died in each of 3 tries",
        5: "it ran past the time limit of 3 s",
    }
    assert (summary.failed, sum(summary.wins.values()) + summary.draws) == (4, 6)

    for file in tmp_path.glob("trouble-*"):
        file.unlink()
    again = sim.study(skirmish, 10, out, commanders=TROUBLE, workers=1, retry_failed=True)
    assert (again.played, again.failed) == (4, 0)
    for seed, outcome in enumerate(journal(out)):
        result = sim.play(skirmish, seed, TROUBLE).result
        assert (outcome["winner"], outcome["turns"]) == (result.winner, result.turns)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
@pytest.mark.slow
def test_ctrl_c_loses_nothing_and_any_workers_give_the_same_files(
    skirmish, trouble, tmp_path, files
):
    stuck, out = tmp_path / "stuck", tmp_path / "out"
    trouble(6, f"pathlib.Path({str(stuck)!r}).write_text(str(os.getpid())); time.sleep(600)")
    command = [sys.executable, "-m", "sim", "study", skirmish, "--swap", "--json"]
    command += ["--commanders", ",".join(TROUBLE), "-o", out]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    first = subprocess.Popen(
        [*command, "-n", "14", "--workers", "1"],
        process_group=0,
        # A shell's background job would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    )
    try:
        while not (stuck.exists() and stuck.read_text() and len(journal(out)) == 12):
            assert first.poll() is None, first.stderr.read()
            time.sleep(0.05)
        os.killpg(first.pid, signal.SIGINT)
        printed, told = first.communicate(timeout=60)
    finally:
        first.kill()
    assert (first.returncode, printed) == (130, "")
    assert "12 of 14 battles kept" in told
    assert "Traceback" not in told
    with pytest.raises(ProcessLookupError):
        os.kill(int(stuck.read_text()), 0)

    trouble(6, "")
    second = subprocess.run([*command, "-n", "21", "--workers", "2"], check=True, **pipes)
    reported = json.loads(second.stdout)
    assert (reported["battles"], reported["played"]) == (21, 9)
    assert "thinking aloud" in second.stderr

    sim.study(skirmish, 21, tmp_path / "whole", commanders=TROUBLE, swap=True, workers=1)
    assert files(out) == files(tmp_path / "whole")


def test_a_worker_refuses_another_release(plan):
    worker = Worker(Job(json.dumps([plan().model_dump() | {"release": "99.0"}]), 60))
    with pytest.raises(sim.StudyError, match=r"the study needs 99\.0"):
        list(worker.play([Fixture(0, 0, 0, False)]))
    worker.dismiss()


def test_a_study_needs_no_folder_and_workers_have_one_thread(skirmish, trouble):
    trouble(
        0, "import geometry; sys.exit((geometry.set_threads(1), os.environ['OMP_NUM_THREADS']))"
    )
    before = sorted(os.listdir())
    summary = sim.study("skirmish.toml", 1, commanders=TROUBLE)
    assert summary.odd_battles[0].text == "SystemExit: (1, '1')"
    assert summary.odd_battles[0].replay.startswith("hulldown play skirmish.toml --seed 0")
    assert sorted(set(os.listdir()) - {"__pycache__"}) == before
