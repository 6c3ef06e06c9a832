"""The bases and heights that rosters lack."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.rosters.words import words
from terrain.files import read_toml

_KEYS = ("base", "hull", "height")


@cache
def _usual() -> list[dict[str, Any]]:
    return list(read_toml(Path(__file__).with_name("sizes.toml"))["sizes"])


def size_for(names: Sequence[str], keywords: Collection[str], wounds: int) -> dict[str, Any]:
    """That of the built-in model or datasheet with one of its names, or else the usual one."""
    known = checked()
    models = {words(entry.name or id): entry for id, entry in known.profiles.items()}
    for id, sheet in known.datasheets.items():
        models.setdefault(words(sheet.name or id), known.profiles[next(iter(sheet.models))])
    for name in names:
        if same := models.get(words(name)):
            return same.model_dump(mode="json", include={*_KEYS})
    row = next(
        row
        for row in _usual()
        if all(word in keywords for word in row["keywords"]) and wounds <= row.get("wounds", wounds)
    )
    return {"hull": False} | {key: row[key] for key in _KEYS if key in row}


def told(size: dict[str, Any]) -> str:
    """
    >>> told({"base": 32.0, "height": 1.5}), told({"base": [120, 80], "hull": True, "height": 3})
    ('32 mm, 1.5" tall', '120 x 80 mm hull, 3" tall')
    """
    base, tall = size["base"], f'{size["height"]:g}" tall'
    if not isinstance(base, list | tuple):
        return f"{base:g} mm, {tall}"
    return f"{base[0]:g} x {base[1]:g} mm {'hull' if size['hull'] else 'oval'}, {tall}"
