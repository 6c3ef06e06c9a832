"""How kernels are compiled and cached."""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

KERNEL = """
from geometry.kernels.compiler import kernel
{imports}

@kernel
def {name}():
    return {value}
"""
ASK = """
from geometry.kernels.compiler import on_first_compile
on_first_compile(lambda: print("compiling"))
from toy.outer import outer
print(outer())
"""


def python(*arguments, cwd=ROOT, **variables):
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"} | variables
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.split()


def write_toy(folder, value):
    """A package of two kernels in two files, one calling the other."""
    (folder / "toy").mkdir(exist_ok=True)
    (folder / "toy/inner.py").write_text(KERNEL.format(imports="", name="inner", value=value))
    if not (outer := folder / "toy/outer.py").exists():
        imports = "from toy.inner import inner"
        outer.write_text(KERNEL.format(imports=imports, name="outer", value="inner()"))


def test_the_cache_is_used_until_a_helper_is_edited(tmp_path):
    def ask():
        return python("-c", ASK, cwd=tmp_path, HULLDOWN_CACHE=str(tmp_path / "cache"))

    write_toy(tmp_path, 1)
    assert ask() == ["compiling", "1"]
    assert ask() == ["1"]
    write_toy(tmp_path, 2)
    assert ask() == ["compiling", "2"]


@pytest.mark.slow
def test_a_helper_gets_machine_code_only_inside_its_caller(tmp_path):
    ask = """
from toy.outer import inner, outer
print(outer(), inner())
for form in (inner.linked, inner._called):
    (compiled,) = form.overloads.values()
    print(compiled.fndesc.mangled_name in compiled.library.get_asm_str())
"""
    write_toy(tmp_path, 1)
    assert python("-c", ask, cwd=tmp_path, HULLDOWN_CACHE="off") == ["1", "1", "False", "True"]


@pytest.mark.slow
def test_a_cached_helper_links_into_a_kernel_that_is_compiled_later(tmp_path):
    def ask(module):
        code = f"from toy.{module} import {module}; print({module}())"
        return python("-c", code, cwd=tmp_path, HULLDOWN_CACHE=str(tmp_path / "cache"))

    write_toy(tmp_path, 1)
    imports = "from toy.inner import inner"
    (tmp_path / "toy/later.py").write_text(
        KERNEL.format(imports=imports, name="later", value="inner() + 1")
    )
    assert ask("outer") + ask("later") == ["1", "2"]


SHARING = """
import math, numba, numpy as np
from geometry.kernels.compiler import kernel

@kernel
def shared(unused, values, x):
    for value in values:
{work}
    return x

@kernel
def ours(unused, values):
    return shared(unused, values, 1.0) + shared(unused, values, 2.0)

@numba.njit
def theirs(unused, values):
    return shared(unused, values, 1.0) + shared(unused, values, 2.0)

arrays = np.zeros(3), np.arange(1.0, 5.0)
print(ours(*arrays), theirs(*arrays))
"""


def test_a_kernels_copy_of_a_function_never_stands_in_for_another_programs(tmp_path):
    """LLVM changes the copy's arguments. The function is too long to be inlined."""
    work = "        x += math.sin(x) / 9 + math.atan2(x, value) / 9\n" * 20
    (tmp_path / "sharing.py").write_text(SHARING.format(work=work))
    told = python("sharing.py", cwd=tmp_path, HULLDOWN_CACHE="off")

    def expected(x):
        for value in sorted([1, 2, 3, 4] * 20):
            x += math.sin(x) / 9 + math.atan2(x, value) / 9
        return x

    assert told[0] == told[1]
    assert float(told[0]) == pytest.approx(expected(1.0) + expected(2.0))


@pytest.mark.parametrize("cache", ["off", "a-file/cache"])
def test_kernels_run_with_no_cache_and_write_nothing(tmp_path, cache):
    write_toy(tmp_path, 1)
    (tmp_path / "a-file").touch()  # nobody can make a folder in this, not even root
    before = set(tmp_path.rglob("*"))
    assert python("-c", ASK, cwd=tmp_path, HULLDOWN_CACHE=cache) == ["compiling", "1"]
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.slow
def test_kernels_run_when_the_home_folder_cannot_be_written(tmp_path):
    write_toy(tmp_path, 1)
    (home := tmp_path / "a-file").touch()
    before = set(tmp_path.rglob("*"))
    homes = {"HOME": str(home), "USERPROFILE": str(home)}
    unset = dict.fromkeys(["HULLDOWN_CACHE", "XDG_CACHE_HOME", "LOCALAPPDATA"], "")
    assert python("-c", ASK, cwd=tmp_path, **homes, **unset) == ["compiling", "1"]
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.slow
@pytest.mark.parametrize("edited", ["kernels/vectors.py", "tolerance.py"])
def test_an_edit_to_geometry_recompiles_another_packages_kernels(tmp_path, edited):
    def ask():
        return python("-c", ASK, cwd=tmp_path, HULLDOWN_CACHE=str(tmp_path / "cache"))

    write_toy(tmp_path, 1)
    copy = shutil.copytree(ROOT / "geometry", tmp_path / "geometry")
    assert ask() == ["compiling", "1"]
    with (copy / edited).open("a") as source:
        source.write("# edited\n")
    assert ask() == ["compiling", "1"]
