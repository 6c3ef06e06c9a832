"""Names as rosters spell them, which is never twice the same."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import lru_cache

_LONGEST_NAME = 100
_SAME = {"w": "with", "armor": "armour", "sabers": "sabres"}
_MARKS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d\u2033", '"')
    | {"^": None, "\xa0": " "}
)


def tidy(name: str) -> str:
    r"""One line of printable text.

    >>> tidy(" Boss\x1b\n Nob ")
    'Boss Nob'
    """
    shown = "".join(c if c.isprintable() else " " for c in name[: 4 * _LONGEST_NAME])
    return " ".join(shown.split())[:_LONGEST_NAME].strip()


def plain(text: str) -> str:
    """In lower case, with plain dashes and quotes, and without New Recruit's marks of emphasis.

    >>> plain("^^**Anti\u2011Fly**^^ 4+")
    'anti-fly 4+'
    """
    return text.translate(_MARKS).replace("**", "").lower().strip()


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """What two spellings of one name share.

    >>> words("Hellblaster Squad [Legends]") == words("HELLBLASTERS")
    True
    """
    bare = unicodedata.normalize("NFKD", re.sub(r"\[[^][]*\]", " ", plain(name)))
    found = re.findall(r"[\w']+", "".join(c for c in bare if not unicodedata.combining(c)))
    kept = [_SAME.get(word, word) for word in found if word != "squad"]
    return tuple(word[:-1] if len(word) > 2 and word[-1] in "sz" else word for word in kept)


def is_a(phrase: str, keywords: Iterable[str]) -> bool:
    """Whether a phrase is made wholly of some keywords.

    >>> [is_a(p, ["orks", "jump pack"]) for p in ("Orks Jump Pack", "Orks Infantry", "Pack")]
    [True, False, False]
    """
    wanted, known, ends = words(phrase)[:_LONGEST_NAME], set(map(words, keywords)), [0]
    for end in range(1, len(wanted) + 1):
        if any(wanted[start:end] in known for start in ends):
            ends.append(end)
    return ends[-1] == len(wanted) > 0


def slug(name: str) -> str:
    """
    >>> slug("Overlord's blade"), slug("?")
    ('overlords-blade', 'unnamed')
    """
    return "-".join(re.findall(r"\w+", plain(name).replace("'", "")))[:60].strip("-") or "unnamed"


def unused(name: str, taken: Container[str], joint: str = "-") -> str:
    found, number = name, 1
    while found in taken:
        number += 1
        found = f"{name}{joint}{number}"
    return found
