"""Each stratagem and ability that is used at some moment: when, on what, and what follows."""

from functools import cache

from tests.audit.wh40k import acts, detachments, figures, losses, movement
from tests.audit.wh40k.clauses import Must, Rule, Stratagem


@cache
def book():
    """By id, the clauses of each rule."""
    rules = _core() | detachments.book() | _abilities()
    return {name: each if isinstance(each, list) else [each] for name, each in rules.items()}


@cache
def compulsory_at(moment):
    return [
        n for n, rules in book().items() if any(r.compulsory and r.when == moment for r in rules)
    ]


def _core():
    return {
        "core/command-re-roll": Stratagem(
            "rolled", "", lambda u: u.moment.kind != "reanimation", acts.change
        ),
        "core/insane-bravery": Stratagem("testing", "your command", once="battle"),
        "core/fire-overwatch": Stratagem(
            "enemy arrived, enemy moving, enemy moved, enemy charged",
            "enemy movement, enemy charge",
            lambda u: u.within(24) and not u.has("titanic"),
            acts.overwatch,
            once="turn",
        ),
        "core/rapid-ingress": Stratagem(
            "end", "enemy movement", does=lambda u: movement.arrive(u.log, u.unit), anywhere=True
        ),
        "core/grenade": Stratagem(
            "selected",
            "your shooting",
            lambda u: not (u.engaged or u.did("advanced", "fell back", "shot")),
            lambda u: acts.pool(u, 6, 4),
            against=acts.can_throw,
        ),
        "core/go-to-ground": Stratagem(
            "enemy aimed", "enemy shooting", lambda u: u.targeted and u.has("infantry")
        ),
        "core/smokescreen": Stratagem(
            "enemy aimed", "enemy shooting", lambda u: u.targeted and u.has("smoke")
        ),
        "core/heroic-intervention": Stratagem(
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
        "core/epic-challenge": Stratagem(
            "selected", "fight", lambda u: u.has("character") and u.engaged & u.table.led
        ),
        "core/tank-shock": Stratagem(
            "charged",
            "your charge",
            lambda u: u.has("vehicle") and u.other in u.engaged,
            lambda u: acts.pool(u, figures.toughness_of(u.table, u.unit), 5),
        ),
    }


def _abilities():
    return {
        "oath-of-moment": Must(
            "start",
            "your command",
            does=lambda u: u.table.grant(u.other, "oath", u.side),
            against=lambda u: u.other in u.table.units(u.table.enemy(u.side)),
            army=True,
        ),
        "finest-hour": Rule("start", "fight", does=acts.finest_hour, once="battle", each_unit=True),
        "objective-secured": Must(
            "end",
            "your command",
            lambda u: u.held,
            lambda u: u.table.claims.update({(name, u.side): True for name in u.held}),
        ),
        "purge-the-foe": Must(
            "attacked",
            "your shooting",
            lambda u: u.table.standing(u.unit) and acts.purged(u),
            lambda u: losses.take_test(u.log, u.other, -1),
            against=lambda u: u.other in acts.purged(u),
        ),
        "for-the-chapter": Must(
            "slain",
            "",
            lambda u: (
                "for-the-chapter" in u.moment.model.rules
                and u.moment.model.fate in ("shot", "slain", "hazardous")
            ),
            lambda u: acts.linger(u, "shot", 3),
            anywhere=True,
        ),
        "vow-sworn-bladesmen": Must("start", "fight", lambda u: u.has_foe_within(10)),
        "waaagh": Rule(
            "start",
            "your command",
            does=lambda u: u.table.grant(u.side, "waaagh", u.side),
            once="battle",
            army=True,
        ),
        "grot-riggers": Must(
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
        "reanimation-protocols": Must(
            "end", "your command", does=lambda u: losses.restore(u.log, u.unit, "D3")
        ),
        "their-number-is-legion": Rule(
            "rolled", "", lambda u: u.moment.kind == "reanimation", acts.change
        ),
    }
