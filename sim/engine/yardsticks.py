"""The unit in which a game tells its lengths. Inside, they are always centimetres."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_SQUARES = "squares"


class Yardstick(NamedTuple):
    """
    >>> INCHES.told(15.24), INCHES.told(1, 2), CENTIMETRES.told(1, 2), INCHES.figure(3.81)
    ('6"', '0.39"', '1.00 cm', '1.5')
    >>> squares = yardstick_of({"square": 3})
    >>> squares.told(9, 2), squares.told(3), INCHES.place(2.54, 12.7)
    ('3 squares', '1 square', '(1.0, 5.0)')
    """

    name: str
    sign: str
    size: float

    def figure(self, length: float, places: int | None = None) -> str:
        number = length / self.size
        return f"{number:g}" if places is None else f"{number:.{places}f}"

    def told(self, length: float, places: int | None = None) -> str:
        if self.name == _SQUARES:  # these are counted, never measured
            count = self.figure(length, 0)
            return count + self.sign.removesuffix("s" * (count == "1"))
        return self.figure(length, places) + self.sign

    def place(self, x: float, y: float) -> str:
        return f"({self.figure(x, 1)}, {self.figure(y, 1)})"


CENTIMETRES, INCHES = Yardstick("cm", " cm", 1.0), Yardstick("inches", '"', 2.54)


def yardstick_of(header: Mapping[str, Any]) -> Yardstick:
    """That of a record or a scene."""
    if square := header.get("square"):
        return Yardstick(_SQUARES, f" {_SQUARES}", square)
    return INCHES if header.get("unit") == "in" else CENTIMETRES
