"""Attacks that a squad rolls together are shown together, and have one card for all their dice."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError

from sim.engine.clerk import Event
from sim.render import schema
from sim.render.films.format import Die, Roll, Shot, Sprite
from sim.render.films.shots import Ruling, proof_of
from sim.render.films.stage import Stage
from sim.render.tableau import Tableau
from sim.render.telling import counted, words


class _Attack(Ruling):
    against: str
    attacks: int
    dice: list[int]
    reroll: str | None = None
    indirect: bool = False


class _Wounding(schema.Entry):
    strength: int
    toughness: int
    modifiers: dict[str, float] = {}
    needs: int
    dice: list[int]
    lethal: int = 0
    devastating: int = 0
    wounds: int


class _Save(schema.Entry):
    by: str
    ap: int
    cover: str | None = None
    invulnerable: bool = False
    needs: int
    dice: list[int]
    saved: bool


class _Hurt(schema.Entry):
    by: str
    cause: str
    feel_no_pain: int = 7
    dice: list[int] = []


class _Result(schema.Entry):
    detachment: str
    weapon: str
    attacks: int
    hits: int
    damage: int
    slain: int


@dataclass(eq=False)
class _Volley:
    number: int
    news: Tableau
    """Its lines and marks, which wait for its last Hit roll."""
    attacks: list[_Attack] = field(default_factory=list)
    sprites: list[Sprite] = field(default_factory=list)
    bounds: list[float] | None = None
    wounding: _Wounding | None = None
    saves: list[_Save] = field(default_factory=list)
    hurts: list[_Hurt] = field(default_factory=list)


class Volleys:
    def __init__(self, stage: Stage, numbers: Iterator[int]) -> None:
        self._stage, self._numbers = stage, numbers
        self._open: list[_Volley] = []
        """Devastating Wounds keep one open while later ones are rolled."""
        self._rolling = False
        self._unsaved: _Volley | None = None

    def take(self, event: Event, news: Tableau) -> tuple[int | None, Shot | None]:
        """Holds back an attack's `news`, and adds it to that of the event that ends the hits.

        Returns the number of the volley that is shown now, and the card of one that is over.
        """
        kind, shown, card = event["event"], None, None
        with suppress(ValidationError):  # some other game's use of a word, which is still told
            if kind in ("fired", "fought"):
                self._attack(_Attack.model_validate(event), news)
            elif kind in ("wound-roll", "volley") and self._rolling:
                shown = self._release(news)
            if kind == "volley":
                card = self._close(_Result.model_validate(event))
            elif self._open:
                self._follow(kind, event)
        return shown, card

    def _attack(self, attack: _Attack, news: Tableau) -> None:
        if not self._rolling:
            self._open.append(_Volley(next(self._numbers), self._stage.only()))
        self._rolling, volley = True, self._open[-1]
        volley.attacks.append(attack)
        volley.news.shots += news.shots
        volley.news.incidents += news.incidents
        news.shots, news.incidents = [], []

    def _release(self, news: Tableau) -> int:
        self._rolling, volley = False, self._open[-1]
        news.shots, news.incidents = volley.news.shots, volley.news.incidents
        nearest = min(volley.attacks, key=lambda attack: attack.range or 0)
        others = [name for each in volley.attacks for name in (each.model, each.target)]
        volley.sprites, volley.bounds = proof_of(self._stage, nearest, news, others)
        return volley.number

    def _follow(self, kind: str, event: Event) -> None:
        latest = self._open[-1]
        if kind == "wound-roll":
            latest.wounding = _Wounding.model_validate(event)
        elif kind == "save":
            latest.saves.append(_Save.model_validate(event))
            self._unsaved = None if latest.saves[-1].saved else latest
        elif kind == "hurt" and (hurt := _Hurt.model_validate(event)).cause != "mortal-wounds":
            (self._unsaved or self._open[0]).hurts.append(hurt)
            self._unsaved = None

    def _close(self, result: _Result) -> Shot | None:
        for volley in self._open:
            rolled = [sum(getattr(a, key) for a in volley.attacks) for key in ("attacks", "hits")]
            if (volley.attacks[0].weapon, *rolled) == (result.weapon, result.attacks, result.hits):
                self._open.remove(volley)
                return self._card(volley, result)
        return None

    def _card(self, volley: _Volley, result: _Result) -> Shot:
        attacks, first, name = volley.attacks, volley.attacks[0], self._stage.tableau.header.name_of
        arms = f"{len(attacks)} \u00d7 " * (len(attacks) > 1) + words(result.weapon)
        ways = arms, first.mode, first.snap and "out of turn", counted(result.attacks, "attack")
        least = min(max(first.needs or 2, 2), 6)
        return {
            "id": volley.number,
            "title": f"{name(result.detachment)} at {name(first.against)}",
            "weapon": " · ".join(way for way in ways if way),
            "facts": self._facts(attacks),
            "modifiers": [[cause, f"{amount:+g}"] for cause, amount in first.modifiers.items()],
            "needs": f"{least}+" if first.dice else "",
            "dice": [die for each in attacks for die in _hits(each, least)],
            "further": [],
            "hits": result.hits,
            "outcome": counted(result.hits, "hit"),
            "rolls": list(_rolls(volley, result)),
            "proof": volley.sprites,
            "bounds": volley.bounds,
        }

    def _facts(self, attacks: list[_Attack]) -> list[list[str]]:
        told, facts = self._stage.tableau.header.yardstick.told, []
        if ranges := [each.range for each in attacks if each.range is not None]:
            span = " to ".join(dict.fromkeys(told(each, 1) for each in (min(ranges), max(ranges))))
            limit = "".join(f", within {told(band)}" for band in attacks[0].bands[:1])
            facts.append(["Range", span + limit])
        if blockers := dict.fromkeys(name for each in attacks for name in each.in_the_way):
            facts.append(["In the way", ", ".join(blockers)])
        if again := attacks[0].reroll:
            facts.append(["Re-rolled", "ones" if again == "ones" else "misses"])
        return facts


def _marked(faces: list[int], needs: int) -> list[Die]:
    return [{"face": face, "hit": face >= needs} for face in faces]


def _hits(attack: _Attack, least: int) -> list[Die]:
    """Indirect Fire misses on a 3 or less, whatever the modifiers."""
    return _marked(attack.dice, max(least, 4 * attack.indirect))


def _rolls(volley: _Volley, result: _Result) -> Iterator[Roll]:
    if wounding := volley.wounding:
        notes = [f"S{wounding.strength} against T{wounding.toughness}"]
        notes += [f"{cause} {amount:+g}" for cause, amount in wounding.modifiers.items()]
        notes += [f"{wounding.lethal} lethal"] * bool(wounding.lethal)
        notes += [f"{wounding.devastating} devastating"] * bool(wounding.devastating)
        yield {
            "name": f"To wound, {wounding.needs}+: {', '.join(notes)}",
            "dice": _marked(wounding.dice, wounding.needs),
            "outcome": counted(wounding.wounds, "wound"),
        }
    alike: dict[str, list[_Save]] = {}
    for save in volley.saves:
        why = "invulnerable" if save.invulnerable else f"AP {save.ap}"
        why += f", cover from {save.cover}" if save.cover and not save.invulnerable else ""
        name = f"To save, {save.needs}+" if save.dice else "No save"
        alike.setdefault(f"{name}: {why}", []).append(save)
    for name, saves in alike.items():
        dice = [die for save in saves for die in _marked(save.dice, save.needs)]
        yield {"name": name, "dice": dice, "outcome": f"{sum(s.saved for s in saves)} saved"}
    if dice := [die for hurt in volley.hurts for die in _marked(hurt.dice, hurt.feel_no_pain)]:
        ignored = sum(die["hit"] for die in dice)
        yield {"name": "Feel No Pain", "dice": dice, "outcome": f"{ignored} ignored"}
    if result.damage:
        yield {"name": "", "dice": [], "outcome": f"{result.damage} damage, {result.slain} slain"}
