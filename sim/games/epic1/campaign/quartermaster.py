"""Spends the downtime of an Order that no player runs by hand."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from sim.engine.errors import IllegalAnswerError
from sim.games.epic1.campaign import parts, salvage, workshop
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Order, Titan
from sim.games.epic1.titans.chassis import MOUNTS, Part
from sim.games.epic1.titans.experience import Skill

_SKILLS = (Skill.ACCURACY, Skill.FAST_REACTIONS, Skill.DAMAGE_CONTROL, Skill.MARKSMANSHIP, *Skill)
_MISSILE = "warp-missile"


def spend(forge: Forge, order: Order) -> None:
    """It mends what it has, then replaces lost Titans, and only then buys missiles."""
    for crew, skill in product(order.crews, _SKILLS):
        with suppress(IllegalAnswerError):
            workshop.train(forge, order, crew, skill)
    for hulk in order.hulks[:]:
        (salvage.recover if hulk.whole else salvage.strip)(forge, order, hulk)
    if order.may_appeal:
        workshop.appeal(forge, order, best_appeal(order))
    titans = sorted(order.titans, key=lambda titan: -forge.rating(titan.pattern))
    for titan in titans:
        for part, mount in list(_missing(forge, titan)):
            with suppress(IllegalAnswerError):
                workshop.fit(forge, order, titan, part, mount)
    _replace_losses(forge, order)
    if len(order.titans) >= len(order.establishment) and _MISSILE not in order.stores:
        with suppress(IllegalAnswerError):
            workshop.buy(forge, order, _MISSILE)
    use_spares(forge, order)


def use_spares(forge: Forge, order: Order) -> None:
    for part in order.stores[:]:
        _find_a_use(forge, order, part)


def best_appeal(order: Order) -> int:
    """The sum with the highest expected return. A refusal costs nothing."""

    def expected(extra: int) -> int:
        needs = workshop.needed_for(order, extra)
        return extra * sum(a + b >= needs for a, b in product(range(1, 7), repeat=2))

    step = workshop.PER_POINT
    sure = max(order.honour + 2 - workshop.GRANTED, 0)  # two dice cannot refuse so many steps
    return max(range(step * sure + step - 1, step * (order.honour + 8), step), key=expected)


def _missing(forge: Forge, titan: Titan) -> Iterator[tuple[str, Part | None]]:
    now, pattern = titan.design, titan.pattern
    yield from [(parts.MIND, None)] * (not titan.has_mind)
    yield from [(parts.SHIELD, None)] * (pattern.shields - now.shields)
    for mount in MOUNTS:
        wanted = [] if parts.held(forge, now, mount) else parts.held(forge, pattern, mount)
        yield from ((part, mount) for part in wanted if not forge.is_missile(part))
    yield from (
        (each, None) for each in (Counter(pattern.devices) - Counter(now.devices)).elements()
    )


def _replace_losses(forge: Forge, order: Order) -> None:
    """With the dearest of its own kinds that it can afford."""
    prices = {name: workshop.price_of(forge, name) for name in order.establishment}
    while len(order.titans) < len(order.establishment):
        if not (affordable := [name for name, cost in prices.items() if cost <= order.armoury]):
            return
        workshop.buy(forge, order, max(affordable, key=prices.__getitem__))


def _find_a_use(forge: Forge, order: Order, part: str) -> None:
    """Fit a spare to the first Titan that it does not slow down, or rob of a gun's place."""
    for titan, mount in product(order.titans, [None] if part in parts.SYSTEMS else MOUNTS):
        with suppress(IllegalAnswerError):
            now = parts.fitted(forge, titan, part, mount).design
            reserved = mount and any(mount is place for _, place in _missing(forge, titan))
            if not reserved and forge.variant(now)[1] >= forge.variant(titan.design)[1]:
                workshop.fit(forge, order, titan, part, mount)
                return
