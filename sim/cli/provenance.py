"""What `check --sources` tells: where each figure of a battle comes from."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sim.cli.terminal import say

Entries = dict[str, dict[str, Any]]
"""By the section and the name under which a file would change them."""

_MEANINGS = {
    "book": "printed in a rulebook",
    "derived": "worked out from one",
    "public": "from a public source",
    "assumed": "Hulldown's guess",
    "own": "from your file or roster",
}
_LONGEST_SHOWN = 60


def tagged_in(header: Mapping[str, Any]) -> Entries:
    """The cards, weapons and rules in the header of a scenario's battle."""
    found: Entries = {}
    for section, entries in header["setup"].items():
        named = entries.items() if isinstance(entries, dict) else ()
        if tagged := {n: e for n, e in named if isinstance(e, dict) and e.get("sources")}:
            found[section] = tagged
    return found


def to_json(entries: Entries) -> dict[str, Any]:
    return {
        section: {name: entry["sources"] for name, entry in named.items()}
        for section, named in entries.items()
    }


def tell(entries: Entries) -> None:
    say("\nWhere the figures come from:")
    for source, meaning in _MEANINGS.items():
        say(f"  {source:8} {meaning}")
    for section, named in entries.items():
        say()
        for name, entry in named.items():
            say(f"{section}.{name}")
            for source in _MEANINGS:
                if keys := [key for key, tag in entry["sources"].items() if tag == source]:
                    say(f"  {source:8} {'; '.join(_figure(key, entry.get(key)) for key in keys)}")


def _figure(key: str, value: object) -> str:
    """
    >>> _figure("speed", [16.0, 24.5]), _figure("mounts", ["las-cannon"] * 9)
    ('speed [16, 24.5]', 'mounts')
    """
    shown = re.sub(r"(?<=\d)\.0(?=[,\]}]|$)", "", json.dumps(value, ensure_ascii=False))
    shown = shown.replace('"', "")
    return key if value is None or len(shown) > _LONGEST_SHOWN else f"{key} {shown}"
