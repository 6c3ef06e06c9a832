"""What an army costs, and which cards it may have."""

from collections import Counter
from collections.abc import Iterator

from sim.engine.bills import Bill
from sim.games.epic2.figures import CardSchema
from sim.games.epic2.schema import EntrySchema, ScenarioSchema
from sim.games.epic2.titans.fitting import suits_a_turret
from terrain.validation import unknown

_MOST = {"support": 5, "special": 1}
_LARGEST_STRONGHOLD = 15.0
# Those that do not take the usual orders.
_APART = frozenset(("flier", "drifts", "emplaced"))


def card_of(entry: EntrySchema, data: ScenarioSchema) -> CardSchema:
    """An entry's card, with the troops that it puts in place of the card's own."""
    if entry.models:
        points, count = entry.points or 0, sum(entry.models.values())
        return CardSchema(
            points=points,
            break_point=(count + 1) // 2,
            victory_points=-(-points // 100),
            detachments=[entry.models],
        )
    card = data.cards[str(entry.card)]
    if entry.troops:
        return card.model_copy(update={"detachments": [{troop: 1} for troop in entry.troops]})
    return card


def name_of(entry: EntrySchema, data: ScenarioSchema) -> str:
    if entry.models:
        return ", ".join(f"{count} {troop}" for troop, count in entry.models.items())
    return data.cards[str(entry.card)].name or str(entry.card)


def bill(data: ScenarioSchema, side: str) -> Bill:
    """A defender pays double for all but fortifications ("Assault!")."""
    items = []
    for entry in data.sides[side].cards:
        card = card_of(entry, data)
        double = side == data.defender and card.kind != "fortification"
        items.append((name_of(entry, data) + " (double)" * double, card.points * (1 + double)))
    return Bill(data.sides[side].name or side, items, data.points)


def faults_in_entry(entry: EntrySchema, data: ScenarioSchema) -> Iterator[str]:
    strangers = [troop for troop in entry.models or entry.troops or () if troop not in data.troops]
    if strangers or (entry.card and entry.card not in data.cards):
        yield from (unknown("troop", troop, data.troops) for troop in strangers)
        if entry.card and entry.card not in data.cards:
            yield unknown("card", entry.card, data.cards)
        return
    card = card_of(entry, data)
    if entry.troops:
        yield from _faults_in_troops(entry, data)
    for models in card.detachments:
        troops = [data.troops[troop] for troop in models]
        if any(troop.hull for troop in troops) and sum(models.values()) > 1:
            yield "a Titan or Gargant is a detachment by itself"
        elif len({_APART.intersection(troop.abilities) for troop in troops}) > 1:
            yield "fliers, Silver Towers and turrets cannot share a detachment with other troops"
    pieces = card.pieces
    if (entry.turret or entry.size) and not (pieces and pieces.turret):
        yield "'turret' and 'size' are only for a stronghold"
    elif max(entry.size or [0]) > _LARGEST_STRONGHOLD or min(entry.size or [3]) < 3:
        yield f"a stronghold is from 3 to {_LARGEST_STRONGHOLD:g} cm square"
    elif turret := entry.turret or (pieces and pieces.turret):
        suitable = [name for name, weapon in data.weapons.items() if suits_a_turret(weapon)]
        if turret not in suitable:
            yield unknown("weapon for a turret", turret, suitable)
    if pieces and entry.mounted:
        yield "'mounted' is not for a fortification"
    if pieces and entry.at is not None and len(entry.at) > pieces.count:
        yield f"'at' has {len(entry.at)} places, and the card has {pieces.count} pieces"


def _faults_in_troops(entry: EntrySchema, data: ScenarioSchema) -> Iterator[str]:
    printed = data.cards[str(entry.card)] if entry.card else None
    own = [troop for models in printed.detachments for troop in models] if printed else []
    hulls = {data.troops[troop].hull for troop in (*own, *(printed.bounties if printed else ()))}
    if not hulls or None in hulls:
        yield "'troops' is only for a card of Titans or Gargants"
    elif len(entry.troops or ()) != len(own):
        yield f"'troops' needs {len(own)}, one for each model of the card"
    else:
        wanted = " or ".join(sorted(map(str, hulls)))
        for troop in entry.troops or ():
            if data.troops[troop].hull not in hulls:
                yield f"{troop!r} is not a {wanted}"


def faults_in_army(data: ScenarioSchema, side: str) -> Iterator[str]:
    """Support and special cards belong to the last company card before them."""
    cost = bill(data, side)
    if data.points is not None and cost.total > data.points:
        yield f"cards: are {cost.total - data.points} points over. {cost}"
    if data.options.free_choice:
        return
    entries, free = data.sides[side].cards, "or set options.free_choice"
    cards = [card_of(entry, data) for entry in entries]
    armies = {_army_of(card, data) for card in cards if card.kind == "company"}
    attached: Counter[str] | None = None
    for number, (entry, card) in enumerate(zip(entries, cards, strict=True), 1):
        where = f"cards[{number}]: {name_of(entry, data)}"
        if card.kind == "company":
            attached = Counter()
        elif card.kind in _MOST and attached is None:
            yield f"{where} needs a company card before it: add one, {free}"
        elif card.kind in _MOST and attached is not None:
            attached[card.kind] += 1
            if attached[card.kind] > _MOST[card.kind]:
                limit = f"a company's limit of {_MOST[card.kind]} {card.kind}"
                yield f"{where} is past {limit}: add a company before it, {free}"
        if card.needs and card.needs not in armies:
            yield f"{where} needs a company of {card.needs}: add one, {free}"
        if card.unique and entry.card in [each.card for each in entries[: number - 1]]:
            yield f"{where} can be taken only once"


def _army_of(card: CardSchema, data: ScenarioSchema) -> str:
    return data.troops[next(iter(card.detachments[0]))].army
