"""Shots, flames, close assaults, and the blips that they bring to light."""

from tests.audit.hulk.deck import ROUND, WAYS


def convert(log, blip, forced):
    """Returns the Genestealer that takes its square."""
    deck, heirs = log.deck, []
    log.expect("blips", "turned-over", model=blip.id, count=blip.hides)
    log.expect("blips", "removed", model=blip.id, cause="converted")
    del deck.pieces[blip.id]
    for n in range(blip.hides):
        room = [blip.at + step for step in ROUND if deck.touching(blip.at, blip.at + step)]
        room = (
            [s for s in room if deck.free(s) and (forced or not deck.seen(s))] if n else [blip.at]
        )
        if not (room or blip.waits):
            log.expect("blips", "no-room", lost=blip.hides - n)
            break
        event = log.expect("blips", "placed", blip=blip.id, entry=blip.waits)
        heirs.append(deck.add(event["model"], event["pose"], blip.waits))
        log.require(blip.waits or heirs[-1].at in room, "blips", "it is put in the wrong place")
        if room[1:] and not blip.waits:
            placer = log.answers["place"]["side"]
            log.require((placer == "marines") == forced, "blips", "the wrong player places it")
        heirs[-1].ap = 0 if blip.last else heirs[-1].card["action_points"]
    log.counts["conversions"] += 1
    return heirs[0]


def expose(log):
    """Convert every blip that is seen. Returns the heir of each."""
    deck, heirs = log.deck, {}
    while seen := [p for p in deck.pieces.values() if p.blip and not p.waits and deck.seen(p.at)]:
        if log.comes("ended"):
            break
        heirs[seen[0]] = convert(log, seen[0], forced=True)
    return heirs


def roll(log, firer, target, square, needs, mode):
    """Returns the dice, and whether they hit."""
    deck = log.deck
    kind = "bombarded" if square in deck.shut else "fired"
    event = log.expect("fire", kind, model=firer.id, target=target, needs=needs, mode=mode)
    dice, hit = event["dice"], max(event["dice"]) >= needs
    fair = dice == event["rolls"] and len(dice) == firer.gun["dice"] and hit == bool(event["hits"])
    log.require(fair, "dice", "the dice do not bear it out")
    if hit and square in deck.shut:
        log.door(square, "broken-door")
    elif hit and target in deck.pieces:
        log.dies(deck.pieces[target], "shot")
    log.counts["shots"] += 1
    return dice, hit


def use(log, firer, rounds):
    firer.ammunition, firer.shots = firer.ammunition - rounds, firer.shots + rounds
    log.require(firer.ammunition >= 0 and not firer.jammed, "fire", f"{firer.id} cannot fire")


def shoot(log, firer, free):
    deck, target = log.deck, log.peek()["target"]
    square = deck.doors[target] if target in deck.doors else deck.pieces[target].at
    fair = square in deck.shut or not (deck.pieces[target].marine or deck.pieces[target].waits)
    log.require(fair and deck.bears(firer, square, firer.gun.get("range")), "sight", "no shot")
    streak = () if free or target not in firer.misses else firer.misses
    needs = max(firer.gun["kills_on"] - min(len(streak), 4), 1)
    use(log, firer, 1)
    dice, hit = roll(log, firer, target, square, needs, "on-the-move" if free else None)
    firer.misses = () if free or hit else (*streak, target)
    explode(log, firer, [dice])


def overwatch(log, enemy):
    watching = [m for m in log.deck.marines if m.stance == "overwatch" and m.ammunition > 0]
    firers = [
        m
        for m in watching
        if not m.jammed and log.deck.bears(m, enemy.at, m.gun["overwatch_range"])
    ]
    thrown = [roll(log, m, enemy.id, enemy.at, m.gun["kills_on"], "overwatch")[0] for m in firers]
    for firer, dice in zip(firers, thrown, strict=True):
        use(log, firer, 1)
        firer.jammed = firer.gun["jams"] and len(set(dice)) < len(dice)
        explode(log, firer, [dice])


def sweep(log, firer):
    deck, burst, thrown, hit = log.deck, firer.gun["full_auto"], [], True
    use(log, firer, burst["ammunition"])
    while hit:
        things = {p.id: p.at for p in deck.pieces.values() if not p.waits}
        things |= {name: at for name, at in deck.doors.items() if at in deck.shut}
        due = {name: at for name, at in things.items() if deck.bears(firer, at)}
        hit = False
        while due:
            target = log.peek().get("target") if log.peek().get("target") in due else min(due)
            dice, kills = roll(log, firer, target, due.pop(target), burst["kills_on"], "full-auto")
            thrown, hit = [*thrown, dice], hit or kills
        expose(log)
    explode(log, firer, thrown)


def strike(log, victims, needs, cause):
    victims = {piece.id: piece for piece in victims}
    while victims:
        target = log.peek().get("target")
        victim = victims.pop(target if target in victims else min(victims))
        event = log.expect("fire", "struck", target=victim.id, needs=needs(victim))
        if max(event["rolls"]) >= needs(victim):
            log.dies(victim, cause)


def explode(log, firer, thrown):
    deck, worn = log.deck, firer.shots > firer.gun.get("explodes_after", float("inf"))
    if worn and firer.id in deck.pieces and any(len(set(dice)) == 1 for dice in thrown):
        log.expect("fire", "exploded", model=firer.id)
        log.dies(firer, "blasted")
        near = [p for p in deck.pieces.values() if not p.waits and deck.touching(firer.at, p.at)]
        strike(log, near, lambda piece: 5 if piece.marine else 4, "blasted")


def flame(log, firer, suicide):
    deck, event = log.deck, log.expect("flames", "template", model=firer.id)
    aim = deck.square(event["pose"])
    other = deck.sections[aim] != deck.sections[firer.at] and aim not in deck.shut
    fair = aim == firer.at if suicide else other and deck.bears(firer, aim, firer.gun["range"])
    log.require(fair and firer.gun["flames"], "flames", f"{firer.id} cannot aim there")
    use(log, firer, 1)
    alight = {complex(*square) for square in log.expect("flames", "marker")["squares"]}
    log.require(alight == deck.blaze(aim), "flames", "they do not fill the section")
    deck.flames |= alight
    caught = {piece.id: piece for piece in map(deck.on, alight) if piece}
    log.require(set(event["under"]) == caught.keys(), "flames", f"they cover {list(caught)}")
    for name in event["under"] * suicide:
        log.dies(caught.pop(name), "burnt")
    strike(log, caught.values(), lambda _: firer.gun["kills_on"], "burnt")


def _hand(piece, enemy):
    card, ahead = piece.card, piece.to(enemy.at).real
    dice = card.get({1: "dice_in_front", -1: "dice_behind"}.get(ahead), card["dice"])
    dice -= enemy.card["blocks"] and enemy.to(piece.at) == 1
    return max(dice, 1), card["bonus"] + card["bonus_in_front"] * (ahead == 1)


def assault(log, attacker):
    deck, square = log.deck, attacker.at + attacker.way
    if square in deck.shut:
        if attacker.card["cuts"] or 6 in log.expect("assault", "blow", model=attacker.id)["rolls"]:
            log.door(square, "broken-door")
        return
    defender = deck.on(square)
    log.require(defender.marine != attacker.marine, "assault", "it attacks a friend")
    defender.stance = None if defender.stance == "overwatch" else defender.stance
    hands = _hand(attacker, defender), _hand(defender, attacker)
    own = int(defender.marine)
    marine, enemy = (attacker, defender)[own], (attacker, defender)[1 - own]
    chances = ["parry"] * (marine.card["parries"] and marine.to(enemy.at) == 1)
    chances += ["guard"] * (marine.stance == "guard")
    rolls = log.peek()["rolls"]
    log.require(len(rolls) == hands[0][0] + hands[1][0], "dice", f"the dice should be {hands}")
    dice = [rolls[: hands[0][0]], rolls[hands[0][0] :]]

    def scores():
        return [max(each) + bonus for each, (_, bonus) in zip(dice, hands, strict=True)]

    for chance in chances:
        if scores()[own] <= scores()[1 - own]:
            log.expect("assault", "clashed", dice=dice)
            again = log.peek().get("rolls", [])
            if log.answers[chance]["answer"] and chance == "parry":
                dice[1 - own] = sorted(dice[1 - own])[:-1] + again
            elif log.answers[chance]["answer"]:
                dice[own] = again
    log.expect("assault", "assault", models=[[attacker.id], [defender.id]], scores=scores())
    log.counts["close combats"] += 1
    lead = scores()[0] - scores()[1]
    if lead > 0:
        log.dies(defender, "assaulted")
    elif defender.to(attacker.at) != 1:
        if log.comes("moved", model=defender.id):
            defender.way = WAYS[log.expect("assault", "moved")["path"][-1][2]]
            defender.misses = ()
            log.require(defender.to(attacker.at) == 1, "assault", "it turns away")
    elif lead:
        log.dies(attacker, "assaulted")
