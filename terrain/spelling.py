"""Reading names as people type them: "Land Raider" and "LAND_RAIDER" are both "land-raider"."""

import difflib
import re
import types
import typing
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel

from terrain.errors import FileError

_PROSE = frozenset({"name", "title", "about", "unsupported", "notes", "assumed", "inert", "rule"})
_VERBATIM = frozenset({"map", "roster", "coordinates", "height_from"})
_OWN_NAMES = frozenset({"id", "side"})
"""Keys whose values the file's author coins, and so are the keys of `_OWN_TABLES`."""
_OWN_TABLES = frozenset({"sides", "orders"})
_NUMBERED = frozenset({"aboard", "leads"})
"""Keys that may name what a game numbers itself, such as I5 or I5a."""


def near_miss(word: str, known: Collection[str]) -> str | None:
    """What was probably meant, where a file is free to coin words of its own.

    >>> [near_miss(word, ["rubble", "building"]) for word in ("rubbel", "rubble", "hedge")]
    ['rubble', None, None]
    """
    if word in known:
        return None
    return next(iter(difflib.get_close_matches(word, known, n=1, cutoff=0.8)), None)


def folded(word: str) -> str:
    """What is left of a name without its case, accents, apostrophes and kinds of space.

    >>> folded(" Tännhauser's  Bones"), folded("FIRST_FIRE")
    ('tannhausers-bones', 'first-fire')
    """
    letters = unicodedata.normalize("NFKD", word.casefold())
    bare = re.sub(r"[\u0300-\u036f'\u2019]", "", letters)
    return re.sub(r"[\s_\-\u2010-\u2015]+", "-", bare.strip())


def spelt_as(word: str, known: Iterable[str]) -> str:
    """The one known word that a word stands for, or else the word itself.

    >>> spelt_as("r1A", ["R1a", "R1b"]), spelt_as("A", ["a", "A"]), spelt_as("é", ["e", "E"])
    ('R1a', 'A', 'é')
    """
    key, words = folded(word), dict.fromkeys(known)
    matches = [each for each in words if folded(each) == key] if word not in words else []
    return matches[0] if len(matches) == 1 else word


def words_in(data: object) -> Iterator[str]:
    """Every key and value of some data that another file could refer to."""
    if isinstance(data, Mapping):
        for key, value in data.items():
            if key not in _PROSE and key != "sources":
                yield key
                yield from words_in(value)
    elif isinstance(data, list):
        for each in data:
            yield from words_in(each)
    elif isinstance(data, str):
        yield data


class Lexicon:
    """Known words, by their folded forms."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._spellings: dict[str, list[str]] = {}
        for word in dict.fromkeys(words):
            self._spellings.setdefault(folded(word), []).append(word)

    def find(self, word: str) -> str | None:
        """Of several spellings that differ from a word, the plainest is taken."""
        key = folded(word)
        spellings = self._spellings.get(key, [])
        preferred = (each for each in (word, key) if each in spellings)
        return next(preferred, spellings[0] if len(spellings) == 1 else None)


def respelt(
    data: Mapping[str, Any], schema: type[BaseModel], built_in: Lexicon, source: object
) -> dict[str, Any]:
    """A file's data, with keys, choices and names spelt as the schema and the game have them.

    Names that the file coins keep their spelling, and other mentions of them take it. Whatever
    matches nothing is left for validation to refuse.
    """
    keys: list[str] = []
    coined = list(_coined(data, keys))
    speller = _Speller(Lexicon(coined), built_in, Lexicon(keys), source)
    whole: dict[str, Any] = speller.value(data, schema, "")
    return whole


def _coined(data: object, entries: list[str], depth: int = 0) -> Iterator[str]:
    """The names of sides and models. `entries` gains those of cards, weapons and so on."""
    for each in data if isinstance(data, list) else ():
        yield from _coined(each, entries, depth + 1)
    for key, value in data.items() if isinstance(data, Mapping) else ():
        if folded(key) in _OWN_NAMES and isinstance(value, str):
            yield _tidy(value)
        elif not depth and isinstance(value, Mapping) and folded(key) in _OWN_TABLES:
            yield from map(_tidy, value)
        elif not depth and isinstance(value, Mapping):
            entries += [_tidy(name) for name in value if isinstance(value[name], Mapping)]
        yield from _coined(value, entries, depth + 1)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def _forms(annotation: Any) -> list[Any]:
    """The types that an annotation allows, without their constraints."""
    if get_origin(annotation) is Annotated:
        return _forms(get_args(annotation)[0])
    if get_origin(annotation) in (typing.Union, types.UnionType):
        return [form for each in get_args(annotation) for form in _forms(each)]
    return [annotation]


class _Speller:
    def __init__(self, own: Lexicon, built_in: Lexicon, entries: Lexicon, source: object) -> None:
        self._own, self._entries, self._source = own, (built_in, entries), source

    def value(self, given: Any, annotation: Any, place: str) -> Any:
        forms, key = _forms(annotation), place.rpartition(".")[2]
        if isinstance(given, Mapping):
            return self._table(given, forms, place)
        if isinstance(given, list):
            items = [get_args(form)[0] for form in forms if get_origin(form) is list]
            return [self.value(each, items[0] if items else Any, place) for each in given]
        if not isinstance(given, str) or key in _VERBATIM:
            return given
        if place == "game":
            return folded(given)
        if choice := Lexicon(_choices(forms)).find(given):
            return choice
        if key in _PROSE or key == "id":
            return _tidy(given)
        if key == "kind":  # any word will do for one, so a capital would go unnoticed
            return _found(given, self._entries) or folded(given)
        numbered = key in _NUMBERED and re.fullmatch(r"[a-z]\d+[a-z]*", folded(given))
        fallback = numbered[0].capitalize() if numbered else _tidy(given)
        return _found(given, (self._own, *self._entries)) or fallback

    def _table(self, given: Mapping[str, Any], forms: list[Any], place: str) -> dict[str, Any]:
        model = next((form for form in forms if _is_subclass(form, BaseModel)), None)
        fields = {name: f.annotation for name, f in model.model_fields.items()} if model else {}
        kinds = next((get_args(form) for form in forms if get_origin(form) is dict), (Any, Any))
        table: dict[str, Any] = {}
        spellings: dict[str, str] = {}
        for key, value in given.items():
            if model:
                name = spelt_as(key, [*fields, "like"])
            elif place in _OWN_TABLES:
                name = _tidy(key)
            else:
                choices = Lexicon(_choices(_forms(kinds[0])))
                name = _found(key, (choices, *self._entries)) or _tidy(key)
            if spellings.setdefault(name, key) != key:
                fault = f"{spellings[name]!r} and {key!r} are the same name: keep one"
                raise FileError(f"{self._source}: {place + ': ' if place else ''}{fault}")
            inner = f"{place}.{name}".removeprefix(".")
            table[name] = self.value(value, fields.get(name, kinds[1]), inner)
        return table


def _found(word: str, lexicons: Iterable[Lexicon]) -> str | None:
    return next(filter(None, (lexicon.find(_tidy(word)) for lexicon in lexicons)), None)


def _choices(forms: list[Any]) -> list[str]:
    literals = [each for form in forms if get_origin(form) is Literal for each in get_args(form)]
    members = [each.value for form in forms if _is_subclass(form, Enum) for each in form]
    return [each for each in (*literals, *members) if isinstance(each, str)]


def _is_subclass(form: Any, base: type) -> bool:
    return isinstance(form, type) and issubclass(form, base)
