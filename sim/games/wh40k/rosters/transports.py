"""What a transport may carry, from the few set phrases in which datasheets say it."""

import re
from typing import Any

from sim.games.wh40k.figures import MOST_MODELS
from sim.games.wh40k.rosters.words import words

_LIST = r"([\w' ,/-]{1,300}?)"
_CAPACITY = re.compile(rf"transport capacity of ([0-9]{{1,3}}) (?:{_LIST} )?(?:models?\b|(?=\.|$))")
_ALSO = re.compile(rf"^ and ([1-9]) {_LIST} models?\b")
_ONLY = re.compile(rf"\bit can only transport {_LIST} models\b")
_BARS = re.compile(rf"(?:\bit cannot transport|^ \(excluding) {_LIST}(?: models\b|(?=\.|$))")
_BULK = re.compile(rf"\b(?:each )?{_LIST} models? takes? up the space of ([1-9]) models\b")
_LONGEST_KEYWORD = 6


def hold_of(text: str) -> tuple[dict[str, Any] | None, bool]:
    """A transport's entry, and whether it holds all that the text says.

    >>> hold_of("transport capacity of 9 squat infantry models. it cannot transport a or b models")
    ({'capacity': 9, 'carries': ['squat infantry'], 'bars': ['a', 'b'], 'bulky': {}}, True)
    """
    match = _CAPACITY.search(text)
    if not match or not 0 < int(match[1]) <= MOST_MODELS:
        return None, False
    capacity, carries, rest = int(match[1]), _keywords(match[2] or ""), text[match.end() :]
    if also := _ALSO.search(rest):
        capacity, carries = capacity + int(also[1]), carries + _keywords(also[2])
    if only := _ONLY.search(rest):
        carries = _keywords(only[1])
    bars = [word for listed in _BARS.findall(rest) for word in _keywords(listed)]
    rest = _BARS.sub(".", _ONLY.sub(".", rest))
    sizes = _BULK.findall(rest.replace(" and each ", ". each "))
    bulky = {word: int(size) for listed, size in sizes for word in _keywords(listed)}
    hold = {"capacity": capacity, "carries": carries or ["infantry"], "bars": bars, "bulky": bulky}
    return hold, not words(_BULK.sub("", rest.replace(" and each ", ". each ")))


def _keywords(listed: str) -> list[str]:
    found = (each.strip().removeprefix("each ") for each in re.split(r",|/|\b(?:or|and)\b", listed))
    return [each for each in found if 0 < len(words(each)) <= _LONGEST_KEYWORD and len(each) < 80]
