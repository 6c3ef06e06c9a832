"""All that `api.txt` lists has been released, and so must keep working."""

import importlib
import inspect
import pkgutil
import re
import tomllib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pytest
from typer.main import get_command

from sim import learning
from sim.cli import app

HERE = Path(__file__).parent
LINES = (HERE / "api.txt").read_text("utf-8").splitlines()
COMMANDS = [line for line in LINES if line.startswith("hulldown ")]
NAMES = [line for line in LINES if line and line not in COMMANDS and not line.startswith("#")]
PACKAGES = ("geometry", "terrain", "sim", "sim.learning")


def has(name):
    """Whether there is such a name, or such an attribute of a class's objects."""
    home, _, last = name.rpartition(".")
    owner = pkgutil.resolve_name(home)
    if hasattr(owner, last) or not inspect.isclass(owner):
        return hasattr(owner, last)
    sources = (inspect.getsource(c) for c in owner.__mro__ if c.__module__.startswith(PACKAGES))
    return any(re.search(rf"self\.{last}\b[^=\n]* = |^    {last}:", s, re.M) for s in sources)


def breaks(released, function):
    """How calls that suited `a, b=, *, c=` might no longer suit a function."""
    now = {n: p for n, p in inspect.signature(function).parameters.items() if n != "self"}
    placed = [n for n, p in now.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
    needed = {n for n, p in now.items() if p.default is p.empty and p.kind is not p.VAR_KEYWORD}
    was_placed = re.findall(r"\w+", released.partition("*")[0])
    faults = [f"{name} is gone" for name in re.findall(r"\w+", released) if name not in now]
    faults += [f"{name} is needed" for name in needed - {*re.findall(r"(\w+)\b(?!=)", released)}]
    return faults + ["the order has changed"] * (placed[: len(was_placed)] != was_placed)


def test_every_name_and_argument_is_still_there():
    faults = {}
    for line in NAMES:
        name, bracket, arguments = line.removesuffix(")").partition("(")
        if not has(name):
            faults[name] = ["it is gone"]
        elif bracket and (found := breaks(arguments, pkgutil.resolve_name(name))):
            faults[name] = found
    assert faults == {}


def test_every_argument_is_listed():
    unlisted = []
    for name, _, arguments in (line.partition("(") for line in NAMES if "(" in line):
        now = inspect.signature(pkgutil.resolve_name(name)).parameters.keys() - {"self"}
        unlisted += [f"{name}: {each}" for each in now - {*re.findall(r"\w+", arguments)}]
    assert unlisted == []


def annotation_of(name):
    """What a function returns, or what a property or a field holds."""
    home, _, last = name.rpartition(".")
    owner = pkgutil.resolve_name(home)
    found = getattr(owner, last, None)
    found = found.func if isinstance(found, cached_property) else getattr(found, "fget", found)
    if inspect.isfunction(found):
        return found.__annotations__.get("return", "")
    return getattr(owner, "__annotations__", {}).get(last, "")


def test_every_class_that_is_returned_is_listed():
    files = (path for package in PACKAGES for path in (HERE.parents[1] / package).rglob("*.py"))
    ours = {n for path in files for n in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M)}
    names = [line.partition("(")[0] for line in NAMES]
    returned = {word for name in names for word in re.findall(r"\w+", str(annotation_of(name)))}
    # A decision's `Kind` is text, and a `Figure` is matplotlib's.
    assert returned & ours - {name.rpartition(".")[2] for name in names} <= {"Kind", "Figure"}
    assert {"Route", "Ruling", "Result", "OddBattle"} <= returned


def test_an_observation_keeps_its_columns():
    """A trained agent needs the same shapes, so not even a column may be added."""
    released = tomllib.loads((HERE / "columns.toml").read_text("utf-8"))
    assert {part: tuple(names.split()) for part, names in released.items()} == learning.COLUMNS


def test_a_break_is_noticed():
    assert not has("sim.Battle.winner")
    assert breaks("a, b=, *, c=", lambda a, b=1, d=2, *, c=3: None) == []
    assert breaks("a, b=, *, c=", lambda b, a=1: None) == [
        "c is gone",
        "b is needed",
        "the order has changed",
    ]


def test_every_class_and_call_has_a_docstring():
    found = {}
    for name in (line.partition("(")[0] for line in NAMES):
        with suppress(AttributeError):  # it is an attribute of a class's objects
            found[name] = pkgutil.resolve_name(name)
    # A dataclass or named tuple that has none is given its signature.
    bare = [
        name
        for name, each in found.items()
        if (callable(each) or isinstance(each, property | cached_property))
        and not re.match(r"\S+ ", (each.__doc__ or "").partition("(")[0])
    ]
    assert bare == []


def test_every_error_is_a_value_error():
    errors = [pkgutil.resolve_name(name) for name in NAMES if name.endswith("Error")]
    assert {issubclass(error, ValueError) for error in errors} == {True}


@pytest.mark.parametrize("line", COMMANDS)
def test_every_command_and_option_is_still_there(line):
    command, words = get_command(app), line.split()[1:]
    while words and not words[0].startswith("-"):
        command = command.commands[words.pop(0)]
    assert set(words) <= {
        option for each in command.params for option in each.opts + each.secondary_opts
    }


def lines_for(command, name):
    options = [each for param in command.params for each in param.opts + param.secondary_opts]
    yield from (f"{name} {option}" for option in options if option.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from lines_for(inner, f"{name} {word}")


def test_every_option_is_listed():
    split = (re.split(" (?=-)", line) for line in COMMANDS)
    listed = {f"{name} {option}" for name, *options in split for option in options}
    assert set(lines_for(get_command(app), "hulldown")) - listed == set()


@pytest.mark.parametrize("package", PACKAGES)
def test_whatever_is_exported_is_listed_and_in_the_manual(package):
    exported = importlib.import_module(package).__all__
    listed = {line.partition("(")[0] for line in NAMES}
    manual = (HERE.parents[1] / "docs" / "python.md").read_text("utf-8")
    assert [name for name in exported if f"{package}.{name}" not in listed] == []
    assert [name for name in exported if not re.search(rf"\b{name}\b", manual)] == []
