"""A roster file, zipped or not, XML or JSON, as one tree of selections."""

import io
import json
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from sim.games.wh40k.figures import MOST_MODELS
from sim.games.wh40k.rosters.words import tidy
from terrain import FileError
from terrain.files import decoded
from terrain.limits import DEEPEST_SELECTION, MOST_SELECTIONS
from terrain.limits import LARGEST_ROSTER as LARGEST
from terrain.parsing import json_fault

_MOST_PARTS = 300_000
_MOST_OF_A_KIND = 200
_LONGEST_TEXT = 4000
_TENTH = "sys-352e-adc2-7639-d6a9"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


class Profile(NamedTuple):
    """The figures of a model or a weapon, or the text of an ability or a "rule"."""

    name: str
    kind: str
    values: dict[str, str]

    @property
    def of_model(self) -> bool:
        return {"t", "w"} <= self.values.keys()

    @property
    def of_weapon(self) -> bool:
        return {"a", "s", "d"} <= self.values.keys() and not self.of_model

    @property
    def text(self) -> str:
        return "\n".join(self.values.values())[:_LONGEST_TEXT]


@dataclass(frozen=True, eq=False)
class Selection:
    """The roster, a force, a unit, a model or an upgrade. Its `number` is the total in its unit."""

    id: str
    name: str
    kind: str
    number: int
    group: str
    nickname: str
    leading: str
    """The id of the unit that it is attached to, which New Recruit may record."""
    cost: float
    categories: tuple[str, ...]
    profiles: tuple[Profile, ...]
    children: tuple["Selection", ...]

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def points(self) -> int:
        return round(sum(each.cost for each in self.walk()))


def read_tree(path: Path) -> Selection:
    """The roster in a file. Its own `cost` is the total that the file states."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if data.startswith(b"PK") and len(data) <= LARGEST:
        data = _unpacked(data, path)
    if len(data) > LARGEST:
        raise FileError(f"{path}: holds over {LARGEST // 2**20} MB, which is too much for a roster")
    try:
        root = _parsed(decoded(data, path, fallback="cp1252").lstrip("\ufeff \t\n"), path)
    except RecursionError:
        raise FileError(f"{path}: is nested too deeply") from None
    _check_system(root, path)
    return _Reader(path).selection(root, "roster", 0)


def _unpacked(data: bytes, path: Path) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [
                each
                for each in archive.infolist()
                if not re.search(r"(^|/)(__MACOSX/|\._|\.DS_Store)|/$|^$", each.filename)
            ]
            files = [each for each in files if each.filename.lower().endswith(".ros")] or files
            # Only these two can be unpacked a little at a time.
            plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if len(files) != 1:
                fault = f"is a zip of {len(files)} files, and should hold one roster"
            elif files[0].flag_bits & 1 or files[0].compress_type not in plain:
                fault = "has a password, or is packed in an unusual way: unpack it first"
            else:
                with archive.open(files[0]) as member:
                    return member.read(LARGEST + 1)
    except (*_ZIP_FAULTS, NotImplementedError, OverflowError):
        fault = "is a damaged zip: export the roster again"
    raise FileError(f"{path}: {fault}")


def _parsed(text: str, path: Path) -> dict[str, Any]:
    if sum(map(text.count, "<{[")) > _MOST_PARTS:
        raise FileError(f"{path}: has over {_MOST_PARTS:,} parts, which is too many for a roster")
    root: Any = None
    try:
        if text.startswith("<"):
            element = ElementTree.fromstring(text, forbid_dtd=True)
            root = {_tag(element): _as_json(element)}
        elif text.startswith("{"):
            root = json.loads(text)
            root = {"roster": root} if "forces" in root else root
    except DefusedXmlException:
        raise FileError(f"{path}: has a DTD or XML entities, which are refused") from None
    except (ParseError, ValueError) as error:
        fault = f"is not valid XML: {error}" if text.startswith("<") else json_fault(error)
        raise FileError(f"{path}: {fault}") from None
    if not (root and (found := _listed(root.get("roster"), "roster"))):
        raise FileError(f"{path}: is not a roster from BattleScribe or New Recruit")
    return found[0]


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _as_json(element: Element) -> dict[str, Any]:
    """In the form that New Recruit exports."""
    parts = {_tag(part): [_as_json(each) for each in part] or part.text for part in element}
    return {**element.attrib, **parts, "$text": element.text}


def _listed(given: Any, one: str) -> list[dict[str, Any]]:
    """Converters from XML wrap a list in its items' name, and drop the list round a lone item."""
    if isinstance(given, dict):
        given = given.get(one, given)
    return [e for e in (given if isinstance(given, list) else [given]) if isinstance(e, dict)]


def _text(node: dict[str, Any], *keys: str) -> str:
    values = (node.get(key) for key in keys)
    found = (str(value) for value in values if isinstance(value, str | int | float))
    return next(filter(None, found), "")[:_LONGEST_TEXT].strip()


def _check_system(root: dict[str, Any], path: Path) -> None:
    name = tidy(_text(root, "gameSystemName"))
    ours = re.search(r"40[,. ]?000|40k", name, re.I) and re.search(
        r"(?i)\b(10(th|e)?|tenth)\b", name
    )
    another = re.search(r"\b(?!10)\d+(st|nd|rd|th)\b", name)
    if not ours and (another or _text(root, "gameSystemId") != _TENTH):
        raise FileError(
            f"{path}: is a roster for {name or 'a game that it does not name'}:"
            " only Warhammer 40,000 10th Edition can be read"
        )


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path, self.count = path, 0

    def selection(self, node: dict[str, Any], kind: str, depth: int) -> Selection:
        self.count += 1
        if depth > DEEPEST_SELECTION:
            raise FileError(f"{self.path}: is nested too deeply")
        if self.count > MOST_SELECTIONS:
            raise FileError(f"{self.path}: has over {MOST_SELECTIONS:,} selections")
        name = tidy(_text(node, "name")) or "Unnamed"
        parts = [(each, "force") for each in _listed(node.get("forces"), "force")] + [
            (each, _text(each, "type").lower())
            for each in _listed(node.get("selections"), "selection")
        ]
        children = [self.selection(each, sort, depth + 1) for each, sort in parts]
        costs = [
            self._figure(_text(cost, "value") or "0", f"the cost of {name}", -1e5, 1e5)
            for cost in self._some(node, "costs", "cost")
            if _text(cost, "name").lower() in ("pts", "points", "pt")
        ]
        number = self._figure(_text(node, "number") or "1", f"the number of {name}", 0, MOST_MODELS)
        categories = self._some(node, "categories", "category")
        ties = self._some(node, "associations", "association")
        led = (_text(tie, "to") for tie in ties if "lead" in _text(tie, "name").lower())
        return Selection(
            _text(node, "id"),
            name,
            kind,
            int(number),
            tidy(_text(node, "group", "entryGroupName")),
            tidy(_text(node, "customName")),
            next(led, ""),
            sum(costs),
            tuple(tidy(_text(each, "name")) for each in categories),
            tuple(self._profiles(node)),
            tuple(child for child in children if child.number),
        )

    def _some(self, node: dict[str, Any], key: str, one: str) -> list[dict[str, Any]]:
        found = _listed(node.get(key), one)
        if len(found) > _MOST_OF_A_KIND:
            raise FileError(f"{self.path}: one entry has over {_MOST_OF_A_KIND} {key}")
        return [each for each in found if _text(each, "hidden").lower() != "true"]

    def _profiles(self, node: dict[str, Any]) -> Iterator[Profile]:
        for each in self._some(node, "profiles", "profile"):
            values = {
                _text(value, "name").lower(): _text(value, "$text", "#text", "_", "value")
                for value in self._some(each, "characteristics", "characteristic")
            }
            kind = _text(each, "typeName", "profileTypeName").lower()
            yield Profile(tidy(_text(each, "name")) or "Unnamed", kind, values)
        for each in self._some(node, "rules", "rule"):
            name = tidy(_text(each, "name")) or "Unnamed"
            yield Profile(name, "rule", {"description": _text(each, "description")})

    def _figure(self, text: str, what: str, least: float, most: float) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise FileError(
                f"{self.path}: {what} should be from {least:g} to {most:g}, not {text!r:.40}"
            )
        return value
