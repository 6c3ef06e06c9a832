"""What a force costs, and whether it may be fielded ("Buying Your Force", "Over the Top")."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sim.engine.bills import Bill
from sim.engine.words import counted
from sim.games.epic1.catalogue import standard_detachments
from sim.games.epic1.schema import DetachmentSchema, ScenarioSchema
from sim.games.epic1.titans import design
from terrain import FileError
from terrain.validation import unknown

COMMANDER = 20
# The most points overspent, and the score on which a detachment is then lost.
OVER_THE_TOP = {20: 6, 40: 5, 50: 4, 60: 3, 70: 2}


def with_standard_detachments(given: Mapping[str, Any], source: object) -> Mapping[str, Any]:
    """A file's data, with each `standard` detachment spelt out. The schema judges the rest."""
    sides, known = given.get("sides"), standard_detachments()

    def spelt_out(side: str, number: int, detachment: Any) -> Any:
        if not (isinstance(detachment, dict) and "standard" in detachment):
            return detachment
        own = dict(detachment)
        name = str(own.pop("standard"))
        if name not in known or "models" in own:
            fault = unknown("detachment", name, known) if name not in known else "remove 'models'"
            raise FileError(f"{source}: sides.{side}.detachments[{number}].standard: {fault}")
        return known[name] | own

    def filled(side: str, rules: Any) -> Any:
        if not (isinstance(rules, dict) and isinstance(rules.get("detachments"), list)):
            return rules
        listed = enumerate(rules["detachments"], 1)
        return rules | {"detachments": [spelt_out(side, n, each) for n, each in listed]}

    if not isinstance(sides, dict):
        return given
    return {**given, "sides": {side: filled(side, rules) for side, rules in sides.items()}}


def _rating(data: ScenarioSchema, card: str) -> int:
    if card not in data.titans:
        return data.cards[card].rating
    return design.rating(data.titans[card], design.fittings(data.titans[card], data.weapons))


def missile_cost(data: ScenarioSchema, detachment: DetachmentSchema) -> int:
    titans = [data.titans[card] for card in detachment.models if card in data.titans]
    return sum(design.missile_cost(design.fittings(each, data.weapons)) for each in titans)


def _missile_cost(data: ScenarioSchema, side: str) -> int:
    return sum(each.copies * missile_cost(data, each) for each in data.sides[side].detachments)


def price(data: ScenarioSchema, detachment: DetachmentSchema) -> int:
    """The battle rating of one copy of a detachment."""
    models = sum(_rating(data, card) * count for card, count in detachment.models.items())
    return (models + COMMANDER * detachment.commanders) * (2 if detachment.elite else 1)


def prefix_of(side: str, sides: Collection[str]) -> str:
    """What a side's ids begin with: its initial, unless another side has the same."""
    initials = {each[0].upper() for each in sides}
    return side[0].upper() if len(initials) == len(sides) else f"{side}-"


def named(data: ScenarioSchema, side: str) -> list[tuple[str, int, DetachmentSchema]]:
    """Each copy of each detachment, with its id and the number of its entry in the file."""
    prefix = prefix_of(side, data.sides)
    entries = enumerate(data.sides[side].detachments, 1)
    copies = [(entry, each) for entry, each in entries for _ in range(each.copies)]
    return [(each.id or f"{prefix}{n}", entry, each) for n, (entry, each) in enumerate(copies, 1)]


def bill(data: ScenarioSchema, side: str) -> Bill:
    rules, late = data.sides[side], _arriving_late(data, side)
    items = []
    for name, _, each in named(data, side):
        parts = [f"{count} {card}" for card, count in each.models.items()]
        if each.commanders:
            parts.append(counted(each.commanders, "commander"))
        parts += ["elite"] * each.elite + ["in reserve"] * (name in late)
        items.append((f"{name}: {', '.join(parts)}", price(data, each)))
    items += [(name, data.support[name].rating) for name in rules.support]
    if missiles := _missile_cost(data, side):
        items.append(("Titans' missiles", missiles))
    bound = data.options.free_choice and _budget(data, side) is not None
    budget = sum(limit for _, _, limit in _purses(data, side)) if bound else None
    return Bill(rules.name or side, items, budget)


def _arriving_late(data: ScenarioSchema, side: str) -> set[str]:
    listed = named(data, side)
    late = {name for name, _, each in listed if each.reserve}
    return late | {name for name, _, each in listed if late.intersection(each.aboard)}


def _support_cost(data: ScenarioSchema, side: str) -> int:
    return sum(data.support[name].rating for name in data.sides[side].support)


def _budget(data: ScenarioSchema, side: str) -> int | None:
    """A side's `points`, on top of any share of what its enemy's models cost."""
    rules = data.sides[side]
    if rules.share_of_enemy is None:
        return rules.points
    theirs = (each for enemy in data.sides if enemy != side for _, _, each in named(data, enemy))
    share = rules.share_of_enemy * sum(price(data, each) for each in theirs)
    return int(round(share, 6)) + (rules.points or 0)


def _purses(data: ScenarioSchema, side: str) -> list[tuple[str, int, int]]:
    """Each part of a force that has points of its own: what it is, its cost, and those points."""
    rules, support, late = data.sides[side], _support_cost(data, side), _arriving_late(data, side)
    prices = [(name, price(data, each)) for name, _, each in named(data, side)]
    total = support + sum(cost for _, cost in prices)
    if (budget := _budget(data, side)) is None:
        return []
    # A tenth on top of the points may be spent on Titans' missiles alone.
    total += max(_missile_cost(data, side) - budget // 10, 0)
    if rules.reserve_points is None:
        return [("the force", total, budget)]
    reserves = sum(cost for name, cost in prices if name in late)
    reserves += support * rules.support_with_reserves
    return [
        ("the starting force", total - reserves, budget),
        ("the reserve", reserves, rules.reserve_points),
    ]


def overspent(data: ScenarioSchema, side: str) -> int:
    """By how much a force that was freely chosen is over its points."""
    purses = _purses(data, side) if data.options.free_choice else []
    return sum(max(cost - limit, 0) for _, cost, limit in purses)


def loses_on(over: int) -> int:
    """The score on which overspending costs a detachment.

    >>> [loses_on(over) for over in (1, 20, 21, 55, 70)]
    [6, 6, 5, 3, 2]
    """
    return next(score for most, score in OVER_THE_TOP.items() if over <= most)


def _is_titan(data: ScenarioSchema, detachment: DetachmentSchema) -> bool:
    return any(card in data.titans for card in detachment.models)


def irregularities(data: ScenarioSchema, side: str) -> Iterator[str]:
    """How a side's detachments differ from any that the book allows, key first."""
    for number, each in enumerate(data.sides[side].detachments, 1):
        key, count = f"sides.{side}.detachments[{number}]", sum(each.models.values())
        if count < 2 and not _is_titan(data, each):
            yield f"{key}: has one model, and the book asks for at least two"
        on_foot = all(data.kind_of(card) == "infantry" for card in each.models)
        if on_foot and not 1 <= each.commanders <= max(count // 2, 1):
            fault = "needs at least one" if not each.commanders else "may have one for every two"
            yield f"{key}: has {each.commanders} 'commanders' for {count} stands, and {fault}"


def illegalities(data: ScenarioSchema, side: str) -> Iterator[str]:
    """What makes a freely chosen force illegal, key first."""
    rules = data.sides[side]
    if not data.options.free_choice:
        if rules.support:
            yield f"sides.{side}.support: is only for bought forces: set options.free_choice"
        return
    yield from irregularities(data, side)
    standard = [(each["models"], each["commanders"]) for each in standard_detachments().values()]
    for number, each in enumerate(rules.detachments, 1):
        usual = (each.models, each.commanders) in standard or _is_titan(data, each)
        if not (usual or data.options.non_standard):
            key = f"sides.{side}.detachments[{number}]"
            yield f"{key}: is not a standard detachment: set options.non_standard, if agreed"
    convoy = standard_detachments().get(rules.escape.card or "") if rules.escape else None
    if convoy and all(each.models != convoy["models"] for each in rules.detachments):
        yield f"sides.{side}: must buy its convoy: a standard {min(convoy['models'])} detachment"
    if not any(each.share_of_enemy for each in data.sides.values()) and rules.points is None:
        yield f"sides.{side}: give the 'points' that it may spend"
    if (count := len(named(data, side))) > (rules.most_detachments or count):
        yield f"sides.{side}: has {count} detachments, limit {rules.most_detachments}"
    purses, leeway = _purses(data, side), max(OVER_THE_TOP) * rules.may_overspend
    if (over := overspent(data, side)) > leeway:
        costs = " and ".join(f"{what} costs {n} of {most}" for what, n, most in purses if n > most)
        yield f"sides.{side}: {costs} points: it is {over} over, limit {leeway}"
    limit = rules.support_limit
    if limit is None and purses:
        limit = sum(most for _, _, most in purses) // 4
    if limit is not None and (cost := _support_cost(data, side)) > limit:
        yield f"sides.{side}.support: costs {cost} points, limit {limit}"
