"""Checking what a file holds against a schema, and saying what to mend."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from typing import Annotated, Any, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field

from terrain.errors import FileError
from terrain.lengths import centimetres
from terrain.limits import LONGEST, SHORTEST
from terrain.spelling import near_miss

_MOST_FAULTS_SHOWN = 8
# How pydantic names one form of a union, among the keys that lead to a fault.
_FORM = re.compile(r"[a-z-]+\[.*\]|constrained-[a-z]+|int|float|str|bool")

_Fault = Mapping[str, Any]

_MEASURED = BeforeValidator(centimetres, json_schema_input_type=float | str)


def _measurable(size: float) -> float:
    if size < SHORTEST:
        raise ValueError(f"should be at least {SHORTEST:g} cm, not {size:g}")
    return size


Coordinate = Annotated[float, _MEASURED, Field(ge=-LONGEST, le=LONGEST)]
Length = Annotated[float, _MEASURED, Field(ge=0, le=LONGEST)]
Size = Annotated[float, _MEASURED, Field(gt=0, le=LONGEST), AfterValidator(_measurable)]
Degrees = Annotated[float, Field(ge=-720, le=720)]
Spot = tuple[Coordinate, Coordinate]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


def suggestion(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown word: its likeliest spelling, or else the choices."""
    choices = list(known)
    plain = {choice.lower(): choice for choice in reversed(choices)}
    if close := difflib.get_close_matches(str(word).strip().lower()[:200], plain, n=1):
        return f"did you mean {plain[close[0]]!r}?"
    shown = ", ".join(c if c.isprintable() else repr(c) for c in choices[:20]) + (
        ", ..." if len(choices) > 20 else ""
    )
    return f"choose from {shown}" if choices else "there are none"


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """
    >>> unknown("key", "sped", ["speed", "save"])
    "unknown key 'sped': did you mean 'speed'?"
    """
    return f"unknown {what} {word!r:.210}: {suggestion(word, known)}"


class Schema(pydantic.BaseModel):
    """A table of a file. A key that it does not know is an error, never dropped."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            known = cls.model_fields
            strangers = [str(key) for key in given if key not in known]
            if shown := strangers[:_MOST_FAULTS_SHOWN]:
                raise ValueError("; ".join(unknown("key", k, known) for k in shown))
            # A tag may be for a part of a figure, such as `mount_places`, so only slips are faults.
            for key in tagged if isinstance(tagged := given.get("sources"), Mapping) else ():
                if key not in known and (meant := near_miss(str(key), given)):
                    raise ValueError(f"sources: {unknown('key', str(key), [meant])}")
        return given


Checked = TypeVar("Checked", bound=pydantic.BaseModel)


def validated(schema: type[Checked], data: object, source: object) -> Checked:
    """`data` as a schema's object, or one error that gives the source, each key and its fix."""
    try:
        return schema.model_validate(data)
    except pydantic.ValidationError as error:
        meant = list(_meant(error.errors()))
        told = [*_slips(meant, data), *map(_described, meant)]
        faults = [f"{source}: {fault}" for fault in told]
        if len(faults) > _MOST_FAULTS_SHOWN:
            faults[_MOST_FAULTS_SHOWN:] = [f"and {len(faults) - _MOST_FAULTS_SHOWN} more"]
        raise FileError("\n".join(faults)) from None


def refuse(faults: Iterable[str], source: object) -> None:
    """Raise if there are any faults, and tell the first few. The rest are never worked out."""
    if shown := [f"{source}: {fault}" for fault in islice(faults, _MOST_FAULTS_SHOWN + 1)]:
        shown[_MOST_FAULTS_SHOWN:] = ["and more"] * (len(shown) > _MOST_FAULTS_SHOWN)
        raise FileError("\n".join(shown))


def _meant(faults: Iterable[_Fault]) -> Iterator[_Fault]:
    """A value that may take several forms fails as each. Only the likeliest is worth telling."""
    for _, group in groupby(faults, lambda fault: _fork(fault)[0]):
        alike = list(group)
        form = _fork(max(alike, key=_nearness))[1]
        yield from (fault for fault in alike if _fork(fault)[1] == form)


def _slips(faults: Iterable[_Fault], data: Any) -> Iterator[str]:
    """A change to a built-in entry, with its name misspelt, looks like a new one with gaps."""
    gaps = (f["loc"][:2] for f in faults if f["type"] == "missing" and len(f["loc"]) == 3)
    for section, name in islice(dict.fromkeys(gaps), _MOST_FAULTS_SHOWN):
        entries = data.get(section) if isinstance(data, Mapping) and section != "sides" else None
        if isinstance(entries, Mapping) and (meant := near_miss(name, entries.keys() - {name})):
            yield f"{section}.{name}: is taken for a new entry: did you mean {meant!r}?"


def _is_form(step: str | int) -> bool:
    return bool(_FORM.fullmatch(str(step)))


def _fork(fault: _Fault) -> tuple[tuple[str | int, ...], str | None]:
    """The way to the first value that has several forms, and the one that was tried."""
    way = fault["loc"]
    return next(((way[:n], step) for n, step in enumerate(way) if _is_form(step)), (way, None))


def _nearness(fault: _Fault) -> tuple[int, bool]:
    """A fault deep within a form, or in more than its type, shows that the form was meant."""
    return len(fault["loc"]), not fault["type"].endswith(("_type", "literal_error"))


def _described(fault: _Fault) -> str:
    steps = [step for step in fault["loc"] if step != "[key]" and not _is_form(step)]
    given = fault["input"]
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if fault["type"] == "missing":
        step = steps.pop()
        message = f"the key {step!r} is missing" if isinstance(step, str) else "has too few items"
    elif fault["type"] == "literal_error" and isinstance(given, str) and "'" in message:
        message = unknown("value", given, fault["ctx"]["expected"].split("'")[1::2])
    elif fault["type"] == "string_pattern_mismatch":
        message = f"{given!r:.210} has a character that is not allowed here"
    elif fault["type"] in ("model_type", "dict_type"):
        message = "should be a table of keys"
    elif fault["type"] != "value_error" and not isinstance(given, dict | list):
        message += f", not {given!r:.60}"
    # Players count from 1.
    place = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps)
    return f"{place.lstrip('.')}: {message}" if place else str(message)
