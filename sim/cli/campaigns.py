"""`campaign` and its commands."""

import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from sim.cli import terminal
from sim.cli.terminal import AsJson, Commanders, Force, UsageError, aside, say, say_json

if TYPE_CHECKING:
    from sim.games.epic1.campaign.forge import Forge

Word = TypeVar("Word", bound=StrEnum)

Roster = Annotated[Path, typer.Argument(metavar="ROSTER", help="From `campaign new`.")]
Order = Annotated[str, typer.Argument(metavar="ORDER", help="An Order's id, such as imperial.")]
Titan = Annotated[str, typer.Argument(metavar="TITAN", help="A Titan's id, such as I3.")]
Crew = Annotated[str, typer.Argument(metavar="CREW", help="A crew's id, such as Ic3.")]
Part = Annotated[
    str,
    typer.Argument(
        metavar="PART",
        help='Such as "las-cannon 2", void-shield, mind-impulse-units, cobra or warp-missile.',
    ),
]
Mount = Annotated[str | None, typer.Option("--at", metavar="MOUNT", help="Such as left-arm.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]


def example(output: Output, force: Force = False) -> None:
    """Write an editable, commented file of two Orders."""
    from sim.games.epic1.campaign.founding import EXAMPLE
    from terrain.files import read_text, write_text

    terminal.check_new(output, [], force)
    write_text(output, read_text(EXAMPLE))
    aside(f"Wrote {output}")


def new(
    output: Output,
    orders: Annotated[
        Path | None, typer.Argument(metavar="[ORDERS]", help="A file like `campaign example`'s.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeats a campaign.")] = None,
    force: Force = False,
) -> None:
    """Found two Orders, roll their crews, and write the roster."""
    from sim.games.epic1.campaign import founding, sheet

    terminal.announce_compiling()
    terminal.check_new(output, [orders], force)
    seed = secrets.randbelow(terminal.FRESH_SEEDS) if seed is None else seed
    forge = founding.found(orders or founding.EXAMPLE, seed)
    forge.roster.write(output)
    say("\n".join(sheet.lines(forge)))
    aside(f"Wrote {output}")


def _opened(path: Path) -> "Forge":
    from sim.games.epic1.campaign.inspection import opened

    return opened(path)


def show(
    roster: Roster,
    story: Annotated[bool, typer.Option("--story", help="Tell every battle and downtime.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show both Orders as they stand."""
    from sim.games.epic1.campaign import sheet

    forge = _opened(roster)
    if as_json:
        say_json(forge.roster.model_dump(mode="json"))
        return
    for report in forge.roster.reports if story else ():
        say("\n  ".join([sheet.headline(report), *report.downtime]) + "\n")
    say("\n".join(sheet.lines(forge)))


def play(
    roster: Roster,
    until: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Go on until N battles are fought in all."),
    ] = None,
    commanders: Commanders = "tactician,tactician",
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An existing folder for the records.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Tell only the results.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fight the next battle and take its downtime. The roster is saved after each battle."""
    from sim import library
    from sim.games.epic1.campaign import battles, sheet
    from terrain.limits import MOST_CAMPAIGN_BATTLES

    if (until or 0) > MOST_CAMPAIGN_BATTLES:
        raise UsageError(f"--until: a campaign has at most {MOST_CAMPAIGN_BATTLES:,} battles")
    terminal.announce_compiling()
    forge, names = _opened(roster), terminal.commander_names(commanders, 2)
    fought = forge.roster.battles
    paths = {
        number: records and records / f"battle-{number:03}.jsonl"
        for number in range(fought + 1, (until or fought + 1) + 1)
    }
    terminal.check_outputs([roster, paths.get(fought + 1)], [])
    for path in paths.values():
        with redirect_stdout(sys.stderr):  # a user's own commander may print
            battle = battles.fight(
                forge, lambda scenario, seed: library.play(scenario, seed, names)
            )
        if battle and path:
            # One that is the same was written just before this campaign was stopped.
            if path.exists() and path.read_bytes() != str(battle.record).encode():
                raise UsageError(f"{path}: is the record of another battle: name another folder")
            battle.record.write(path)
        forge.roster.write(roster)
        report = forge.roster.reports[-1]
        told = "\n  ".join([sheet.headline(report), *(() if quiet else report.downtime)])
        (aside if as_json else say)(told)
        sys.stdout.flush()
    if not paths:
        aside(f"The campaign is at battle {fought} already.")
    if as_json:
        say_json([report.model_dump(mode="json") for report in forge.roster.reports[fought + 1 :]])


@contextmanager
def _amending(path: Path) -> Iterator["Forge"]:
    """The roster is saved before any die is shown."""
    from sim.games.epic1.campaign import workshop

    forge = _opened(path)
    told = len(notes := forge.roster.reports[-1].downtime)
    yield forge
    for order in forge.roster.orders:
        workshop.crew_up(forge, order)
    forge.roster.write(path)
    say("\n".join(notes[told:]))


def _among(what: str, given: str, known: "list[Word]") -> Word:
    from terrain.spelling import spelt_as
    from terrain.validation import unknown

    words = {str(word): word for word in known}
    if (word := words.get(spelt_as(given, words))) is None:
        raise UsageError(unknown(what, given, words))
    return word


def buy(
    roster: Roster,
    order: Order,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A card, a design or a missile.")],
) -> None:
    """Requisition a Titan or a support missile."""
    from sim.games.epic1.campaign import workshop
    from terrain.spelling import spelt_as

    with _amending(roster) as forge:
        workshop.buy(forge, forge.order(order), spelt_as(name, workshop.for_sale(forge)))


def _refit(roster: Path, titan: str, part: str, mount: str | None, fits: bool) -> None:
    from sim.games.epic1.campaign import parts, workshop
    from sim.games.epic1.titans.chassis import MOUNTS

    place = _among("mount", mount, list(MOUNTS)) if mount else None
    with _amending(roster) as forge:
        step = workshop.fit if fits else workshop.strip
        step(forge, *forge.titan(titan), parts.spelt(forge, part), place)


def fit(roster: Roster, titan: Titan, part: Part, mount: Mount = None) -> None:
    """Fit a part from the stores, or else requisition it."""
    _refit(roster, titan, part, mount, fits=True)


def strip(roster: Roster, titan: Titan, part: Part, mount: Mount = None) -> None:
    """Take a weapon or missile off a Titan, and store it."""
    _refit(roster, titan, part, mount, fits=False)


def salvage(
    roster: Roster,
    hulk: Annotated[str, typer.Argument(metavar="HULK", help="The fallen Titan's id.")],
    whole: Annotated[bool, typer.Option("--whole", help="Take it whole, to repair.")] = False,
) -> None:
    """Strip a hulk for parts."""
    from sim.games.epic1.campaign.salvage import recover, strip

    with _amending(roster) as forge:
        (recover if whole else strip)(forge, *forge.hulk(hulk))


def appeal(
    roster: Roster,
    order: Order,
    points: Annotated[int, typer.Argument(metavar="POINTS", max=10**6)],
) -> None:
    """Ask for more armoury points."""
    from sim.games.epic1.campaign import workshop

    with _amending(roster) as forge:
        workshop.appeal(forge, forge.order(order), points)


def assign(roster: Roster, crew: Crew, titan: Titan) -> None:
    """Put a crew in another Titan."""
    from sim.games.epic1.campaign import workshop
    from sim.games.epic1.campaign.forge import named

    with _amending(roster) as forge:
        order, chosen = forge.crew(crew)
        workshop.assign(forge, order, chosen, named("Titan", titan, order.titans))


def train(
    roster: Roster,
    crew: Crew,
    skill: Annotated[str, typer.Argument(metavar="SKILL", help="Such as accuracy.")],
) -> None:
    """Choose a skill that a crew has earned."""
    from sim.games.epic1.campaign import workshop
    from sim.games.epic1.titans.experience import Skill

    with _amending(roster) as forge:
        workshop.train(forge, *forge.crew(crew), _among("skill", skill, list(Skill)))


COMMANDS: tuple[Callable[..., None], ...] = (
    example,
    new,
    show,
    play,
    salvage,
    appeal,
    buy,
    fit,
    strip,
    assign,
    train,
)
