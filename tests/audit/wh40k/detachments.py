"""The rules of the Righteous Crusaders, Gladius, Anvil and Firestorm that a player uses."""

from functools import partial

from tests.audit.wh40k import acts, figures, losses, movement, targets
from tests.audit.wh40k.clauses import Must, Rule, Stratagem


def book():
    braced = Stratagem("enemy aimed", "fight", lambda u: u.targeted and not u.did("fought"))
    return {
        "armour-of-contempt": Stratagem(
            "enemy aimed", "enemy shooting, fight", lambda u: u.targeted
        ),
        "righteous-crusaders": Must(
            "battle-start", does=lambda u: u.table.grant(u.side, u.choice, "battle"), army=True
        ),
        "righteous-crusaders/fervent-acclamation": Stratagem(
            "start",
            "your command",
            lambda u: u.unit in u.table.led and not u.vowed(u.choice),
            acts.own_mode,
            anywhere=True,
        ),
        "righteous-crusaders/no-escape": Stratagem(
            "enemy falling-back",
            "enemy movement",
            lambda u: u.other in u.engaged and not u.table.has(u.other, "vehicle", "monster"),
            acts.no_escape,
        ),
        "righteous-crusaders/devout-push": Stratagem(
            "enemy attacked",
            "enemy shooting",
            lambda u: not u.engaged and acts.bereft(u),
            acts.push,
        ),
        "righteous-crusaders/crusaders-wrath": Stratagem("selected", "fight"),
        "righteous-crusaders/vicious-riposte": [
            braced,
            Must(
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
        "gladius/adaptive-strategy": Stratagem(
            "start", "your command", does=acts.own_mode, anywhere=True
        ),
        "gladius/squad-tactics": Stratagem(
            "enemy moved",
            "enemy movement",
            lambda u: u.has("infantry", "mounted") and u.within(9) and not u.engaged,
            lambda u: acts.react(u, 6 if figures.mode_on(u.table, u.unit, "tactical") else "D6"),
        ),
        "gladius/storm-of-fire": Stratagem("selected", "your shooting"),
        "gladius/honour-the-chapter": Stratagem("selected", "fight"),
        "gladius/only-in-death-does-duty-end": [
            braced._replace(cost=2),
            Must(
                "slain",
                only=acts.dying("only-in-death-does-duty-end"),
                does=lambda u: acts.linger(u, "blow"),
                anywhere=True,
            ),
        ],
        "anvil/not-one-backwards-step": Stratagem(
            "start",
            "your command",
            lambda u: u.has("infantry") and u.table.objectives_by(u.unit),
            lambda u: u.table.grant(u.unit, "not-one-backwards-step", "turn"),
        ),
        "anvil/battle-drill-recall": Stratagem("selected", "your shooting"),
        "anvil/no-threat-too-great": Rule("selected", "your shooting", cost=2),
        "anvil/hail-of-vengeance": Rule(
            "enemy attacked",
            "enemy shooting",
            acts.bereft,
            lambda u: targets.shoot(u.log, u.unit, u.other),
            cost=2,
        ),
        "anvil/rigid-discipline": Stratagem("end", "fight", lambda u: u.engaged, acts.give_ground),
        "firestorm/crucible-of-battle": Stratagem(
            "selected", "your shooting, fight", lambda u: u.has("infantry")
        ),
        "firestorm/immolation-protocols": Rule("selected", "your shooting", cost=2),
        "firestorm/onslaught-of-fire": [
            Stratagem("selected", "your shooting", lambda u: u.did("disembarked")),
            Must(
                "attacked",
                only=lambda u: u.table.standing(u.unit) and acts.shaken(u),
                against=lambda u: u.other in acts.shaken(u),
                does=lambda u: losses.take_test(u.log, u.other),
            ),
        ],
        "firestorm/rapid-embarkation": Stratagem(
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
