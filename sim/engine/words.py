"""Small turns of phrase that every game's story needs."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from string import ascii_lowercase


def counted(number: int, noun: str) -> str:
    """
    >>> counted(0, "shield"), counted(1, "shield")
    ('0 shields', '1 shield')
    """
    return f"{number} {noun}{'s' * (number != 1)}"


def outcome(winner: str | None) -> str:
    """A side's name may be singular or plural, so no sentence makes it the subject of a verb.

    >>> outcome("orks"), outcome("Sons of Horus"), outcome(None)
    ('Victory for Orks', 'Victory for Sons of Horus', 'A draw')
    """
    if not winner:
        return "A draw"
    return f"Victory for {winner.capitalize() if winner.islower() else winner}"


def listed(things: Iterable[object]) -> str:
    return ", ".join(map(str, things))


def numbered(names: Iterable[str]) -> Iterator[str]:
    """
    >>> list(numbered(["bolter", "flamer", "bolter"]))
    ['bolter', 'flamer', 'bolter-2']
    """
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}"


def letters(n: int) -> str:
    """What follows a detachment's id in that of its nth model.

    >>> letters(0), letters(25), letters(26), letters(702)
    ('a', 'z', 'aa', 'aaa')
    """
    return (letters(n // 26 - 1) if n >= 26 else "") + ascii_lowercase[n % 26]


def initials(sides: Collection[str]) -> dict[str, str]:
    """What each side's ids begin with: its initial, if they all are different letters.

    >>> initials(["marines", "orks"]), initials(["red", "rebel"]), initials(["1st", "2nd"])
    ({'marines': 'M', 'orks': 'O'}, {'red': 'A', 'rebel': 'B'}, {'1st': 'A', '2nd': 'B'})
    """
    own = [side[0].upper() for side in sides]
    usable = len(set(own)) == len(own) and all(map(str.isalpha, own))
    return {side: own[n] if usable else chr(ord("A") + n) for n, side in enumerate(sides)}
