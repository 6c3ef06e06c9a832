"""What an Order may do between battles ("Repair Phase (Downtime)", "Recruiting Phase", "Skills").

A step that the rules refuse changes nothing.
"""

from itertools import count

from sim.engine.errors import IllegalAnswerError
from sim.games.epic1.campaign import parts
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Crew, Order, Titan
from sim.games.epic1.titans import design, experience
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.experience import Skill
from terrain.validation import unknown

RULE = "Requisitioning"
GRANTED, PER_POINT = 6, 100
# The least score on the Crew Experience Table for each level.
_RECRUITS = {"green": 2, "experienced": 6, "veteran": 11}


def _pay(order: Order, what: str, cost: int) -> None:
    if cost > order.armoury:
        fault = f"{what} costs {cost} armoury points, and {order} has {order.armoury}"
        raise IllegalAnswerError(RULE, fault)
    order.armoury -= cost


def suits(crew: Crew | None, titan: Titan) -> bool:
    return not (crew and Skill.FAST_REACTIONS in crew.skills and "cobra" in titan.design.devices)


def _require_suited(crew: Crew | None, titan: Titan) -> None:
    if not suits(crew, titan):
        raise IllegalAnswerError("Skills", f"{titan.id} cannot have both COBRA and fast reactions")


def _next_number(order: Order, prefix: str, last: int) -> int:
    """A player may have added to the roster by hand, and left its counts as they were."""
    taken = set(order.ids)
    return next(n for n in count(last + 1) if f"{prefix}{n}" not in taken)


def take_on(order: Order, titan: Titan) -> Titan:
    """Enter a Titan on the roster, under the next id."""
    order.titans_made = _next_number(order, order.prefix, order.titans_made)
    order.titans.append(titan.model_copy(update={"id": f"{order.prefix}{order.titans_made}"}))
    return order.titans[-1]


def for_sale(forge: Forge) -> list[str]:
    return [*forge.rules.titans, *filter(forge.is_missile, forge.rules.weapons)]


def price_of(forge: Forge, name: str) -> int:
    """Of a card or design with any missiles that it carries, or of one missile."""
    if forge.is_missile(name):
        return forge.rules.weapons[name].cost or 0
    if name not in forge.rules.titans:
        raise IllegalAnswerError(RULE, unknown("Titan or missile", name, for_sale(forge)))
    given = forge.rules.titans[name]
    return forge.rating(given) + design.missile_cost(forge.fittings(given))


def buy(forge: Forge, order: Order, name: str) -> None:
    """A Titan, or a missile for the stores."""
    _pay(order, name, cost := price_of(forge, name))
    if forge.is_missile(name):
        order.stores.append(name)
    else:
        given = forge.rules.titans[name]
        name = f"{take_on(order, Titan(id=name, design=given, pattern=given)).id}, {name},"
    forge.tell(order, f"buys {name} for {cost}.")


def fit(forge: Forge, order: Order, titan: Titan, part: str, mount: Part | None = None) -> None:
    """A part from the stores, or else a new one."""
    now, stored = parts.fitted(forge, titan, part, mount), part in order.stores
    _require_suited(order.crew_of(titan), now)
    if stored:
        order.stores.remove(part)
    else:
        missile = forge.is_missile(part)
        cost = price_of(forge, part) if missile else parts.price(forge, titan, part, mount)
        _pay(order, part, cost)
    titan.design, titan.has_mind = now.design, now.has_mind
    if forge.rating(titan.design) > forge.rating(titan.pattern):
        titan.pattern = titan.design
    forge.tell(order, f"fits {part} to {titan.id}, {'from stores' if stored else f'for {cost}'}.")


def strip(forge: Forge, order: Order, titan: Titan, part: str, mount: Part | None = None) -> None:
    titan.design = parts.stripped(forge, titan, part, mount)
    order.stores.append(part)
    forge.tell(order, f"takes {part} off {titan.id}, and stores it.")


def needed_for(order: Order, extra: int) -> int:
    """The score on two dice that grants an appeal."""
    return GRANTED - order.honour + extra // PER_POINT


def appeal(forge: Forge, order: Order, extra: int) -> None:
    if not order.may_appeal:
        raise IllegalAnswerError("Appeals", f"{order} may make one appeal after each battle")
    if extra < 1:
        raise IllegalAnswerError("Appeals", f"ask for at least 1 point, not {extra}")
    order.may_appeal, needs, score = False, needed_for(order, extra), forge.roll() + forge.roll()
    order.armoury += extra * (score >= needs)
    answer = "granted" if score >= needs else "denied"
    forge.tell(order, f"appeals for {extra} points, needs {needs}+, rolls {score}: {answer}.")


def train(forge: Forge, order: Order, crew: Crew, skill: Skill) -> None:
    if skill in crew.skills:
        raise IllegalAnswerError("Skills", f"{crew.id} has {skill} already")
    if len(crew.skills) >= (most := experience.skills_earned(crew.experience)):
        fault = f"{crew.id} has {crew.experience} experience points, which earn {most} skills"
        raise IllegalAnswerError("Skills", fault)
    trained = crew.model_copy(update={"skills": [*crew.skills, skill]})
    for titan in order.titans:
        _require_suited(trained if titan.id == crew.titan else None, titan)
    crew.skills = trained.skills
    forge.tell(order, f"{crew.id} learns {skill}.")


def assign(forge: Forge, order: Order, crew: Crew, titan: Titan) -> None:
    """Put a crew in a Titan. Any that is there takes its old place, if it can."""
    _require_suited(crew, titan)
    if other := order.crew_of(titan):
        vacated = [each for each in order.titans if each.id == crew.titan and suits(other, each)]
        other.titan = vacated[0].id if vacated else None
    crew.titan = titan.id
    forge.tell(order, f"{crew.id} takes over {titan.id}.")


def crew_up(forge: Forge, order: Order) -> None:
    """Recruit while there are more Titans than crews, and put the best in the dearest."""
    while len(order.crews) < len(order.titans):
        score = forge.roll() + forge.roll() + order.honour // 5
        level = [name for name, least in _RECRUITS.items() if score >= least][-1]
        order.crews_made = _next_number(order, f"{order.prefix}c", order.crews_made)
        name = f"{order.prefix}c{order.crews_made}"
        order.crews.append(Crew(id=name, experience=experience.LEVELS[level]))
        forge.tell(order, f"recruits {name}, scores {score}: {level}.")
    spare = [crew for crew in order.crews if not (crew.titan or crew.out_for)]
    spare.sort(key=lambda crew: -crew.experience)
    for titan in sorted(order.titans, key=lambda titan: -forge.rating(titan.design)):
        if not order.crew_of(titan) and (crew := next((c for c in spare if suits(c, titan)), None)):
            spare.remove(crew)
            crew.titan = titan.id
