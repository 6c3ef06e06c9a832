"""Lengths as players write them."""

import numbers
import re
import sys

CENTIMETRES = {"cm": 1.0, "mm": 0.1, "m": 100.0, "in": 2.54, '"': 2.54, "ft": 30.48, "'": 30.48}
_SPELLINGS = {
    "inch": "in",
    "inches": "in",
    "foot": "ft",
    "feet": "ft",
    "″": '"',
    "”": '"',
    "\N{PRIME}": "'",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "''": '"',
    "": "cm",
    **{
        f"{prefix}{word}": f"{prefix[:1]}m"
        for prefix in ("", "centi", "milli")
        for word in ("metre", "metres", "meter", "meters")
    },
}
_LENGTH = re.compile(r"\s*([-+\N{MINUS SIGN}]?(?:\d+(?:[.,]\d*)?|[.,]\d+))\s*(\S*)\s*")


def centimetres(length: object) -> float:
    """A number of centimetres, or text with a unit, in centimetres.

    >>> [centimetres(length) for length in (6, "12in", "32 mm", "4ft", "30,5 cm")]
    [6.0, 30.48, 3.2, 121.92, 30.5]
    """
    if isinstance(length, numbers.Real) and not isinstance(length, bool):
        return _finite(length)
    match = _LENGTH.fullmatch(length.lower()) if isinstance(length, str) else None
    if match is None or (unit := _SPELLINGS.get(match[2], match[2])) not in CENTIMETRES:
        raise ValueError(f"{length!r} is not a length: write centimetres, or as '12in' or '32mm'")
    number = match[1].replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", number):
        raise ValueError(f"{length!r} could mean thousands or decimals: use a point or no mark")
    return round(_finite(float(number.replace(",", ".")) * CENTIMETRES[unit]), 10)


def is_bare(length: object) -> bool:
    """Whether a sound length has no unit, and would be another length in another unit.

    >>> [is_bare(length) for length in (6, "6,5", "6cm", 0)]
    [True, True, False, False]
    """
    match = _LENGTH.fullmatch(length) if isinstance(length, str) else None
    return not (match and match[2]) and centimetres(length) != 0


def _finite(length: numbers.Real | float) -> float:
    if not abs(length) <= sys.float_info.max:  # type: ignore[operator]
        raise ValueError(f"a length must be a finite number, not {length!s:.20}")
    return float(length)
