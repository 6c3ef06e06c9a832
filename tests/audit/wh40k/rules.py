"""Each stratagem and ability that is used at some moment: when, on what, and what follows.

They are those of the core rules, of the built-in datasheets, and of the Righteous Crusaders,
Gladius and Firestorm detachments.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from tests.audit.wh40k import acts, figures, losses, movement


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


@cache
def book():
    """By id, the clauses of each rule."""
    rules = _core() | _detachments() | _abilities()
    return {name: each if isinstance(each, list) else [each] for name, each in rules.items()}


@cache
def compulsory_at(moment):
    return [
        n for n, rules in book().items() if any(r.compulsory and r.when == moment for r in rules)
    ]


_Stratagem, _Must = partial(Rule, cost=1), partial(Rule, compulsory=True)


def _core():
    return {
        "core/command-re-roll": _Stratagem(
            "rolled", "", lambda u: u.moment.kind != "reanimation", acts.change
        ),
        "core/insane-bravery": _Stratagem("testing", "your command", once="battle"),
        "core/fire-overwatch": _Stratagem(
            "enemy arrived, enemy moving, enemy moved, enemy charged",
            "enemy movement, enemy charge",
            lambda u: u.within(24) and not u.has("titanic"),
            acts.overwatch,
            once="turn",
        ),
        "core/rapid-ingress": _Stratagem(
            "end", "enemy movement", does=lambda u: movement.arrive(u.log, u.unit), anywhere=True
        ),
        "core/grenade": _Stratagem(
            "selected",
            "your shooting",
            lambda u: not (u.engaged or u.did("advanced", "fell back", "shot")),
            lambda u: acts.pool(u, 6, 4),
            against=acts.can_throw,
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
            lambda u: acts.pool(u, figures.toughness_of(u.table, u.unit), 5),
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
            acts.own_mode,
            anywhere=True,
        ),
        "righteous-crusaders/no-escape": _Stratagem(
            "enemy falling-back",
            "enemy movement",
            lambda u: u.other in u.engaged and not u.table.has(u.other, "vehicle", "monster"),
            acts.no_escape,
        ),
        "righteous-crusaders/devout-push": _Stratagem(
            "enemy attacked",
            "enemy shooting",
            lambda u: not u.engaged and any(aim.target == u.unit for aim in u.moment.kills),
            acts.push,
        ),
        "righteous-crusaders/crusaders-wrath": _Stratagem("selected", "fight"),
        "righteous-crusaders/vicious-riposte": [
            braced,
            _Must(
                "slain",
                only=acts.dying("vicious-riposte"),
                does=lambda u: acts.linger(u, "blow", 4 - u.vowed("uphold")),
                anywhere=True,
            ),
        ],
        "gladius": Rule(
            "start",
            "your command",
            lambda u: not u.vowed(f"had {u.choice}"),
            acts.doctrine,
            once="turn",
            army=True,
        ),
        "gladius/adaptive-strategy": _Stratagem(
            "start", "your command", does=acts.own_mode, anywhere=True
        ),
        "gladius/squad-tactics": _Stratagem(
            "enemy moved",
            "enemy movement",
            lambda u: u.has("infantry", "mounted") and u.within(9) and not u.engaged,
            lambda u: acts.react(u, 6 if figures.mode_on(u.table, u.unit, "tactical") else "D6"),
        ),
        "gladius/storm-of-fire": _Stratagem("selected", "your shooting"),
        "gladius/honour-the-chapter": _Stratagem("selected", "fight"),
        "gladius/only-in-death-does-duty-end": [
            braced._replace(cost=2),
            _Must(
                "slain",
                only=acts.dying("only-in-death-does-duty-end"),
                does=lambda u: acts.linger(u, "blow"),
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
                only=lambda u: u.table.standing(u.unit) and acts.shaken(u),
                against=lambda u: u.other in acts.shaken(u),
                does=lambda u: losses.take_test(u.log, u.other),
            ),
        ],
        "firestorm/rapid-embarkation": _Stratagem(
            "end",
            "fight",
            lambda u: u.has("infantry") and not (u.engaged or u.did("disembarked")),
            lambda u: movement.embark(u.log, u.unit, u.table.standing(u.other)[0]),
            against=acts.is_taxi,
        ),
        "firestorm/forged-in-battle": Rule(
            "rolled",
            "",
            lambda u: u.moment.kind in ("hit", "save") and u.unit in u.table.led,
            partial(acts.change, fix=6),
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
        "finest-hour": Rule("start", "fight", does=acts.finest_hour, once="battle", each_unit=True),
        "objective-secured": _Must(
            "end",
            "your command",
            lambda u: u.held,
            lambda u: u.table.claims.update({(name, u.side): True for name in u.held}),
        ),
        "purge-the-foe": _Must(
            "attacked",
            "your shooting",
            lambda u: u.table.standing(u.unit) and acts.purged(u),
            lambda u: losses.take_test(u.log, u.other, -1),
            against=lambda u: u.other in acts.purged(u),
        ),
        "for-the-chapter": _Must(
            "slain",
            "",
            lambda u: (
                "for-the-chapter" in u.moment.model.rules
                and u.moment.model.fate in ("shot", "slain", "hazardous")
            ),
            lambda u: acts.linger(u, "shot", 3),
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
            lambda u: acts.react(u, "D6"),
            once="turn",
            each_unit=True,
        ),
        "reanimation-protocols": _Must(
            "end", "your command", does=lambda u: losses.restore(u.log, u.unit, "D3")
        ),
        "their-number-is-legion": Rule(
            "rolled", "", lambda u: u.moment.kind == "reanimation", acts.change
        ),
    }
