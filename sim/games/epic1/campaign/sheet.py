"""A roster as a player reads it."""

from collections import Counter
from collections.abc import Iterator

from sim.engine.words import counted
from sim.games.epic1.campaign import parts
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Crew, Order, Report, Titan
from sim.games.epic1.titans import experience
from sim.games.epic1.titans.chassis import MOUNTS


def headline(report: Report) -> str:
    if not report.number:
        return report.text
    return f"Battle {report.number}, base force level {report.base_force_level}. {report.text}"


def lines(forge: Forge) -> Iterator[str]:
    roster = forge.roster
    yield f"{roster.title or 'Campaign'}: {counted(roster.battles, 'battle')} fought."
    for order in roster.orders:
        yield ""
        yield from _order(forge, order)


def _tallied(names: list[str]) -> str:
    return ", ".join(f"{n} x {name}" if n > 1 else name for name, n in Counter(names).items())


def _order(forge: Forge, order: Order) -> Iterator[str]:
    wins = sum(report.winner == order.id for report in forge.roster.reports)
    points = f"{order.honour} honour, {order.armoury} armoury points"
    yield f"{order} ({order.id}): {wins} won, {points}{', may appeal' * order.may_appeal}"
    arms = {"Grand Master": order.grand_master, "Forge World": order.forge_world}
    for what, words in (arms | {"Motto": order.motto}).items():
        yield from [f"  {what}: {words}"] * bool(words)
    for titan in order.titans:
        yield from _titan(forge, titan, order.crew_of(titan))
    for crew in order.crews:
        yield from [f"  Without a Titan: {_crew(crew)}"] * (not crew.titan)
    missiles = [part for part in order.stores if forge.is_missile(part)]
    spares = [part for part in order.stores if part not in missiles]
    for what, names in (("Missiles", missiles), ("Spares", spares)):
        yield from [f"  {what}: {_tallied(names)}"] * bool(names)
    for hulk in order.hulks:
        whole = "; may be taken whole" * bool(hulk.whole)
        yield f"  Hulk of {hulk.id}: {_tallied(hulk.parts) or 'no sound parts'}{whole}"


def _titan(forge: Forge, titan: Titan, crew: Crew | None) -> Iterator[str]:
    design = titan.design
    name, (advance, charge) = forge.variant(design)
    facts = [f"rating {forge.rating(design)}", f"speed {advance:g}/{charge:g}"]
    facts += [counted(design.shields, "shield"), *design.devices]
    facts += ["no mind impulse units"] * (not titan.has_mind)
    yield f"  {titan.id} {name}: {', '.join(facts)}"
    held = {mount: parts.held(forge, design, mount) for mount in MOUNTS}
    weapons = [f"{mount.words} {' + '.join(own)}" for mount, own in held.items() if own]
    yield f"      {'; '.join(weapons) or 'no weapons'}"
    yield f"      {_crew(crew) if crew else 'no crew'}"


def _crew(crew: Crew) -> str:
    facts = [experience.level(crew.experience), f"{crew.experience} experience"]
    facts += [counted(crew.kills, "kill"), *crew.skills]
    facts += ["a skill to choose"] * (len(crew.skills) < experience.skills_earned(crew.experience))
    facts += [f"out for {counted(crew.out_for, 'battle')}"] * bool(crew.out_for)
    return f"crew {crew.id}: {', '.join(facts)}"
