"""An Imperial Titan's damage ("Reaver and Warhound Titan Damage Table")."""

from typing import NamedTuple

from sim.engine.clerk import Clerk
from sim.games.epic2 import casualties
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from sim.games.epic2.titans import wreckage
from sim.games.epic2.titans.condition import HEAD, LEGS, MIND, REACTOR, Condition, Wound

MELTDOWN_DICE = 3


class Blow(NamedTuple):
    """One roll on a damage table, and the means to tell of it."""

    state: State
    clerk: Clerk
    titan: Unit
    by: Unit | None
    part: str
    table: str
    dice: list[int]
    modifier: int

    @classmethod
    def roll(
        cls,
        state: State,
        clerk: Clerk,
        titan: Unit,
        by: Unit | None,
        part: str,
        table: str,
        modifier: int | None,
    ) -> "Blow":
        """With no modifier it does the most damage, and needs no die."""
        dice = clerk.rolls(modifier is not None)
        return cls(state, clerk, titan, by, part, table, dice, 6 if modifier is None else modifier)

    @property
    def score(self) -> int:
        return min(max(sum(self.dice) + self.modifier, 1), 6)

    @property
    def condition(self) -> Condition:
        return self.state.conditions[self.titan.id]

    def does(self, result: str, now: Condition | None = None) -> None:
        self.state.tell(
            self.clerk,
            "wounded",
            model=self.titan.id,
            by=self.by and self.by.id,
            part=self.part,
            table=self.table,
            dice=self.dice,
            modifier=self.modifier,
            score=self.score,
            result=result,
            text=f"{self.titan}, {self.part.replace('-', ' ')} ({self.score}): {result}.",
        )
        if now is not None:
            self.state.tell_condition(self.clerk, self.titan, now)


def wound(
    state: State, clerk: Clerk, titan: Unit, by: Unit | None, part: str, modifier: int | None = 0
) -> None:
    rules = titan.troop.mounts[part].rules if part in titan.troop.mounts else ()
    table = part if part in (HEAD, LEGS, REACTOR) and "replaces-head" not in rules else "weapon"
    table = HEAD if "fire-control" in rules else table
    _lose_multi_lasers(state, titan, part)
    if "corvus" in rules:
        _corvus(Blow(state, clerk, titan, by, part, "corvus", [], 6))
    else:
        _TABLES[table](Blow.roll(state, clerk, titan, by, part, table, modifier))


def _lose_multi_lasers(state: State, titan: Unit, part: str) -> None:
    """Any damage to the carapace beneath them destroys them ("Carapace Multi-lasers")."""
    if (
        part.endswith("-carapace")
        and (banner := part.replace("carapace", "banner")) in titan.troop.mounts
    ):
        state.conditions[titan.id] = state.conditions[titan.id].destroying(banner)


def _corvus(blow: Blow) -> None:
    """A failed save destroys the pod as it would a transport ("Corvus Assault Pod")."""
    blow.does("the pod is destroyed", blow.condition.destroying(blow.part))
    pods = blow.titan.troop.fitted("corvus")
    loads = list(
        dict.fromkeys(
            u.detachment
            for u in blow.state.forces.roll_call
            if u.post == blow.titan.id and u.troop.infantry
        )
    )
    for rider in blow.state.passengers(blow.titan):
        if rider.detachment == loads[pods.index(blow.part)]:
            casualties.remove(blow.state, blow.clerk, rider, Fate.WITH_TRANSPORT, blow.by)


def _weapon(blow: Blow) -> None:
    state, clerk, titan, by = blow[:4]
    if blow.score <= 2:
        blow.does("the weapon is damaged", blow.condition.damaging(blow.part))
        return
    blown = blow.score >= 5
    blow.does(
        f"the weapon is {'blown off' if blown else 'destroyed'}",
        blow.condition.destroying(blow.part),
    )
    if blown:
        wreckage.blow_off(state, clerk, titan, by)
    if blow.score == 6:
        die = clerk.roll()
        part = REACTOR if die <= 3 else HEAD
        text = f"A flashback reaches the {part} of {titan}."
        state.tell(clerk, "flashback", model=titan.id, part=part, dice=[die], text=text)
        wound(state, clerk, titan, by, part)


def _reactor(blow: Blow) -> None:
    down = blow.condition.damaging(REACTOR)
    if blow.score <= 2:
        blow.does("the reactor shuts down", down)
    elif blow.score <= 4:
        blow.does("the reactor is breached, and may melt down", down.wounding(Wound.MELTING))
    else:
        blow.does("the reactor is destroyed")
        melt_down(*blow[:4])


def melt_down(state: State, clerk: Clerk, titan: Unit, by: Unit | None) -> None:
    wreckage.explode(state, clerk, titan, by, MELTDOWN_DICE, Fate.MELTDOWN, "crater")


def _head(blow: Blow) -> None:
    if blow.score <= 2:
        blow.does("the mind impulse units are damaged", blow.condition.damaging(MIND))
    elif blow.score == 3:
        blow.does("some of the crew are killed", blow.condition.wounding(Wound.CREW_KILLED))
    elif blow.score == 4:
        blow.does("an explosion injures the crew", blow.condition.wounding(Wound.CREW_INJURED))
    else:
        blow.does("it is knocked out")
        wreckage.topple(*blow[:4])


def _legs(blow: Blow) -> None:
    if blow.score <= 2:
        blow.does("it limps", blow.condition.wounding(Wound.LIMPING))
    elif blow.score <= 4:
        blow.does("the leg may give way", blow.condition.wounding(Wound.WEAK_LEG))
    elif blow.score == 5:
        blow.does("it is crippled", blow.condition.wounding(Wound.CRIPPLED))
    else:
        blow.does("the leg is blown apart")
        wreckage.topple(*blow[:4])


_TABLES = {"weapon": _weapon, REACTOR: _reactor, HEAD: _head, LEGS: _legs}
