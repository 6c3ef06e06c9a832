"""How a game puts a decision to a person: the question, and the tool that makes an answer.

A prompt is made only when a person is asked, from the decision and that side's view, so it costs
commanders nothing and cannot tell a secret. A game that gives none is still playable: see
`plain_prompt`. Tools only make answers. The decision's own check is still the referee.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.decisions import Decision, Kind
from sim.engine.paths import Path
from sim.engine.rulings import Point


class Gait(NamedTuple):
    """How far one model may go, in centimetres, and how far it may turn, in degrees."""

    most: float
    least: float = 0.0
    turn: float | None = None
    """In all. None is no limit."""
    walks: bool = False
    """It goes any way without turning."""
    turns: int | None = None
    """How many equal pivots `turn` is made of, where the rules count them."""
    reverses: bool = True
    first_pivot_free: bool = False
    turns_last: bool = False
    edges_back: float = 0.0
    """How far it may back off first, from something that leaves it no room to pivot."""
    endings: Mapping[str, tuple[Any, ...]] = {}
    """What a player may add to `[model, path]`, by its name."""


@dataclass(frozen=True)
class Moving:
    """The answer is a list of `[model, path, ...]`, in the order that they move."""

    gaits: Mapping[str, Gait]
    state: Any = None
    after: Callable[[Any, Sequence[Any]], Any] = lambda state, move: state
    """A state after one more model's move. It raises if that move, by itself, is illegal."""
    start: Callable[[Any, str, complex], Pose | None] = lambda state, model, aim: None
    """Where a model that is indoors or aboard comes out, on its way to a point."""
    entering: Callable[[Any, str, Path, complex], Sequence[Any] | None] = lambda *_: None
    """The move into the building or transport, if any, at the point where a model is dropped."""


class Step(NamedTuple):
    """One model's part in a march, which ends on a `floor`; 0 is the ground."""

    model: str
    path: Path
    floor: int = 0


@dataclass(frozen=True)
class Marching:
    """The answer is a list of steps, for which the game itself finds the way."""

    reach: Mapping[str, float]
    together: Callable[[complex, int], Sequence[Sequence[Any]] | None]
    """A legal answer that takes them all as near as they can get to a point and a floor."""
    alone: Callable[[Sequence[Step], str, complex, int], Sequence[Sequence[Any]]]
    """Some steps, with one model sent as near as it can get to a point and a floor."""
    spent: Callable[[Sequence[Step]], Mapping[str, float]]
    """How much of its reach each step takes, with its climbs and pivots."""
    floors: int = 1
    first: Callable[[], Sequence[Sequence[Any]] | None] = lambda: None
    """The answer to start from, where there is an obvious one."""
    shunned: BaseGeometry | None = None
    """The ground that they must keep off."""


class Laid(NamedTuple):
    """A template on the table: an outline grown by a radius, and the models that it catches."""

    outline: BaseGeometry
    radius: float = 0.0
    under: Sequence[str] = ()


@dataclass(frozen=True)
class Pointing:
    """The answer is made from up to `most` points."""

    most: int = 1
    answer: Callable[[list[Point]], Any] = lambda points: points[0]
    points: Callable[[Any], Sequence[Point]] = lambda answer: [answer]
    """Those of an answer, which may have moved them to where the rules need them."""
    template: Callable[[Point], Laid] | None = None
    area: BaseGeometry | None = None
    """Where they may go, or the arc that they must be in."""


class Storeys(NamedTuple):
    """How models are set up on upper floors."""

    most: int
    of: Callable[[Any], Mapping[str, int]]
    """The floor of each model in an answer."""
    raised: Callable[[Any, Mapping[str, int]], Any]
    """An answer with each model on the highest floor that it has, up to one that is wanted."""


@dataclass(frozen=True)
class Posing:
    """The answer is made from poses: one for each of some models, or one for a `piece`."""

    names: Sequence[str]
    answer: Callable[[Mapping[str, Pose]], Any]
    poses: Callable[[Any], Mapping[str, Pose]]
    piece: BaseGeometry | None = None
    area: BaseGeometry | None = None
    optional: bool = False
    """Whether some of the models may be left out."""
    gathered: Callable[[complex, int], Any] = lambda point, floor: None
    """A legal answer as near as can be to a point and a floor, if the game can find one."""
    storeys: Storeys | None = None

    @classmethod
    def of_all(cls, names: Sequence[str], **more: Any) -> "Posing":
        """The answer is a pose for each, in order, and None for one that is left out."""

        def poses(answer: Any) -> dict[str, Pose]:
            return {name: pose for name, pose in zip(names, answer, strict=True) if pose}

        return cls(names, lambda given: [given.get(name) for name in names], poses, **more)

    @classmethod
    def of_one(cls, name: str, **more: Any) -> "Posing":
        return cls([name], lambda given: given[name], lambda answer: {name: answer}, **more)


class Aim(NamedTuple):
    """One way of using a weapon. A volley has one for a weapon, unless it splits its dice."""

    firer: str
    weapon: str
    mode: str | None
    target: str | Point | None
    chance: float | None = None
    dice: int | None = None
    """How many of the weapon's dice it takes, if not all."""


@dataclass(frozen=True)
class Shooting:
    """The answer is a list of shots."""

    options: Sequence[Any]
    aim: Callable[[Any], Aim]
    turned_on: Callable[[Any, str], Any] | None = None
    """An option with another target, so that the rules can say what is wrong with it."""
    templates: Mapping[Aim, Pointing] = field(default_factory=dict)
    """For each aim with no target that may be given a point, how that makes a shot."""
    with_dice: Callable[[Any, int], Any] | None = None
    """An option with only some of its dice, in a game where weapons may split them."""


@dataclass(frozen=True)
class Volleying:
    """The answer is a list of a squad's attacks, which are chosen a kind of weapon at a time."""

    options: Sequence[Any]
    aim: Callable[[Any], Aim]
    """Its `chance` is any measure of harm, by which options are ranked."""
    fitted: Callable[[Sequence[Any]], Sequence[Any]]
    """As many options as may be taken together, from the most wanted on."""
    gist: Callable[[Sequence[Any], bool], str]
    """In a few words, what some options would do to their target, if it is the only one or not."""
    odds: Callable[[Sequence[Any], bool], Sequence[tuple[str, str]]]
    """The same in full, as headings and figures."""
    with_dice: Callable[[Any, int | None], Any]
    why_not: Callable[[str], str | None] = lambda enemy: None
    verb: str = "Fire"


@dataclass(frozen=True)
class Interrupting:
    """The answer is `[model, mark]`, to fire as the subject passes that mark of its path."""

    path: Path
    chances: Mapping[tuple[str, float], float]


Tool = Moving | Marching | Pointing | Posing | Shooting | Volleying | Interrupting


@dataclass(frozen=True)
class Prompt:
    question: str
    tool: Tool | None = None
    """None is a plain choice among the decision's options."""
    nothing: str = "None"
    """The words for the answer None, or for an empty list."""
    words: Callable[[Any], str | None] = lambda option: None
    """The words for an option or an answer, where its value does not say enough."""
    shape: Callable[[Any], BaseGeometry | None] = lambda option: None
    """The ground to tap for an option of a plain choice, unless it names a thing on the table."""
    about: str = ""
    """A line under the question, in place of what its subject is."""
    detail: Callable[[Any], str | None] = lambda option: None
    """The small print of an option, in place of what it is."""
    unlisted: Sequence[Any] = ()
    """Options of a plain choice that are of no use to a person."""
    routine: Sequence[str] = ()
    """What it is about, if it comes up so often that a person may ask to be spared it. It is then
    declined, or else left to the tactician."""
    rolled: Mapping[str, Any] = field(default_factory=dict)
    """If it is about dice that no event has told of yet: what they are for, in an event's keys."""


def plain_prompt(decision: Decision) -> Prompt:
    """What a decision's kind and facts say by themselves."""
    facts = decision.facts
    area = facts["zone"].outline if "zone" in facts else None
    about = f" for {decision.subject}" if decision.subject else ""
    question = f"{decision.topic.replace('-', ' ').capitalize()}{about}"
    match decision.kind:
        case Kind.POINT:
            return Prompt(question, Pointing(area=area))
        case Kind.POSE if "piece" in facts:
            piece = facts["piece"]
            return Prompt(question, Posing.of_one(piece.id, piece=piece.outline, area=area))
        case Kind.POSE if "models" in facts:
            return Prompt(question, Posing.of_all(facts["models"], area=area))
        case Kind.PATH if "limits" in facts:
            limits = facts["limits"].items()
            gaits = {
                model: Gait(**{key: told[key] for key in Gait._fields if key in told})
                for model, told in limits
            }
            return Prompt(question, Moving(gaits))
    return Prompt(question)
