import subprocess
import sys

# Each waits until the other is about to call the kernel, so that both would miss a cold cache.
RACER = """
import pathlib, sys, time
from geometry.kernels.compiler import kernel, on_first_compile
from sim.studies.compiling import Turns

@kernel
def double(x):
    return 2 * x

Turns(lambda: None, lambda: None)
on_first_compile(lambda: print("compiled"))
pathlib.Path(sys.argv[1]).touch()
while not pathlib.Path(sys.argv[2]).exists():
    time.sleep(0.001)
print(double(21))
"""


def test_two_workers_on_a_cold_cache_compile_a_kernel_once(tmp_path, monkeypatch):
    monkeypatch.setenv("HULLDOWN_CACHE", str(tmp_path / "cache"))
    (tmp_path / "racer.py").write_text(RACER)
    racers = [
        subprocess.Popen([sys.executable, "racer.py", *flags], cwd=tmp_path, stdout=subprocess.PIPE)
        for flags in ("ab", "ba")
    ]
    try:
        said = sorted(racer.communicate(timeout=120)[0].split() for racer in racers)
    finally:
        for racer in racers:
            racer.kill()
    assert said == [[b"42"], [b"compiled", b"42"]]
