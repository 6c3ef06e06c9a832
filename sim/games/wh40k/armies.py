"""The limits on an army, and its bill."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from sim.engine.bills import Bill
from sim.games.wh40k.figures import MOST_MODELS
from sim.games.wh40k.forces import Forces, Model, Squad
from sim.games.wh40k.muster import points_of
from sim.games.wh40k.rosters.words import is_a
from sim.games.wh40k.schema import ScenarioSchema, UnitSchema
from terrain.validation import unknown

MOST_ENHANCEMENTS = 3
_CHAPTERS = frozenset(
    (
        *("black templars", "blood angels", "dark angels", "deathwatch", "space wolves"),
        *("imperial fists", "iron hands", "raven guard", "salamanders", "ultramarines"),
        "white scars",
    )
)


def faults_in_names(data: ScenarioSchema) -> Iterator[str]:
    count = 0
    for side, army in data.sides.items():
        if army.detachment and army.detachment not in data.detachments:
            fault = unknown("detachment", army.detachment, data.detachments)
            yield f"sides.{side}.detachment: {fault}"
        for number, entry in enumerate(army.units, 1):
            named: list[tuple[str, str, Collection[str]]] = [
                ("datasheet", entry.datasheet, data.datasheets),
                *(("profile", name, data.profiles) for name in entry.models or ()),
            ]
            if entry.enhancement:
                named.append(("enhancement", entry.enhancement, data.enhancements))
            for what, name, known in named:
                if name not in known:
                    yield f"sides.{side}.units[{number}]: {unknown(what, name, known)}"
            if sheet := data.datasheets.get(entry.datasheet):
                count += sum((entry.models or sheet.models).values())
    if count > MOST_MODELS:
        yield f"sides: there are {count} models, and the limit is {MOST_MODELS}"


def faults_in_armies(data: ScenarioSchema) -> Iterator[str]:
    for side, army in data.sides.items():
        if not army.imported:
            yield from (f"sides.{side}: {fault}" for fault in faults_in_army(data, side))


def warnings(data: ScenarioSchema) -> Iterator[str]:
    """What was assumed of imported armies, and the limits that they break."""
    for side, army in data.sides.items():
        name = army.name or side
        yield from (f"{name}: {note}" for note in army.notes)
        if army.imported:
            yield from (f"{name} {fault}" for fault in faults_in_army(data, side))
        if army.assumed:
            yield f"{name} has assumed base sizes, which 'bases' can set: {', '.join(army.assumed)}"


def faults_in_army(data: ScenarioSchema, side: str) -> Iterator[str]:
    army = data.sides[side]
    cost = sum(points_of(entry, data) for entry in army.units)
    if data.points is not None and cost > data.points:
        yield f"costs {cost} points, and the limit is {data.points}"
    if data.options.free_choice:
        return
    for name, copies in Counter(entry.datasheet for entry in army.units).items():
        keywords = set(data.datasheets[name].keywords)
        more = data.detachments[army.detachment].battleline if army.detachment else ()
        common = keywords & {"battleline", "dedicated transport", *more}
        if copies > (most := 1 if "epic hero" in keywords else 6 if common else 3):
            yield f"has {copies} units of {name}, and the limit is {most}"
        chapter = data.detachments[army.detachment].chapter if army.detachment else None
        if chapter and (others := keywords & _CHAPTERS - {chapter}):
            yield (
                f"{army.detachment} takes no Chapter but {chapter}, and {name} is of"
                f" {min(others)}: change its 'keywords', or set options.free_choice"
            )
    enhanced = [entry for entry in army.units if entry.enhancement]
    if len(enhanced) > MOST_ENHANCEMENTS:
        yield f"has {len(enhanced)} enhancements, and the limit is {MOST_ENHANCEMENTS}"
    if len({entry.enhancement for entry in enhanced}) < len(enhanced):
        yield "has the same enhancement twice"
    for entry in enhanced:
        yield from _faults_in_enhancement(data, entry, army.detachment)


def _faults_in_enhancement(
    data: ScenarioSchema, entry: UnitSchema, detachment: str | None
) -> Iterator[str]:
    name, sheet = str(entry.enhancement), data.datasheets[entry.datasheet]
    kinds = [data.profiles[kind] for kind in entry.models or sheet.models]
    keywords = {*sheet.keywords, *(word for kind in kinds for word in kind.keywords)}
    needs = ["character", *data.enhancements[name].needs]
    if "/" in name and name.partition("/")[0] != detachment:
        yield f"{name} needs the detachment {name.partition('/')[0]!r}"
    elif detachment and (keyword := data.detachments[detachment].keyword):
        needs.append(keyword)
    if lacking := [word for word in needs if word not in keywords]:
        yield f"{name} needs the keyword {lacking[0]}, which {entry.datasheet} lacks"
    if "epic hero" in keywords:
        yield f"{entry.datasheet} is an Epic Hero, and may have no enhancement"


def can_lead(leader: Squad, bodyguard: Squad) -> bool:
    return leader.side == bodyguard.side and bodyguard.entry.datasheet in leader.sheet.leads


def why_no_room(transport: Squad, passengers: Sequence[Model]) -> str | None:
    """Why a transport cannot hold all of some models, if it cannot."""
    if (hold := transport.sheet.transport) is None:
        return f"{transport.id} is not a transport"
    places = 0
    for model in passengers:
        keywords = model.profile.keywords
        welcome = _is_any(hold.carries, keywords) and not _is_any(hold.bars, keywords)
        if model.profile.sheet.transport or not welcome:
            return f"{transport.id} cannot carry {model.id}"
        places += max([1, *(size for word, size in hold.bulky.items() if is_a(word, keywords))])
    if places > hold.capacity:
        return f"{transport.id} would carry {places}, limit {hold.capacity}"
    return None


def _is_any(phrases: Sequence[str], keywords: frozenset[str]) -> bool:
    return any(phrase in keywords or is_a(phrase, keywords) for phrase in phrases)


def bill(data: ScenarioSchema, forces: Forces, side: str) -> Bill:
    items = []
    for squad in (each for each in forces.squads.values() if each.side == side):
        gift = squad.entry.enhancement
        more = f" with {data.enhancements[gift].name or gift}" if gift else ""
        size = f" ({len(squad.models)})" * (len(squad.models) > 1)
        items.append((f"{squad.id}: {squad.name}{size}{more}", squad.points))
    return Bill(data.sides[side].name or side, items, data.points)
