"""Objectives, victory points and the winner."""

from tests.audit.epic2.models import disc


def claim_objectives(log):
    """The nearest model within 15 cm takes one, unless it is in close combat or there is a tie."""
    table = log.table
    for name, (at, holder) in table.objectives.items():
        spot = disc(at, 0.01)
        gaps = {
            model: max(spot.gap(table.bodies[model]), 0)
            for model in table.near(spot, 15)
            if not (table.has(model, "high") or table.has(model, "falling-back"))
        }
        nearest = [model for model, gap in gaps.items() if gap <= min(gaps.values()) + 1e-4]
        sides = {table.side(model) for model in nearest}
        side = sides.pop() if len(sides) == 1 and not all(map(table.foes, nearest)) else ""
        if nearest and side != holder:
            log.expect("objectives", "marker", marker=name, side=side, pose=at)
            table.objectives[name] = at, side
    if log.comes("marker"):
        log.stray("objectives", "no other objective changes hands")


def _given_up(table, name, card):
    if name in table.broken:
        return card["victory_points"]
    bounties, troops = card["bounties"], table.setup["troops"]
    by_hull = {troops.get(kind, {}).get("hull") or kind: worth for kind, worth in bounties.items()}
    lost = [model for model in map(table.models.get, card["models"]) if model in table.lost]
    return sum(bounties.get(model.type, by_hull.get(model.troop.hull, 0)) for model in lost)


def points_of(table, side):
    """In an assault the defender scores double for cards, and the attacker for objectives."""
    cards = sum(_given_up(table, *each) for each in table.cards.items() if each[1]["side"] != side)
    held = 5 * sum(holder == side for _, holder in table.objectives.values())
    if table.defender:
        return 2 * cards + held if side == table.defender else cards + 2 * held
    return cards + held


def _to_win(table):
    """30 for up to 1,000 points a side, and 5 more for each further 1,000 or part."""
    setup, bills = table.setup, []
    for side, army in setup["sides"].items():
        cards = [setup["cards"].get(entry["card"], entry) for entry in army["cards"]]
        double = [side == table.defender and each.get("kind") != "fortification" for each in cards]
        bills.append(sum((c["points"] or 0) * (1 + d) for c, d in zip(cards, double, strict=True)))
    size = setup["points"] or max(bills)
    return setup["to_win"] or 30 + 5 * max((size - 1) // 1000, 0)


def is_over(log):
    table, to_win = log.table, _to_win(log.table)
    points = {side: points_of(table, side) for side in table.sides}
    log.expect("points", "points", points=points, to_win=to_win)
    leader = max(points, key=points.get) if len(set(points.values())) > 1 else None
    standing = {model.side for model in table.models.values() if model not in table.lost}
    decided = (leader and points[leader] >= to_win) or len(standing) < 2
    if decided or table.turn >= table.setup["turn_limit"]:
        how = ("victory" if leader else "draw") if decided else "turn-limit"
        log.expect("winner", "ended", winner=leader, ended=how, points=points)
        return True
    if log.comes("ended"):
        log.stray("winner", "the battle goes on")
    return False
