"""How a map is to be read: the arguments of `read_map`, and the same keys of a `[table]`."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from terrain.errors import TableError
from terrain.validation import Length, Name, Schema, Size


def _denominator(scale: object) -> object:
    if not isinstance(scale, str):
        return scale
    if match := re.fullmatch(
        r"\s*(?:1\s*[:/]\s*)?(\d+(?:\.\d{1,2})?|\d{1,3}(?:,\d{3})+)\s*", scale
    ):
        return float(match[1].replace(",", ""))
    raise ValueError(f"{scale!r} is not a scale: write 300 or '1:300'")


class MapKeys(Schema):
    coordinates: Name | None = None
    scale: (
        Annotated[float, BeforeValidator(_denominator, float | str), Field(ge=1, strict=True)]
        | None
    ) = None
    centre: tuple[float, float] | None = None
    square: Size | None = None
    height: Length | None = None
    height_from: Name | None = None
    thickness: Size | None = None
    doors: Literal["open", "closed"] | None = None


class MapOptions(MapKeys):
    width: Size | None = None
    depth: Size | None = None

    def refuse(self, *keys: str, because: str) -> None:
        """An option that would do nothing is an error, never dropped."""
        for key in keys:
            if getattr(self, key) is not None:
                raise TableError(f"{key!r} does not apply: {because}")
