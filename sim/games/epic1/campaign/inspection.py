"""Opening a roster, which may have been edited by hand. A fault shows now, not after a battle."""

from collections.abc import Iterator
from pathlib import Path

from sim.engine.errors import IllegalAnswerError
from sim.games.epic1.campaign import parts, workshop
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Order, Roster
from terrain.validation import refuse, unknown


def opened(path: Path) -> Forge:
    forge = Forge(Roster.read(path), path)
    for number, order in enumerate(forge.roster.orders, 1):
        refuse(_faults_in_titans(forge, order), path)
        refuse((f"orders[{number}].{fault}" for fault in _faults_in_lists(forge, order)), path)
    return forge


def _faults_in_titans(forge: Forge, order: Order) -> Iterator[str]:
    crews = {crew.titan: crew for crew in order.crews}
    for titan in [*order.titans, *(hulk.whole for hulk in order.hulks if hulk.whole)]:
        try:
            forge.fittings(titan.design)
            forge.fittings(titan.pattern)
        except ValueError as error:
            yield f"{titan.id}{error}"
        if not workshop.suits(crews.get(titan.id), titan):
            yield f"{titan.id}: cannot have both COBRA and a crew with fast reactions"


def _faults_in_lists(forge: Forge, order: Order) -> Iterator[str]:
    for name in dict.fromkeys(order.establishment):
        if name not in forge.rules.titans:
            yield f"establishment: {unknown('Titan', name, forge.rules.titans)}"
    lying = [part for hulk in order.hulks for part in hulk.parts]
    for key, listed in (("stores", order.stores), ("hulks", lying)):
        for part in dict.fromkeys(listed):
            try:
                if (standard := parts.spelt(forge, part)) != part:
                    yield f"{key}: write {part!r} as {standard!r}"
            except IllegalAnswerError as error:
                yield f"{key}: {error.fault}"
