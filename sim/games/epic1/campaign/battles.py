"""One battle of a campaign, with its downtime ("Campaign Scenarios", "Downtime")."""

from collections.abc import Callable

from sim.engine.battle import Battle
from sim.engine.dice import stream
from sim.engine.protocols import Scenario
from sim.games.epic1.campaign import downtime, quartermaster, workshop
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Crew, Order, Report, Titan
from sim.games.epic1.game import GAME
from sim.games.epic1.missions import verdict

_SEEDS = 1_000_000


def fit_to_fight(order: Order) -> list[tuple[Titan, Crew]]:
    manned = ((titan, order.crew_of(titan)) for titan in order.titans if titan.has_mind)
    return [(titan, crew) for titan, crew in manned if crew and not crew.out_for]


def scenario_for(forge: Forge, base_force_level: int) -> Scenario:
    """The next battle: a random scenario, in which each Order picks from what is fit to fight."""
    roster, designs, sides = forge.roster, {}, {}
    for order in roster.orders:
        detachments = []
        for titan, crew in fit_to_fight(order):
            designs[card := f"titan-{titan.id}"] = titan.design.model_dump(mode="json")
            manned = {"id": titan.id, "crew": crew.in_battle.model_dump(mode="json")}
            detachments.append({"models": {card: 1}, **manned})
        sides[order.id] = {"name": str(order), "detachments": detachments}
    data = forge.scenario | {
        "title": f"{roster.title or 'Campaign':.180}, battle {roster.battles + 1}",
        "victory": "objectives",
        "objectives": {"base_force_level": base_force_level, "missile_bonus": False},
        "titans": designs,
        "sides": sides,
    }
    return GAME.load(data, f"campaign-{roster.battles + 1}", forge.source)


def fight(forge: Forge, play: Callable[[Scenario, int], Battle]) -> Battle | None:
    """An Order with nothing fit to fight yields a minor victory, and there is no battle."""
    roster = forge.roster
    for order in roster.orders:
        workshop.crew_up(forge, order)
    report = Report(number=roster.battles + 1, base_force_level=1000 * forge.roll(), text="")
    ready, battle = [order for order in roster.orders if fit_to_fight(order)], None
    if len(ready) == 2:
        report.seed = int(_SEEDS * stream(roster.seed, f"battle {report.number}").random())
        battle = play(scenario_for(forge, report.base_force_level), report.seed)
        assert battle.result is not None
        report.winner, report.text = battle.result.winner, battle.result.text
        if report.winner:
            drawn = report.winner in battle.state.missions  # the loser may concede before that
            major = drawn and verdict.level(battle.state, report.winner) == "major"
            report.victory = "major" if major else "minor"
    elif ready:
        report.winner, report.victory = ready[0].id, "minor"
        report.text = f"{ready[0]} wins unopposed."
    else:
        report.text = "Neither Order has a Titan that is fit to fight."
    roster.reports.append(report)
    _take_downtime(forge, report, battle)
    return battle


def _take_downtime(forge: Forge, report: Report, battle: Battle | None) -> None:
    for order in forge.roster.orders:
        downtime.rest(order)
    if battle and battle.state.turn:
        downtime.count_the_cost(forge, battle.state)
    for order in forge.roster.orders:
        downtime.reward(forge, order, report)
        if not order.by_hand:
            quartermaster.spend(forge, order)
        workshop.crew_up(forge, order)
