"""TOML and JSON as plain data that any reader can walk, and any writer can write back."""

import json
import re
import tomllib
from typing import Any

from terrain.errors import FileError
from terrain.limits import DEEPEST, LARGEST_NUMBER, LARGEST_TOML, MB

_TOO_DEEP = f"is nested too deeply: the limit is {DEEPEST} levels"
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
# tomllib's time and memory go as the square of a dotted key's length.
_KEY = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:^[ \t\[]*+|[{{,])(?:[ \t]*+(?:{_KEY})[ \t]*+\.){{{DEEPEST}}}", re.M)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """Its numbers are left for a schema, which can say what each should be."""
    if len(text) > LARGEST_TOML:
        raise FileError(f"{source}: is over the limit of {LARGEST_TOML // MB} MB for TOML")
    try:
        if _LONG_KEY.search(text):
            raise RecursionError
        text.encode()
        data = _loaded(text)
    except ValueError as error:  # a number of thousands of digits is no TOMLDecodeError
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        # The repr shows up what is hard to see, such as a no-break space.
        shown = f": {line:.80}" if line.isprintable() else f": {line!r:.80}"
        raise FileError(f"{source}: is not valid TOML: {error}{shown if line else ''}") from None
    except RecursionError:
        raise FileError(f"{source}: {_TOO_DEEP}") from None
    _check_depth(data, source)
    return data


def _loaded(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:  # a web page's no-break spaces are not blanks to TOML
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))


def check_version(given: object, readable: int, source: object) -> None:
    """
    >>> check_version("1", 1, "a.toml")
    Traceback (most recent call last):
    terrain.errors.FileError: a.toml: version: this release reads version 1, not '1': correct it
    """
    if given != readable:
        newer = isinstance(given, int) and given > readable
        fault = f"this release reads version {readable}, not {given!r:.40}"
        raise FileError(
            f"{source}: version: {fault}: {'upgrade Hulldown' if newer else 'correct it'}"
        )


def json_fault(error: Exception, *, quote: bool = False) -> str:
    """Why Python could not read some JSON. Never `quote` from what could be just any file.

    >>> json_fault(json.JSONDecodeError("Expecting value", "[1, ", 4))
    'is not valid JSON at line 1, column 5: it is cut short: copy or export it again'
    """
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    if not isinstance(error, json.JSONDecodeError):
        return "holds a number that is too long to read"
    text, at, cause = error.doc, error.pos, error.msg
    if at >= len(text.rstrip()) or cause.startswith("Unterminated"):
        cause = "it is cut short: copy or export it again"
    elif quote:
        cause += f", near {text[max(at - 20, 0) : at + 20]!r}"
    return f"is not valid JSON at line {error.lineno}, column {error.colno}: {cause}"


def check_json(data: object, source: object) -> None:
    """Refuse what Python's reader lets through, though JSON and UTF-8 cannot hold it.

    >>> check_json({"range": [1, float("nan")]}, "a.json")
    Traceback (most recent call last):
    terrain.errors.FileError: a.json: range[2]: should be a finite number within 1e+100, not nan
    """
    _check_depth(data, source)
    if fault := _fault_in(data):
        raise FileError(f"{source}: {fault.lstrip('.: ')}")


def _check_depth(data: object, source: object) -> None:
    level: list[Any] = [data] if isinstance(data, dict | list) else []
    for _ in range(DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [v for values in inner for v in values if isinstance(v, dict | list)]):
            return
    raise FileError(f"{source}: {_TOO_DEEP}")


def _fault_in(data: object) -> str | None:
    """The way to the first bad value, and then what is wrong with it."""
    if isinstance(data, str):
        if not data.isascii() and _HALF_A_CHARACTER.search(data):
            return f": {data!a:.60} has half of a character"
    elif isinstance(data, dict):
        for key, value in data.items():
            if fault := _fault_in(key):
                return fault
            if fault := _fault_in(value):
                return f".{key:.60}{fault}"
    elif isinstance(data, list):
        for number, value in enumerate(data, 1):
            if fault := _fault_in(value):
                return f"[{number}]{fault}"
    elif isinstance(data, int | float) and not abs(data) <= LARGEST_NUMBER:
        return f": should be a finite number within {LARGEST_NUMBER:g}, not {data!s:.20}"
    return None
