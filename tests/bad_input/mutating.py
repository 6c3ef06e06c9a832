"""Seeded damage to a file's data, and saving the result."""

import copy
import json
import math
import re

from sim.standalone import as_toml

DATE = "1979-05-27"
NUMBERS = [math.nan, math.inf, -math.inf, 0, -1, -0.5, 1e-300, 1e-7, 1e308, 10**400, 2**63, 99_999]
TEXTS = ["", " ", "nobody", "9" * 5000, "a\0b", "\ud800", "os:system", "1e999 cm", "\u00b2", DATE]
SHAPES = [None, True, False, [], {}, [[]], [{}], [None], {"x": {}}, [1, 2], ["a"], 1.5, 7, "7"]


def places(data, path=()):
    """The path to every value."""
    if isinstance(data, dict | list):
        for step in data if isinstance(data, dict) else range(len(data)):
            yield (*path, step)
            yield from places(data[step], (*path, step))


def at(data, path):
    for step in path:
        data = data[step]
    return data


class Mutator:
    """Places of one `sort` are drawn as one, so that a long list does not hide a rare key."""

    def __init__(self, data, sort=None):
        self.data, sorts = data, {}
        for path in places(data):
            keys = tuple(step for step in path if isinstance(step, str))
            sorts.setdefault((sort(path) if sort else None, keys[-2:]), []).append(path)
        self._sorts = list(sorts.values())

    def mutated(self, rng):
        """A copy with one fault, and the fault in words."""
        *above, step = path = rng.choice(rng.choice(self._sorts))
        whole = parent = copy.copy(self.data)
        for each in above:
            parent[each] = copy.copy(parent[each])
            parent = parent[each]
        old, way = parent[step], rng.randrange(8)
        if way == 0:
            del parent[step]
            return whole, f"{path} dropped"
        if way == 1:
            new = rng.choice(SHAPES + TEXTS + NUMBERS)
        elif way == 2:
            new = at(self.data, rng.choice(rng.choice(self._sorts)))
        elif way == 3:  # a neighbour's value, which makes twins of ids and places
            new = at(self.data, rng.choice(next(s for s in self._sorts if path in s)))
        elif isinstance(old, list):
            new = rng.choice([old * 2, old + old[-1:], old[:-1], old[:1], old[::-1], []])
        elif isinstance(old, int | float) and not isinstance(old, bool):
            new = rng.choice([*NUMBERS, -old, old * 1000, old + 1])
        else:
            new = rng.choice(TEXTS if isinstance(old, str) else SHAPES)
        parent[step] = new
        return whole, f"{path} = {new!r:.80}"


def toml_of(data):
    """With the values that TOML has and JSON lacks."""
    text = re.sub(r"\bNaN\b", "nan", as_toml(data)).replace("Infinity", "inf")
    return re.sub(r"\bnull\b", "false", text).replace(f'"{DATE}"', DATE)


def lines_of(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def save(path, text, rng):
    """Now and then it is cut short too."""
    data = text.encode(errors="backslashreplace")
    path.write_bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.04 else data)
    return path
