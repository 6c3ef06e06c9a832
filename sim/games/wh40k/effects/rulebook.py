"""The rules that each army has, sorted by what sets them off."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from sim.games.wh40k.effects.schema import Clause, Effect, Rule, Stratagem
from sim.games.wh40k.forces import Forces


class Source(NamedTuple):
    """One clause of a rule that an army has."""

    id: str
    name: str
    kind: Literal["stratagem", "detachment", "enhancement", "ability"]
    clause: Clause
    bearer: str | None
    """The squad whose rule it is, if it is not the whole army's."""
    keyword: str | None

    @property
    def cost(self) -> int | None:
        """None unless it is bought with command points."""
        return self.clause.cost if isinstance(self.clause, Stratagem) else None

    @property
    def optional(self) -> bool:
        return self.clause.optional or self.cost is not None


class Held(NamedTuple):
    """A lasting effect on a unit, with the name, side and squad of the rule that it is from."""

    effect: Effect
    name: str
    side: str
    bearer: str | None


class Rulebook(NamedTuple):
    listening: dict[tuple[str, str], list[Source]]
    """By side and trigger."""
    always: dict[str, list[Held]]
    """By squad: its own, and its army's."""


@lru_cache(maxsize=64)
def rulebook(forces: Forces) -> Rulebook:
    book = Rulebook({}, {name: [] for name in forces.squads})
    for side in forces.sides:
        squads = [squad for squad in forces.squads.values() if squad.side == side]
        for source in _sources(forces, side):
            for trigger in source.clause.when:
                book.listening.setdefault((side, trigger), []).append(source)
            for squad in () if source.clause.when else squads:
                kin = source.keyword in (None, *squad.models[0].profile.keywords)
                if kin and source.bearer in (None, squad.id):
                    book.always[squad.id] += _held(source, side)
    return book


def _held(source: Source, side: str) -> Iterator[Held]:
    return (Held(effect, source.name, side, source.bearer) for effect in source.clause.standing)


def _sources(forces: Forces, side: str) -> Iterator[Source]:
    data, chosen = forces.data, forces.detachments[side]
    detachment = data.detachments[chosen] if chosen else None
    keyword = detachment.keyword if detachment else None
    for squad in (each for each in forces.squads.values() if each.side == side):
        for name in squad.sheet.abilities:
            yield from _clauses(name, "ability", data.abilities[name], squad.id, None)
        if gift := squad.entry.enhancement:
            yield from _clauses(gift, "enhancement", data.enhancements[gift], squad.id, None)
    if chosen and detachment:
        for source in _clauses(chosen, "detachment", detachment, None, keyword):
            yield source._replace(name=detachment.rule or source.name)
    for name, stratagem in data.stratagems.items():
        group = name.partition("/")[0]
        if group in data.options.stratagems:
            yield from _clauses(name, "stratagem", stratagem, None, None)
        elif detachment and (group == chosen or name in detachment.stratagems):
            yield from _clauses(name, "stratagem", stratagem, None, keyword)


def _clauses(
    id: str,
    kind: Literal["stratagem", "detachment", "enhancement", "ability"],
    rule: Rule,
    bearer: str | None,
    keyword: str | None,
) -> Iterator[Source]:
    for number, clause in enumerate(rule.clauses, 1):
        name = id if number == 1 else f"{id}#{number}"
        yield Source(name, rule.name or id, kind, clause, bearer, keyword)
