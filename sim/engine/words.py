"""Small turns of phrase that every game's story needs."""

from collections import Counter
from collections.abc import Iterable, Iterator


def counted(number: int, noun: str) -> str:
    """
    >>> counted(0, "shield"), counted(1, "shield")
    ('0 shields', '1 shield')
    """
    return f"{number} {noun}{'s' * (number != 1)}"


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
