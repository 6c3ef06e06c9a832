"""Each stratagem and ability that is used at some moment: when, on what, and what follows.

They are those of the core rules, of the built-in datasheets, and of the Righteous Crusaders,
Gladius and Firestorm detachments.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k import figures, losses, movement, moves, sight, targets
from tests.audit.wh40k.table import INCH


class Rule(NamedTuple):
    """One that `does` nothing is laid on its unit for the phase, for `figures` to read."""

    when: str
    phases: str = ""
    only: Callable = lambda use: True
    does: Callable | None = None
    cost: int | None = None
    against: Callable | None = None
    """What must hold of the other unit that the player picks."""
    once: str | None = None
    each_unit: bool = False
    army: bool = False
    anywhere: bool = False
    compulsory: bool = False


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


def _change(use, fix=None):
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


def _overwatch(use):
    use.table.grant(use.unit, "fire-overwatch")
    targets.shoot(use.log, use.unit, use.other)


def _can_throw(use):
    table = use.table
    throwers = [model for model in table.standing(use.unit) if "grenades" in model.keywords]
    pairs = [(a, b) for a in throwers for b in table.standing(use.other)]
    close = [(a, b) for a, b in pairs if a.distance(b) <= 8 * INCH + TOLERANCE]
    return not table.engaged(use.other) and any(sight.sees(table, *pair) for pair in close)


def _pool(use, count, needs):
    losses.harm(use.log, use.other, min(sum(die >= needs for die in use.log.draw(count)), 6))
    losses.settle(use.log)


def _tries(use, needs):
    passed = use.log.draw(1)[0] >= needs
    use.log.says(use.log.expect("abilities", "tried"), "abilities", needs=needs, passed=passed)
    return passed


def _linger(use, last, needs=None):
    if not needs or _tries(use, needs):
        use.moment.model.last = last


def _no_escape(use):
    use.table.grant(use.other, "caught" if _tries(use, 4 - use.vowed("accept")) else "desperate")


def _react(use, amount):
    inches = use.log.throw(amount)
    use.log.says(use.log.expect("distance", "reacted"), "distance", inches=inches)
    if movement.go(use.log, use.unit, "normal", lambda _: inches):
        movement.may_embark(use.log, use.unit)


def _push(use):
    table, unit = use.table, use.unit
    if table.standing(use.other):
        before = table.distance(unit, use.other)
        _react(use, 6 if use.vowed("abhor") else "D6")
        closer = not table.standing(unit) or table.distance(unit, use.other) <= before
        use.log.require(closer, "stratagems", f"{unit} ends further from {use.other}")


def _doctrine(use):
    use.table.grant(use.side, use.choice, use.side)
    use.table.grant(use.side, f"had {use.choice}", "battle")


def _own_mode(use):
    use.table.grant(use.unit, use.choice, use.side)


def _finest_hour(use):
    for model in use.table.living(use.unit):
        use.table.grant(model.squad, "finest-hour")


def _is_taxi(use):
    table = use.table
    close = moves.wholly_within(table.standing(use.unit), table.standing(use.other)[0], 6)
    return close and not movement.passengers(table, use.other)


def _shaken(use):
    """The units that have lost a model to an Onslaught of Fire, and live."""
    kills = use.moment.kills * use.table.under(use.unit, "onslaught-of-fire")
    close = (aim for aim in kills if aim.closest and aim.distance <= 12 * INCH + TOLERANCE)
    return {aim.target for aim in close if use.table.living(aim.target)}


def _purged(use):
    table = use.table
    return {unit for unit in use.moment.hit if table.living(unit) and table.has(unit, "infantry")}


def _dying(rule):
    return lambda u: u.table.under(u.unit, rule) and not u.did("fought")


@cache
def book():
    """By id, the clauses of each rule."""
    rules = _core() | _detachments() | _abilities()
    return {name: each if isinstance(each, list) else [each] for name, each in rules.items()}


@cache
def compulsory_at(moment):
    return [n for n, rules in book().items() if any(r.compulsory and r.when == moment for r in rules)]


_Stratagem, _Must = partial(Rule, cost=1), partial(Rule, compulsory=True)


def _core():
    return {
        "core/command-re-roll": _Stratagem(
            "rolled", "", lambda u: u.moment.kind != "reanimation", _change
        ),
        "core/insane-bravery": _Stratagem("testing", "your command", once="battle"),
        "core/fire-overwatch": _Stratagem(
            "enemy arrived, enemy moving, enemy moved, enemy charged",
            "enemy movement, enemy charge",
            lambda u: u.within(24) and not u.has("titanic"),
            _overwatch,
            once="turn",
        ),
        "core/rapid-ingress": _Stratagem(
            "end", "enemy movement", does=lambda u: movement.arrive(u.log, u.unit), anywhere=True
        ),
        "core/grenade": _Stratagem(
            "selected",
            "your shooting",
            lambda u: not (u.engaged or u.did("advanced", "fell back", "shot")),
            lambda u: _pool(u, 6, 4),
            against=_can_throw,
        ),
        "core/go-to-ground": _Stratagem(
            "enemy aimed", "enemy shooting", lambda u: u.targeted and u.has("infantry")
        ),
        "core/smokescreen": _Stratagem(
            "enemy aimed", "enemy shooting", lambda u: u.targeted and u.has("smoke")
        ),
        "core/heroic-intervention": _Stratagem(
            "enemy charged",
            "enemy charge",
            lambda u: u.within(6) and (u.has("walker") or not u.has("vehicle")),
            lambda u: movement.charge(u.log, u.unit, u.other),
        ),
        "core/counter-offensive": Rule(
            "enemy fought",
            "fight",
            lambda u: u.engaged and not u.did("fought"),
            lambda u: setattr(u.table, "next_up", u.unit),
            cost=2,
        ),
        "core/epic-challenge": _Stratagem(
            "selected", "fight", lambda u: u.has("character") and u.engaged & u.table.led
        ),
        "core/tank-shock": _Stratagem(
            "charged",
            "your charge",
            lambda u: u.has("vehicle") and u.other in u.engaged,
            lambda u: _pool(u, figures.toughness_of(u.table, u.unit), 5),
        ),
    }


def _detachments():
    braced = _Stratagem("enemy aimed", "fight", lambda u: u.targeted and not u.did("fought"))
    return {
        "armour-of-contempt": _Stratagem(
            "enemy aimed", "enemy shooting, fight", lambda u: u.targeted
        ),
        "righteous-crusaders": _Must(
            "battle-start", does=lambda u: u.table.grant(u.side, u.choice, "battle"), army=True
        ),
        "righteous-crusaders/fervent-acclamation": _Stratagem(
            "start",
            "your command",
            lambda u: u.unit in u.table.led and not u.vowed(u.choice),
            _own_mode,
            anywhere=True,
        ),
        "righteous-crusaders/no-escape": _Stratagem(
            "enemy falling-back",
            "enemy movement",
            lambda u: u.other in u.engaged and not u.table.has(u.other, "vehicle", "monster"),
            _no_escape,
        ),
        "righteous-crusaders/devout-push": _Stratagem(
            "enemy attacked",
            "enemy shooting",
            lambda u: not u.engaged and any(aim.target == u.unit for aim in u.moment.kills),
            _push,
        ),
        "righteous-crusaders/crusaders-wrath": _Stratagem("selected", "fight"),
        "righteous-crusaders/vicious-riposte": [
            braced,
            _Must(
                "slain",
                only=_dying("vicious-riposte"),
                does=lambda u: _linger(u, "blow", 4 - u.vowed("uphold")),
                anywhere=True,
            ),
        ],
        "gladius": Rule(
            "start",
            "your command",
            lambda u: not u.vowed(f"had {u.choice}"),
            _doctrine,
            once="turn",
            army=True,
        ),
        "gladius/adaptive-strategy": _Stratagem(
            "start", "your command", does=_own_mode, anywhere=True
        ),
        "gladius/squad-tactics": _Stratagem(
            "enemy moved",
            "enemy movement",
            lambda u: u.has("infantry", "mounted") and u.within(9) and not u.engaged,
            lambda u: _react(u, 6 if figures.mode_on(u.table, u.unit, "tactical") else "D6"),
        ),
        "gladius/storm-of-fire": _Stratagem("selected", "your shooting"),
        "gladius/honour-the-chapter": _Stratagem("selected", "fight"),
        "gladius/only-in-death-does-duty-end": [
            braced._replace(cost=2),
            _Must(
                "slain",
                only=_dying("only-in-death-does-duty-end"),
                does=lambda u: _linger(u, "blow"),
                anywhere=True,
            ),
        ],
        "firestorm/crucible-of-battle": _Stratagem(
            "selected", "your shooting, fight", lambda u: u.has("infantry")
        ),
        "firestorm/immolation-protocols": Rule("selected", "your shooting", cost=2),
        "firestorm/onslaught-of-fire": [
            _Stratagem("selected", "your shooting", lambda u: u.did("disembarked")),
            _Must(
                "attacked",
                only=lambda u: u.table.standing(u.unit) and _shaken(u),
                against=lambda u: u.other in _shaken(u),
                does=lambda u: losses.take_test(u.log, u.other),
            ),
        ],
        "firestorm/rapid-embarkation": _Stratagem(
            "end",
            "fight",
            lambda u: u.has("infantry") and not (u.engaged or u.did("disembarked")),
            lambda u: movement.embark(u.log, u.unit, u.table.standing(u.other)[0]),
            against=_is_taxi,
        ),
        "firestorm/forged-in-battle": Rule(
            "rolled",
            "",
            lambda u: u.moment.kind in ("hit", "save") and u.unit in u.table.led,
            partial(_change, fix=6),
            once="turn",
        ),
    }


def _abilities():
    return {
        "oath-of-moment": _Must(
            "start",
            "your command",
            does=lambda u: u.table.grant(u.other, "oath", u.side),
            against=lambda u: u.other in u.table.units(u.table.enemy(u.side)),
            army=True,
        ),
        "finest-hour": Rule("start", "fight", does=_finest_hour, once="battle", each_unit=True),
        "objective-secured": _Must(
            "end",
            "your command",
            lambda u: u.held,
            lambda u: u.table.claims.update({(name, u.side): True for name in u.held}),
        ),
        "purge-the-foe": _Must(
            "attacked",
            "your shooting",
            lambda u: u.table.standing(u.unit) and _purged(u),
            lambda u: losses.take_test(u.log, u.other, -1),
            against=lambda u: u.other in _purged(u),
        ),
        "for-the-chapter": _Must(
            "slain",
            "",
            lambda u: (
                "for-the-chapter" in u.moment.model.rules
                and u.moment.model.fate in ("shot", "slain", "hazardous")
            ),
            lambda u: _linger(u, "shot", 3),
            anywhere=True,
        ),
        "vow-sworn-bladesmen": _Must("selected", "fight"),
        "waaagh": Rule(
            "start",
            "your command",
            does=lambda u: u.table.grant(u.side, "waaagh", u.side),
            once="battle",
            army=True,
        ),
        "grot-riggers": _Must(
            "start",
            "your command",
            lambda u: u.table.strength(u.unit) < 1,
            lambda u: losses.restore(u.log, u.unit, 1),
        ),
        "skulking-horrors": Rule(
            "enemy moved",
            "",
            lambda u: u.within(9) and not u.engaged,
            lambda u: _react(u, "D6"),
            once="turn",
            each_unit=True,
        ),
        "reanimation-protocols": _Must(
            "end", "your command", does=lambda u: losses.restore(u.log, u.unit, "D3")
        ),
        "their-number-is-legion": Rule(
            "rolled", "", lambda u: u.moment.kind == "reanimation", _change
        ),
    }
