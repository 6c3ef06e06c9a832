"""Positions in which the right choice is clear."""

from random import Random

import pytest

from geometry import Pose
from sim import library
from sim.games.epic2 import orders, sight
from sim.games.epic2.ground import front_of
from sim.games.epic2.tactician import Tactician, odds
from sim.games.epic2.terms import MarkerKind
from tests.sim.epic2.harness import Skirmish, model, piece, scenario


def line(troop, x, y, count, facing=0, pitch=3):
    return [each for n in range(count) for each in model(troop, x, y + pitch * n, facing)]


def choice(game, topic, subject=None):
    decision = game.battle.decision if topic == "order" else game.until(topic, subject)
    assert decision.topic == topic
    return decision.checked(Tactician(Random(0)).decide(decision, game.state.view(decision.side)))


def play(blue, red, turns, commander="tactician", **keys):
    """Against an enemy that stands still."""
    return library.play(
        scenario(blue, red, **keys), 1, [commander, "stand-and-fire"], last_turn=turns
    )


def armed(like, **mounts):
    return {"troops": {"special": {"like": like, "mounts": mounts}}}


FAR_OFF = [model("rhino", 175, 115)]


@pytest.mark.parametrize(("troop", "stays"), [("cultists", True), ("land-speeder", False)])
def test_only_those_that_are_really_pinned_stay_to_shoot_first(troop, stays):
    game = Skirmish([model(troop, 20, 30)], [model("reaver", 16, 30)], objectives=[[70, 30]])
    assert sight.contacts(game.state)
    assert (choice(game, "order") == "first-fire") == stays


def test_heavy_weapons_in_cover_with_a_target_give_first_fire():
    ruin = piece("rubble", 15, 45, 25, 65, 0.5)
    game = Skirmish(
        [line("devastators", 23, 50, 4)],
        [line("cultists", 63, 50, 6)],
        terrain=[ruin],
        objectives=[[22, 55]],
    )
    assert choice(game, "order") == "first-fire"


@pytest.mark.parametrize(
    ("troop", "foe", "charges"),
    [("beastmen", "guard-heavy", True), ("cultists", "terminators", False)],
)
def test_it_charges_only_at_good_odds(troop, foe, charges):
    battle = play([line(troop, 20, 50, 5)], [line(foe, 35, 50, 5)], 1)
    (given,) = (each for each in battle.events if each["event"] == "revealed")
    reached = [each["path"][-1][0] > 32 for each in battle.events if each["event"] == "moved"]
    assert (given["orders"]["B1"] == "charge" and any(reached)) == charges


def test_it_takes_an_objective_and_holds_it_from_the_wood_beside_it():
    wood = piece("woods", 44, 40, 56, 60, 3)
    state = play(
        [line("tactical-marines", 20, 46, 4)],
        [line("basilisk", 175, 50, 1, 0), line("guard-heavy", 125, 50, 1)],
        2,
        terrain=[wood],
        objectives=[[54, 50]],
    ).state
    assert [each.side for each in state.markers_of(MarkerKind.OBJECTIVE)] == ["blue"]
    assert all(state.lies[unit.id].pieces for unit in state.members("B1"))


def test_tanks_find_the_bridge():
    terrain = [piece("river", 60, 0, 66, 120), piece("road", 56, 86, 70, 94)]
    state = play(
        [line("land-raider", 40, 40, 3)], FAR_OFF, 3, terrain=terrain, objectives=[[85, 40]]
    ).state
    assert [state.poses[unit.id].x > 66 for unit in state.members("B1")] == [True] * 3


def test_marines_ride_to_a_far_objective_and_get_out_there():
    riders = {
        "card": "tactical-detachment",
        "mounted": True,
        "at": [[10, y, 0] for y in (16, 20, 24)],
    }
    state = play([riders], FAR_OFF, 2, objectives=[[90, 20]]).state
    assert [each.side for each in state.markers_of(MarkerKind.OBJECTIVE)] == ["blue"]
    assert not state.aboard


def test_nobz_keep_up_with_their_boyz():
    mob = [line("boyz", 20, 20, 6), line("nobz", 14, 25, 2)]
    state = play(mob, FAR_OFF, 3, objectives=[[100, 20]]).state
    assert min(state.poses[unit.id].x for unit in state.members("B1")) > 60
    assert orders.is_in_command(state, "B1")


def test_it_spreads_its_fire_over_like_targets():
    game = Skirmish([line("tactical-marines", 20, 50, 4)], [line("cultists", 50, 50, 4)])
    game.orders(B1="first-fire")
    assert len({shot.target for shot in choice(game, "fire", "B1")}) == 4


def test_it_shoots_at_the_card_that_one_more_loss_would_break():
    def squadron(y):
        return {"card": "land-raider-squadron", "at": [[60, y + 4 * n, 180] for n in range(3)]}

    game = Skirmish([model("land-raider", 20, 50)], [squadron(36), squadron(56)])
    game.state.lift(game.unit("R2c"))
    game.state.fates["R2c"] = "shot"
    game.orders(B1="first-fire")
    assert [shot.target[:2] for shot in choice(game, "fire", "B1")] == ["R2"]


def test_light_dice_strip_shields_before_the_heavy_gun_fires():
    mounts = {"left-arm": "volcano-cannon", "right-arm": "vulcan-mega-bolter"}
    game = Skirmish(
        [model("special", 20, 50)], [model("reaver", 45, 50, 180)], **armed("reaver", **mounts)
    )
    game.orders(B1="first-fire")
    order = [shot.mount for shot in choice(game, "fire", "B1")]
    assert order.index("right-arm") < order.index("left-arm")


def test_from_behind_it_aims_at_the_reactor():
    game = Skirmish([model("land-raider", 20, 50)], [model("reaver", 45, 50)])
    game.state.conditions["R1a"] = game.state.conditions["R1a"]._replace(shields=0)
    game.orders(B1="first-fire")
    game.fire(("B1a", "twin-lascannon", "R1a"), dice=[6, 1])
    assert choice(game, "aim").part == "reactor"


def test_the_aim_dice_are_weighed_exactly():
    """A Warhound's left foot stands alone: only the 16 rolls in 36 that stay put, and the one that
    goes up and right, strike a leg. With no modifier those save on 2+ and on 3+."""
    troop = Skirmish([model("warhound", 20, 50)], FAR_OFF).unit("B1a").troop
    expected = (16 / 36 * 1 / 6 + 1 / 36 * 2 / 6) * odds.wound(troop, "legs")
    assert odds.aims(troop, "front", 0)[3, 1, "legs"] == pytest.approx(expected)


def test_a_barrage_falls_between_the_most_enemies_and_away_from_friends():
    square = line("cultists", 90, 80, 2, pitch=4) + line("cultists", 94, 80, 2, pitch=4)
    game = Skirmish(
        [line("whirlwind", 20, 50, 3), line("terminators", 87.5, 20, 2, pitch=2.1)],
        [line("cultists", 90, 19, 3, pitch=2.1), square],
    )
    game.orders(B1="first-fire")
    volley = choice(game, "fire", "B1")
    (aim,) = {complex(*shot.target) for shot in volley}
    assert len(volley) == 3
    assert sum(abs(aim - game.state.poses[u.id].at) <= 3 for u in game.state.members("R2")) >= 3


def test_a_fire_lord_bombs_a_column():
    column = [("cultists", (50 + 3 * n, 50, 0)) for n in range(6)]
    events = play([model("fire-lord", 20, 50)], [column], 1).events
    bombs = [e["pose"] for e in events if e["event"] == "marker" and e["kind"] == "bomb"]
    # A bomb reaches 3 cm, and a stand 1 cm.
    assert all(any(abs(complex(*b[:2]) - complex(*at[:2])) <= 4 for b in bombs) for _, at in column)


def test_ragnar_howls_when_only_that_would_reach_the_enemy():
    for distance, howl in ((28, "howl"), (60, None)):
        wolves = [model("ragnar", 15, 50), line("grey-hunters", 20, 45, 4)]
        game = Skirmish(wolves, [line("guard-heavy", 20 + distance, 45, 4)])
        game.orders()
        assert choice(game, "howl") == howl


@pytest.mark.parametrize(("x", "call"), [(22.05, "waaagh"), (120, None)])
def test_ghazghkull_keeps_the_waaagh_for_a_big_fight(x, call):
    orks = [model("ghazghkull", 15, 50), line("boyz", 20, 45, 5)]
    game = Skirmish(orks, [line("terminators", x, 45, 5)])
    game.orders()
    assert choice(game, "waaagh") is None  # it would spoil their first fire
    game.idle()
    assert choice(game, "waaagh") == call


def test_a_defender_faces_the_enemy_from_behind_its_wire_and_mines():
    state = library.play("epic2/the-line", last_turn=0).state
    edge, table = state.edges["chaos"], state.ground.table

    def depths(*kinds):
        pieces = (each for each in table.features if each.kind in kinds)
        return [edge.distance(table, complex(*each.outline.centroid.coords[0])) for each in pieces]

    objectives = [edge.distance(table, m.pose.at) for m in state.markers_of(MarkerKind.OBJECTIVE)]
    line = depths("entrenchment", "bunker", "stronghold")
    assert len(line) == 11
    assert max(objectives) < min(line) <= max(line) < min(depths("razor-wire", "minefield"))
    for trench in state.ground.of_kind(having="from_front"):
        start, end = front_of(trench)
        assert (start - end) / abs(end - start) * 1j == pytest.approx(
            Pose(0, 0, edge.inward).heading
        )


def test_all_guard_and_orks_are_set_up_in_command():
    state = library.play("epic2/armageddon", last_turn=0).state
    led = [name for name, given in state.forces.detachments.items() if not given.command]
    assert [name for name in led if not orders.is_in_command(state, name)] == []


def test_the_baselines_stand_or_close_in():
    def gap(commander):
        state = play(
            [line("tactical-marines", 20, 50, 3)], [model("rhino", 150, 53)], 2, commander
        ).state
        return sight.gap(state, state.forces.units["B1b"], state.forces.units["R1a"])

    assert gap("stand-and-fire") == pytest.approx(130 - 1 - 1.1)
    assert gap("stand-and-fire") - gap("close-in") == pytest.approx(2 * 20, abs=3)


def test_the_planner_takes_an_objective():
    state = play(
        [line("land-raider", 20, 50, 3)], FAR_OFF, 1, "planner", objectives=[[65, 50]]
    ).state
    assert [each.side for each in state.markers_of(MarkerKind.OBJECTIVE)] == ["blue"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "figures",
    [
        {"like": "cultists", "caf": -3, "weapons": []},
        {"like": "cultists", "move": 0},
        {"like": "commissar", "move": 0},
        {"like": "reaver", "move": 0},
    ],
    ids=str,
)
def test_it_copes_with_troops_that_cannot_fight_or_cannot_move(figures):
    battle = play([model("odd", 20, 50)], [model("rhino", 120, 50)], 1, troops={"odd": figures})
    assert "revealed" in [each["event"] for each in battle.events]
