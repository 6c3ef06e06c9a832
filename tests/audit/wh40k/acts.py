"""One use of a rule, and what the rules that act at once ask and do."""

from dataclasses import dataclass
from typing import Any

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k import losses, movement, moves, sight, targets
from tests.audit.wh40k.ground import SLACK
from tests.audit.wh40k.table import INCH


@dataclass
class Use:
    log: Any
    table: Any
    moment: Any
    rule: str
    side: str
    unit: str | None
    other: str | None
    choice: str | None = None

    def has(self, *keywords):
        return self.table.has(self.unit, *keywords)

    def did(self, *deeds):
        return self.table.did(self.unit, *deeds)

    def within(self, inches):
        return self.table.within(self.unit, self.other, inches)

    def has_foe_within(self, inches):
        foes = self.table.fielded(self.table.enemy(self.side))
        return any(self.table.within(self.unit, foe, inches) for foe in foes)

    def vowed(self, vow):
        return self.table.under(self.side, vow)

    @property
    def engaged(self):
        return self.table.engaged(self.unit)

    @property
    def targeted(self):
        return self.unit in self.moment.targets

    @property
    def held(self):
        near = self.table.objectives_by(self.unit)
        return [name for name in near if self.table.holders[name] == self.side]


def change(use, fix=None):
    """One die is rolled again or turned to a face; or all the dice of a total are."""
    log, roll = use.log, use.moment
    before = log.coming("rerolled")["before"]
    free = [n for n in range(len(roll.dice)) if fix or n not in roll.again]
    places = free if roll.whole else [n for n in free if [roll.dice[n]] == before][:1]
    log.insist([roll.dice[n] for n in places] == before, "re-rolls", f"{before} is not to be had")
    after = [fix] if fix else log.draw(len(places))
    log.says(log.expect("re-rolls", "rerolled", what=roll.kind), "re-rolls", dice=after)
    for n, die in zip(places, after, strict=True):
        roll.dice[n] = die
        roll.again.add(n)


def overwatch(use):
    use.table.grant(use.unit, "fire-overwatch")
    targets.shoot(use.log, use.unit, use.other)


def can_throw(use):
    table = use.table
    throwers = [model for model in table.standing(use.unit) if "grenades" in model.keywords]
    pairs = [(a, b) for a in throwers for b in table.standing(use.other)]
    close = [(a, b) for a, b in pairs if a.distance(b) <= 8 * INCH + TOLERANCE]
    return not table.engaged(use.other) and any(sight.sees(table, *pair) for pair in close)


def pool(use, count, needs):
    losses.harm(use.log, use.other, min(sum(die >= needs for die in use.log.draw(count)), 6))
    losses.settle(use.log)


def tries(use, needs):
    passed = use.log.draw(1)[0] >= needs
    use.log.says(use.log.expect("abilities", "tried"), "abilities", needs=needs, passed=passed)
    return passed


def linger(use, last, needs=None):
    if not needs or tries(use, needs):
        use.moment.model.last.add(last)


def no_escape(use):
    use.table.grant(use.other, "caught" if tries(use, 4 - use.vowed("accept")) else "desperate")


def react(use, amount):
    inches = use.log.throw(amount)
    use.log.says(use.log.expect("distance", "reacted"), "distance", inches=inches)
    if movement.go(use.log, use.unit, "normal", lambda _: inches):
        movement.may_embark(use.log, use.unit)


def give_ground(use):
    log, table, unit = use.log, use.table, use.unit
    log.says(log.expect("distance", "reacted"), "distance", inches=6)
    if movement.fall_back(log, unit, "fall-back", lambda _: 6):
        home = all(model.wholly_in(table.zones[use.side], SLACK) for model in table.standing(unit))
        fault = f"{unit} ends neither in its zone nor by an objective"
        log.require(home or table.objectives_by(unit), "stratagems", fault)
        movement.may_embark(log, unit)


def bereft(use):
    return any(aim.target == use.unit for aim in use.moment.kills)


def push(use):
    table, unit = use.table, use.unit
    if table.standing(use.other):
        before = table.distance(unit, use.other)
        react(use, 6 if use.vowed("abhor") else "D6")
        closer = not table.standing(unit) or table.distance(unit, use.other) <= before
        use.log.require(closer, "stratagems", f"{unit} ends further from {use.other}")


def doctrine(use):
    use.table.grant(use.side, use.choice, use.side)
    use.table.grant(use.side, f"had {use.choice}", "battle")


def own_mode(use):
    use.table.grant(use.unit, use.choice, use.side)


def finest_hour(use):
    for model in use.table.living(use.unit):
        use.table.grant(model.squad, "finest-hour")


def is_taxi(use):
    table = use.table
    close = moves.wholly_within(table.standing(use.unit), table.standing(use.other)[0], 6)
    return close and not movement.passengers(table, use.other)


def shaken(use):
    """The units that have lost a model to an Onslaught of Fire, and live."""
    kills = use.moment.kills * use.table.under(use.unit, "onslaught-of-fire")
    close = (aim for aim in kills if aim.closest and aim.distance <= 12 * INCH + TOLERANCE)
    return {aim.target for aim in close if use.table.living(aim.target)}


def purged(use):
    table = use.table
    return {unit for unit in use.moment.hit if table.living(unit) and table.has(unit, "infantry")}


def dying(rule):
    return lambda u: u.table.under(u.unit, rule) and not u.did("fought")
