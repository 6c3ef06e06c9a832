"""The unit in which a game tells its lengths. Inside, they are always centimetres."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Yardstick(NamedTuple):
    """
    >>> INCHES.told(15.24), INCHES.told(1, 2), CENTIMETRES.told(1, 2), INCHES.figure(3.81)
    ('6"', '0.39"', '1.00 cm', '1.5')
    """

    name: str
    sign: str
    size: float

    def figure(self, length: float, places: int | None = None) -> str:
        number = length / self.size
        return f"{number:g}" if places is None else f"{number:.{places}f}"

    def told(self, length: float, places: int | None = None) -> str:
        return self.figure(length, places) + self.sign


CENTIMETRES, INCHES = Yardstick("cm", " cm", 1.0), Yardstick("inches", '"', 2.54)


def yardstick_of(header: Mapping[str, Any]) -> Yardstick:
    """That of a record or a scene."""
    return INCHES if header.get("unit") == "in" else CENTIMETRES
