"""A game's built-in figures, with a file's own laid over them."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from terrain import FileError
from terrain.validation import unknown

Sources = dict[str, Literal["book", "derived", "public", "assumed", "own"]]
"""Where each figure of an entry comes from."""

_NOT_FIGURES = ("name", "like", "sources")
# The ways of giving a footprint. An entry that takes up a new one drops the old.
_FOOTPRINTS = ({"length", "width", "over_sponsons"}, {"outline"}, {"diameter"})


def completed(
    data: Mapping[str, Any], built_in: Mapping[str, Any], sections: Sequence[str], source: object
) -> dict[str, Any]:
    """A file's data, with each entry completed from the built-in one that it names or is `like`.

    >>> own = {"cards": {"fast": {"like": "tank", "speed": 30}}}
    >>> built_in = {"cards": {"tank": {"speed": 20, "save": 3}}}
    >>> completed(own, built_in, ["cards"], "file")["cards"]["fast"]
    {'speed': 30, 'save': 3, 'sources': {'speed': 'own'}}
    """
    merged = dict(data)
    for section in sections:
        own, entries = data.get(section, {}), copy.deepcopy(built_in.get(section, {}))
        if not (isinstance(own, dict) and all(isinstance(entry, dict) for entry in own.values())):
            continue  # the schema will say what is wrong
        for name, entry in own.items():
            like = entry.get("like")
            if like is not None and not (isinstance(like, str) and like in entries):
                fault = unknown(section.removesuffix("s"), str(like), entries)
                raise FileError(f"{source}: {section}.{name}.like: {fault}")
            entries[name] = _overlaid(entries.get(like or name, {}), entry, keep_name=like is None)
        merged[section] = entries
    return merged


def laid_over(
    data: Mapping[str, Any],
    built_in: Mapping[str, Any],
    checked: object,
    sections: Sequence[str],
    source: object,
) -> dict[str, Any]:
    """As `completed`. A section that the file lacks comes from `checked`, and is not read again."""
    own = [section for section in sections if section in data]
    usual = {section: getattr(checked, section) for section in sections}
    return usual | completed(data, built_in, own, source)


def _overlaid(base: dict[str, Any], own: dict[str, Any], keep_name: bool) -> dict[str, Any]:
    dropped = set() if keep_name else {"name"}
    if any(keys & own.keys() for keys in _FOOTPRINTS[1:]) or (
        "length" in own and "length" not in base
    ):
        dropped = dropped.union(*_FOOTPRINTS)
    entry = {key: value for key, value in base.items() if key not in dropped} | own
    entry.pop("like", None)
    if isinstance(sources := own.get("sources", {}), dict):
        # `rest` tags all the figures that an entry gives and does not tag one by one.
        changed = {
            key: sources.get("rest", "own")
            for key in own
            if key not in _NOT_FIGURES and own[key] != base.get(key)
        }
        entry["sources"] = base.get("sources", {}) | changed | sources
        entry["sources"].pop("rest", None)
    return entry
