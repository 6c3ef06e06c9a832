"""Checks a record of Space Hulk by following its sequence of play, with no code of the rules.

At each step it works out what is due, so a missing event and one with no cause are both faults.
"""

from tests.audit.hulk import fighting
from tests.audit.hulk.deck import ROUND, WAYS, apart
from tests.audit.hulk.log import Log, LostError

_COSTS = {"door": 1, "assault": 1, "overwatch": 2, "guard": 2, "unjam": 1, "reload": 4}


class OverError(Exception):
    """The mission has ended as it should."""


def audit(header, events, findings):
    conceded = [n for n, event in enumerate(events) if event["event"] == "conceded"]
    log = Log(header, events[: min(conceded, default=None)], findings)
    try:
        for _ in log.deck.setup["sides"]["marines"]["squad"]:
            event = log.expect("set-up", "placed")
            log.require(log.deck.free(log.deck.square(event["pose"])), "set-up", "no room there")
            log.deck.add(event["model"], event["pose"])
        _reinforce(log)
        while True:
            _turn(log)
    except OverError:
        log.require(log.n == len(log.events), "sequence", "nothing follows the end")
    except LostError:
        if conceded and log.n == len(log.events):
            findings.faults.pop()


def _turn(log):
    deck, setup = log.deck, log.deck.setup
    log.turn += 1
    log.expect("sequence", "turn")
    log.chosen.clear()
    while log.comes("marker-removed"):
        log.expect("flames", "marker-removed")
    deck.flames = set()
    for piece in deck.pieces.values():
        piece.ap, piece.last, piece.stance, piece.misses = (
            piece.card["action_points"],
            None,
            None,
            (),
        )
    fighting.expose(log)
    [log.command_points] = log.expect("sequence", "command-points", seen_by=["marines"])["rolls"]
    _phase(log, marines=True)
    _reinforce(log)
    _phase(log, marines=False)
    if setup["victory"] == "purge":
        log.expect("victory", "points", points={"marines": log.kills})
        if all(map(deck.covered, deck.entries)):
            _end(log, "marines")
    if log.turn == setup["turn_limit"]:
        _end(log, "genestealers", "turn-limit")


def _end(log, winner, how="victory"):
    log.expect("victory", "ended", winner=winner, ended=how)
    raise OverError


def _settle(log):
    deck, burn = log.deck, log.deck.setup["victory"] == "burn"
    if deck.flames & deck.objective if burn else log.kills >= deck.setup["kills"]:
        _end(log, "marines")
    flamers = [m for m in deck.marines if m.gun.get("flames") and (m.ammunition or m.reloads)]
    if not (flamers if burn else deck.marines):
        _end(log, "genestealers")


def _reinforce(log):
    deck, brood = log.deck, log.deck.setup["sides"]["genestealers"]

    def room(entry):
        return max(3 - sum(piece.waits == entry for piece in deck.pieces.values()), 0)

    count = min(brood["blips_a_turn" if log.turn else "blips"], sum(map(room, deck.entries)))
    secret = {"seen_by": ["genestealers"]}
    hand = list(log.expect("blips", "drawn", **secret)["counters"]) if count else []
    log.require(len(hand) == count and set(hand) <= {1, 2, 3}, "blips", f"{count} are due")
    while hand:
        event = log.expect("blips", "placed")
        log.require(room(event["entry"]), "blips", "that entry is full")
        blip = deck.add(event["model"], event["pose"], event["entry"])
        blip.ap = 0 if deck.covered(blip.waits) else blip.card["action_points"]
        blip.hides = log.expect("blips", "face-down", model=blip.id, **secret)["value"]
        hand.remove(blip.hides)


def _phase(log, marines):
    deck = log.deck
    while (event := log.peek())["event"] in ("acted", "turned-over"):
        piece = deck.pieces[event["model"]]
        if piece.marine != marines:
            break
        # A piece that stops has no action points left, and no free shot or turn.
        for done in filter(None, map(deck.pieces.get, log.chosen[:-1])):
            done.ap, done.last = 0, done.last and "finished"
        del log.chosen[:-1]
        log.require(log.chosen == [piece.id], "sequence", f"{piece.id} was not chosen")
        if event["event"] == "turned-over":
            log.require(not piece.last, "blips", "it has acted, and cannot convert")
            fighting.convert(log, piece, forced=False)
            continue
        door = _act(log, piece)
        _settle(log)
        piece = fighting.expose(log).get(piece, piece)
        if not marines:
            _answer(log, piece, door)
        log.compare()
    for piece in deck.marines:
        piece.ap, piece.last = 0, None


def _answer(log, enemy, door):
    """Overwatch, and then at most one reaction."""
    deck = log.deck
    saw = [m for m in deck.marines if deck.sees(m, enemy.at) or (door and deck.sees(m, door))]
    if enemy.id in deck.pieces:
        fighting.overwatch(log, enemy)
    _settle(log)
    fighting.expose(log)
    marine = deck.pieces.get(log.peek().get("model"))
    if log.comes("acted") and marine.marine:
        log.require(marine in saw, "reactions", f"{marine.id} did not see {enemy.id} act")
        log.counts["reactions"] += 1
        for first in (True, False):
            if first or (marine.last == "move" and log.comes("acted", model=marine.id, cp=0)):
                _act(log, marine)
                _settle(log)
                fighting.expose(log)
        marine.last = None


def _act(log, piece):
    """Returns the square of any door that it works."""
    deck, event = log.deck, log.expect("sequence", "acted", model=piece.id)
    verb, gun, door, after_a_move = event["action"], piece.gun, None, piece.last == "move"
    cost = _COSTS.get(verb)
    log.require(verb == "move" or not piece.waits, "entries", "it is off the board")
    log.require(verb in ("move", "door") or not piece.blip, "blips", f"a blip cannot {verb}")
    piece.stance = "overwatch" if (verb, piece.stance) == ("unjam", "overwatch") else None
    piece.misses = piece.misses if verb == "shoot" else ()
    if verb in ("move", "turn"):
        cost = _move(log, piece, verb)
    elif verb == "door":
        door = deck.doors[log.peek()["feature"]["id"]]
        near = deck.touching(piece.at, door) and (piece.blip or piece.to(door).real == 1)
        works = door in deck.shut or (deck.free(door) and door not in deck.broken)
        log.require(near and works, "doors", f"{piece.id} cannot work it")
        log.door(door, "open-door" if door in deck.shut else "door")
    elif verb == "shoot":
        cost = 0 if after_a_move else gun["cost"]
        fighting.shoot(log, piece, after_a_move)
    elif verb == "full-auto":
        cost = gun["full_auto"]["cost"]
        fighting.sweep(log, piece)
    elif verb in ("flame", "self-destruct"):
        cost = gun["cost"] if verb == "flame" else 1
        fighting.flame(log, piece, verb != "flame")
    elif verb == "assault":
        fighting.assault(log, piece)
    elif verb == "unjam":
        log.require(piece.jammed, "fire", "it is not jammed")
        piece.jammed = False
    elif verb == "reload":
        log.require(piece.reloads, "fire", "it has no reload")
        piece.ammunition, piece.reloads = gun["ammunition"], piece.reloads - 1
    else:
        able = deck.setup["options"]["guard"] if verb == "guard" else "overwatch_range" in gun
        log.require(able and piece.marine, "status", f"{piece.id} cannot go on {verb}")
        piece.stance = verb
    own = min(cost, piece.ap)
    paid = (event["ap"], event["cp"]) == (own, cost - own)
    afforded = cost - own <= log.command_points * piece.marine
    log.require(paid and afforded, "points", f"{piece.id}'s {verb} costs {cost}, of {piece.ap}")
    piece.ap, piece.last = piece.ap - own, verb
    log.command_points -= cost - own
    return door


def _move(log, piece, verb):
    """Returns its cost."""
    deck, card = log.deck, piece.card
    start, end = log.expect("movement", "moved", model=piece.id)["path"]
    to, way = deck.square(end), WAYS[end[2]]
    log.require((deck.square(start), WAYS[start[2]]) == (piece.at, piece.way), "movement", "jumps")
    log.counts["moves"] += 1
    if verb == "turn":
        log.require(to == piece.at and way != piece.way, "movement", "that is no turn")
        about, piece.way = way == -piece.way, way
        free = card["free_turn"] and piece.last == "move"
        return card["about_turn"] if about else 0 if free else card["turn"]
    step, ahead = to - piece.at, 1 if piece.waits or piece.blip else piece.to(to).real
    near = to == deck.entries[piece.waits] if piece.waits else step in ROUND
    log.require(near and way == piece.way and deck.free(to), "movement", "it cannot step there")
    if step.real and step.imag and not piece.waits:
        filled = [s for s in (piece.at + step.real, to - step.real) if not deck.free(s)]
        allies = [s for s in filled if deck.on(s) and deck.on(s).marine == piece.marine]
        log.require(filled == allies and len(allies) < 2, "corners", "it cuts a corner")
    piece.at, piece.waits = to, None
    if piece.blip:
        close = any(apart(marine.at, to) == 1 for marine in deck.marines)
        log.require(not (close or deck.seen(to)), "blips", "it moves into sight, or too near")
    cost = card.get({1: "forward", 0: "sideways", -1: "backward"}.get(ahead))
    log.require(cost, "movement", "it cannot strafe")
    return cost or 0
