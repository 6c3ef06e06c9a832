"""`study`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import terminal
from sim.cli.terminal import Armies, AsJson, Commanders, OnTable, UsageError, aside, say_json
from sim.studies.watching import TIME_LIMIT

INTERRUPTED = 130


def study(
    scenario: Annotated[
        str, typer.Argument(metavar="SCENARIO", help="A file, or a name from `hulldown list`.")
    ],
    battles: Annotated[
        int,
        typer.Option("--battles", "-n", metavar="N", min=1, help="How many, with --swap too."),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="A new folder, or one to resume."),
    ],
    seed: Annotated[int, typer.Option(metavar="N", help="The first of the seeds.")] = 0,
    commanders: Commanders = "tactician,tactician",
    swap: Annotated[
        bool, typer.Option("--swap", help="Play each seed again with the commanders swapped.")
    ] = False,
    versus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VARIANT",
            help="Compare another scenario, or a roster for the first side, on the same seeds.",
        ),
    ] = None,
    table: OnTable = None,
    armies: Armies = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="K", min=1, help="Local processes. One for each core if none."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this dask cluster instead.")
    ] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="A battle that takes longer has failed.")
    ] = TIME_LIMIT,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Play the battles that failed again.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play many battles, and report win rates, losses and maps. The same command resumes."""
    from sim.cli.study_report import Progress, tell
    from sim.studies import running

    if versus and versus[1:]:
        raise UsageError("give one --versus at a time, with the same -o: the base is played once")
    if scheduler and workers:
        terminal.warn(["--workers is for local processes: every worker of the cluster is used"])
    progress = Progress()
    try:
        with redirect_stdout(sys.stderr), progress.watching():  # a user's commander may print
            summary = running.study(
                scenario,
                battles,
                output,
                seed=seed,
                commanders=commanders.split(","),
                swap=swap,
                versus=versus[0] if versus else None,
                table=table,
                armies=armies or (),
                workers=workers,
                scheduler=scheduler,
                time_limit=time_limit,
                retry_failed=retry_failed,
            )
    except KeyboardInterrupt:
        kept = f" with {progress.finished:,} of {progress.wanted:,} battles kept in {output}"
        aside(f"Stopped{kept * bool(progress.wanted)}. The same command resumes.")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        say_json(summary.to_json())
    else:
        tell(summary)
    aside(f"Wrote CSV files and charts in {output}")
    if summary.versus:
        variant = output / running.variant_folder(summary.versus.scenario)
        aside(f"Wrote the variant's, and the comparison, in {variant}")
