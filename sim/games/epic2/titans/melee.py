"""What Titans and Gargants do in close combat, with each weapon of "Imperial Titan Weapons"."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.words import counted
from sim.games.epic2 import casualties, damage, dice, factors, placing, saves, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.saves import Attack
from sim.games.epic2.state import State
from sim.games.epic2.terms import CONTACT, Fate, Status
from sim.games.epic2.titans import hits, wreckage
from sim.games.epic2.titans.condition import words
from sim.games.epic2.weapons import Rule
from terrain import Feature

RAM_MARGIN, WHIP, WRECKER_SAVE = 6, 4, -6


def has(state: State, unit: Unit, rule: Rule) -> list[str]:
    """The mounts with a rule that it can fight with."""
    return [mount for mount, weapon in factors.gear_of(state, unit).items() if rule in weapon.rules]


def openers(state: State, clerk: Clerk) -> list[str]:
    """Those with a blow to strike before the fighting begins."""
    contacts = sight.contacts(state)
    return [
        unit.id
        for side in state.players
        for unit in state.forces.giants
        if state.side_of(unit) == side and unit in contacts
        if has(state, unit, "whip") or has(state, unit, "wrecker")
    ]


def open_next(state: State, clerk: Clerk) -> Asking[None]:
    titan = state.forces.units[state.pending.pop(0)]
    for _ in has(state, titan, "whip") if titan.id in state.poses else ():
        for foe in sight.contacts(state).get(titan, ()):
            _whip(state, clerk, titan, foe)
    for _ in has(state, titan, "wrecker") if titan.id in state.poses else ():
        if foes := [each.id for each in sight.contacts(state).get(titan, ())]:
            name = yield from one_of(state.side_of(titan), "wreck", titan.id, foes, "Wrecker")
            yield from _wreck(state, clerk, titan, state.forces.units[name])


def _whip(state: State, clerk: Clerk, titan: Unit, foe: Unit) -> None:
    rolls = dice.roll_to_hit(clerk, WHIP)
    text = f"The energy whip of {titan} {'lashes' if rolls.hits else 'misses'} {foe}."
    state.tell(
        clerk,
        "blow",
        model=titan.id,
        target=foe.id,
        weapon="energy-whip",
        needs=WHIP,
        **rolls._asdict(),
        text=text,
    )
    if rolls.hits and foe.troop.giant:
        jolt = clerk.roll()
        excess = max(jolt - state.conditions[foe.id].shields, 0)
        state.charged_up[titan.id] = state.charged_up.get(titan.id, 0) + excess
        gain = f", and adds {excess} to the close assault factor of {titan}" * bool(excess)
        told = {"dice": [jolt], "excess": excess, "text": f"The jolt is {jolt} strong{gain}."}
        state.tell(clerk, "jolted", model=titan.id, target=foe.id, **told)
        hits.drop_shields(state, clerk, foe, jolt)
    elif rolls.hits:
        damage.hit(state, clerk, Attack(titan, "energy-whip", -1, cause=Fate.ASSAULTED), foe)


def _wreck(state: State, clerk: Clerk, titan: Unit, foe: Unit) -> Asking[None]:
    text = f"{titan} swings its wrecker at {foe}."
    state.tell(clerk, "blow", model=titan.id, target=foe.id, weapon="wrecker", hits=1, text=text)
    if not foe.troop.giant:
        casualties.destroy(state, clerk, foe, Fate.CRUSHED, titan)
        return
    attack = Attack(titan, "wrecker", WRECKER_SAVE, state.poses[titan.id].at)
    squares = list(hits.grid_facing(state, foe, attack.origin).saves)
    aim = yield from hits.pick(state.side_of(titan), "aim", foe, squares)
    hits.strike(state, clerk, foe, attack, aim, rolls=2)
    damage.settle(state, clerk)


def beat(state: State, clerk: Clerk, winner: Unit, titan: Unit, margin: int) -> Asking[None]:
    """The winner picks a location, and no shield or save counts. Some weapons offer more."""
    side, gear = state.side_of(winner), factors.gear_of(state, winner)
    ways = (
        ["strike"]
        + ["grab"] * bool(has(state, winner, "grab"))
        + ["burn"] * bool(has(state, winner, "burner"))
    )
    ways += ["topple"] * (margin >= RAM_MARGIN and bool(has(state, winner, "ram")))
    way = yield from one_of(side, "blow", winner.id, ways, "Close Combat")
    if way == "topple":
        ram = gear[has(state, winner, "ram")[0]]
        text = f"{winner} rams {titan} over backwards."
        state.tell(
            clerk, "blow", model=winner.id, target=titan.id, weapon="power-ram", hits=1, text=text
        )
        wreckage.topple(state, clerk, titan, winner, -state.poses[titan.id].heading, ram.demolishes)
        return
    squares = list(hits.grid_facing(state, titan, state.poses[winner.id].at).saves)
    bonus, count = max((weapon.combat_damage for weapon in gear.values()), default=0), 1
    if way == "burn":
        bonus, count = 0, clerk.roll()
        text = f"The laser burner of {winner} sears {counted(count, 'place')}."
        state.tell(clerk, "seared", model=winner.id, dice=[count], text=text)
    for _ in range(count):
        if titan.id in state.poses and squares:
            square = yield from hits.pick(side, "strike", titan, squares)
            squares = [each for each in squares if each != square]
            if way == "grab":
                _grab(state, clerk, winner, titan, square.part)
            else:
                hits.wound(state, clerk, titan, winner, square.part, bonus)
    damage.settle(state, clerk)


def _grab(state: State, clerk: Clerk, winner: Unit, titan: Unit, part: str) -> None:
    """A die each, and +1 to the claw. A win does the most damage, and a draw the usual."""
    rolled = clerk.rolls(2)
    lead = rolled[0] + 1 - rolled[1]
    result = (
        "tears it apart" if lead > 0 else "keeps half a grip" if lead == 0 else "loses its grip"
    )
    text = f"{winner} grabs at the {words(part)} of {titan}, and {result}."
    state.tell(
        clerk, "grabbed", model=winner.id, target=titan.id, part=part, dice=rolled, text=text
    )
    if lead >= 0:
        hits.wound(state, clerk, titan, winner, part, None if lead else 0)


def buildings_touched(state: State, titan: Unit) -> list[Feature]:
    return [
        p for p in state.ground.of_kind(having="save") if sight.within(state, titan, p, CONTACT)
    ]


def _modifiers(state: State, titan: Unit) -> list[int]:
    return [
        w.demolishes for w in factors.gear_of(state, titan).values() if w.demolishes is not None
    ]


def demolishers(state: State, clerk: Clerk) -> list[str]:
    """Those that touch a building, have a weapon for it, and have fought no other Titan."""
    units = state.forces.units
    busy = {
        model for pair in state.fought if all(units[m].troop.giant for m in pair) for model in pair
    }
    return [
        titan.id
        for titan in state.forces.giants
        if titan.id in state.poses and titan.id not in busy
        if _modifiers(state, titan) and buildings_touched(state, titan)
    ]


def demolish_next(state: State, clerk: Clerk) -> Asking[None]:
    titan = state.forces.units[state.pending.pop(0)]
    if titan.id not in state.poses:  # where Titans may enter buildings, one can be buried
        return
    names = [None, *(piece.id for piece in buildings_touched(state, titan))]
    name = yield from one_of(state.side_of(titan), "demolish", titan.id, names, "Close Combat")
    if name:
        state.tell(clerk, "smashed", model=titan.id, building=name, text=f"{titan} strikes {name}.")
        saves.batter(state, clerk, state.ground.pieces[name], min(_modifiers(state, titan)), titan)


def boarders(state: State, clerk: Clerk) -> list[str]:
    return [
        titan.id
        for titan in state.forces.giants
        if state.passengers(titan) and state.side_of(titan) == titan.side
        if has(state, titan, "corvus") and buildings_touched(state, titan)
    ]


def storm_next(state: State, clerk: Clerk) -> Asking[None]:
    """Terminators go down the ramp into a building, each against a defender if there is room."""
    titan = state.forces.units[state.pending.pop(0)]
    names = [None, *(piece.id for piece in buildings_touched(state, titan))]
    name = yield from one_of(titan.side, "storm", titan.id, names, "Corvus Assault Pod")
    if not name:
        return
    piece, start = state.ground.pieces[name], state.poses[titan.id]
    ramp = sight.nearest(state, sight.stance(state, titan), sight.mark_of(state, piece))[2]
    inside = [
        u
        for u in state.units_of(state.forces.enemy(titan.side))
        if piece in state.lies[u.id].pieces
    ]
    state.tell(
        clerk,
        "stormed",
        model=titan.id,
        building=name,
        text=f"{titan} lowers its ramp into {name}.",
    )
    for stand in state.passengers(titan):
        engaged = sight.contacts(state)
        foes = sorted(
            inside, key=lambda foe: (len(engaged.get(foe, ())), abs(state.poses[foe.id].at - ramp))
        )
        pose = next(filter(None, (placing.room_against(state, stand, foe) for foe in foes)), None)
        pose = pose or placing.room_among(
            state,
            stand,
            ramp + placing.spiral(15, 0.5),
            start.facing,
            suits=lambda at: piece in state.ground.lie(at.at).pieces,
        )
        if pose:
            state.tell_placed(clerk, stand, pose, out_of=titan.id)
            state.add_status(clerk, Status.STORMING, [stand])
