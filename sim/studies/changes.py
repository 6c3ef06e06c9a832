"""How one scenario differs from another, in words."""

from collections.abc import Iterator
from typing import Any


def changes(old: Any, new: Any, key: str = "") -> Iterator[str]:
    """Where two scenarios differ.

    >>> list(changes({"sides": {"a": {"at": [1, 2]}}}, {"sides": {"a": {"at": [1, 3]}}}))
    ["the scenario's sides.a.at was [1, 2], and is now [1, 3]"]
    >>> list(changes({"about": "long " * 9}, {"title": "long " * 9}))
    ["the scenario's about is gone", "the scenario's title is new"]
    """
    where = f"the scenario's {key}"
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from changes(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
        # Only these orders matter: they seat the commanders and number the models.
        if key.endswith(("sides", "models")) and old == new and list(old) != list(new):
            yield f"{where} are in another order"
    elif isinstance(old, list) and isinstance(new, list) and old and isinstance(old[0], dict):
        if len(old) != len(new):
            yield f"{where} had {len(old)} entries, and now has {len(new)}"
        else:
            for number, pair in enumerate(zip(old, new, strict=True), 1):
                yield from changes(*pair, f"{key}[{number}]")
    elif old != new:
        was, now = ("not given" if each is None else repr(each) for each in (old, new))
        brief = max(len(was), len(now)) <= 40
        whole = "is new" if old is None else "is gone" if new is None else "has changed"
        yield f"{where} was {was}, and is now {now}" if brief else f"{where} {whole}"
