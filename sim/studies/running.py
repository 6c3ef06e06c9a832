"""A study from start to finish."""

import json
import math
import os
import re
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sim.engine.dice import checked_seed
from sim.files import Source, find_scenario, is_roster
from sim.studies.changes import changes
from sim.studies.cluster import ClusterCrew
from sim.studies.comparisons import compared, stand_ins
from sim.studies.dealing import Crew, Dealer, Fixture
from sim.studies.errors import StudyError
from sim.studies.findings import Findings
from sim.studies.folders import SCENARIO, Folder, claimed, refuse_mixing
from sim.studies.local import LocalCrew, cores
from sim.studies.plans import Plan, make_plan
from sim.studies.reports import write_comparison, write_report
from sim.studies.summaries import Summary
from sim.studies.watching import TIME_LIMIT, Watcher, watcher
from sim.studies.workers import Job
from terrain.limits import MOST_STUDY_BATTLES, MOST_WORKERS


def study(
    scenario: Source,
    battles: int,
    folder: Source | None = None,
    *,
    seed: int = 0,
    commanders: Sequence[str] = ("tactician", "tactician"),
    swap: bool = False,
    versus: Source | None = None,
    table: Source | None = None,
    armies: Sequence[Source] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float = TIME_LIMIT,
    retry_failed: bool = False,
) -> Summary:
    """Play so many battles of a scenario, and as many of a variant if it is `versus` one.

    A variant is another scenario, or a roster to take the first side's place.
    A `folder` keeps them with their CSV files and charts, and the same call resumes there.
    """
    _check_options(battles, workers, scheduler, time_limit)
    seed, watch = checked_seed(seed), watcher.get()
    subjects = _subjects(scenario, versus, armies)
    plans = _plans(subjects, table, seed, commanders, swap, watch)
    with ExitStack() as held:
        home = Path(held.enter_context(tempfile.TemporaryDirectory()) if folder is None else folder)
        paths = [home, *(home / variant_folder(plan.name) for plan in plans[1:])]
        folders = [
            held.enter_context(claimed(path, plan, variant=path != home))
            for path, plan in zip(paths, plans, strict=True)
        ]
        if retry_failed or any(each.journal.count_missing(battles) for each in folders):
            for each, plan in zip(folders, plans, strict=True):
                refuse_mixing(each, plan)
        if retry_failed:
            for each in folders:
                each.journal.sort(drop_failures=True)
        played = sum(each.journal.count_missing(battles) for each in folders)
        watch.found(battles * len(folders) - played, battles * len(folders))
        seconds = 0.0
        if played:
            job = Job(json.dumps([each.plan.model_dump() for each in folders]), time_limit)
            size = min(workers or cores(), played)
            crew = (
                ClusterCrew(job, scheduler) if scheduler else LocalCrew(job, size, watch.compiling)
            )
            with closing(crew):
                seconds = _play(crew, folders, battles, played, watch)
        replayed = [
            subject.arguments(table) if folder is None else [str(path / SCENARIO)]
            for subject, path in zip(subjects, paths, strict=True)
        ]
        # Two rosters differ in every entry, which is not worth telling.
        edits = [] if subjects[-1].name else list(changes(plans[0].scenario, plans[-1].scenario))
        summary = _conclude(folders, battles, replayed, edits, write=folder is not None)
    return replace(summary, played=played, seconds=round(seconds, 6))


def variant_folder(name: str) -> str:
    """
    >>> variant_folder("space-marine/convoy")
    'versus-space-marine-convoy'
    """
    return "versus-" + re.sub(r"[^\w.-]+", "-", name)


def _check_options(
    battles: int, workers: int | None, scheduler: str | None, time_limit: float
) -> None:
    for what, count, most in (
        ("battles", battles, MOST_STUDY_BATTLES),
        ("workers", 1 if workers is None else workers, MOST_WORKERS),
    ):
        if not (isinstance(count, int) and 1 <= count <= most):
            fault = f"must be a whole number from 1 to {most:,}, not {count!r}"
            raise StudyError(f"the number of {what} {fault}")
    if not 0 < time_limit <= math.inf:
        raise StudyError(f"the time limit must be more than 0 seconds, not {time_limit}")
    if scheduler is not None and not scheduler.strip():
        raise StudyError("the scheduler's address is empty: give one such as tcp://127.0.0.1:8786")


class _Subject(NamedTuple):
    """The base or the variant."""

    scenario: Source
    armies: Sequence[Source]
    name: str | None = None
    """That of a roster which is the variant."""

    def arguments(self, table: Source | None) -> list[str]:
        """What `hulldown play` is given to find it."""
        words = [self.scenario, *(() if table is None else ("--table", table))]
        words += [word for army in self.armies for word in ("--army", army)]
        return [os.fspath(word) for word in words]


def _subjects(scenario: Source, versus: Source | None, armies: Sequence[Source]) -> list[_Subject]:
    base = _Subject(scenario, [armies] if isinstance(armies, str | os.PathLike) else armies)
    if versus is None:
        return [base]
    if is_roster(Path(versus)):
        name, path = find_scenario(Path(versus))
        return [base, _Subject(scenario, [path, *base.armies[1:]], name)]
    return [base, _Subject(versus, base.armies)]


def _plans(
    subjects: Sequence[_Subject],
    table: Source | None,
    seed: int,
    commanders: Sequence[str],
    swap: bool,
    watch: Watcher,
) -> list[Plan]:
    made = [
        make_plan(scenario, table, seed, commanders, swap, armies, name)
        for scenario, armies, name in subjects
    ]
    plans = [plan for plan, _ in made]
    notes = [note for _, warnings in made for note in warnings]
    if swap and len(set(plans[0].commanders)) == 1:
        notes.append(
            "with one commander on both sides, --swap plays each seed's battle twice:"
            " without it, the same number of battles gives narrower intervals"
        )
    if plans[1:] and not any(changes(plans[0].scenario, plans[1].scenario)):
        notes.append("the two variants are the same")
    for note in dict.fromkeys(notes):
        watch.note(note)
    return plans


def _play(crew: Crew, folders: list[Folder], battles: int, count: int, watch: Watcher) -> float:
    """Play what the folders lack, and return the seconds that it took."""
    fixtures = (
        Fixture(number, battle, *each.plan.seat(battle))
        for number, each in enumerate(folders)
        for battle in each.journal.missing(battles)
    )
    writing = threading.Lock()

    def keep(fixture: Fixture, outcome: str) -> None:
        with writing:
            folders[fixture.plan].journal.add(outcome)
            watch.played(failed="failure" in json.loads(outcome))

    crew.prepare()
    watch.started()
    began = time.perf_counter()
    crew.play(Dealer(fixtures, count), keep)
    return time.perf_counter() - began


def _conclude(
    folders: list[Folder], battles: int, replayed: list[list[str]], edits: list[str], *, write: bool
) -> Summary:
    found = []
    for each, scenario in zip(folders, replayed, strict=True):
        each.journal.sort()
        found.append(Findings(each.plan, each.journal.outcomes(battles), scenario))
    summary = found[0].summary()
    if write:
        write_report(folders[0], found[0], summary)
    if len(folders) == 1:
        return summary
    ours, theirs = (each.journal.outcomes(battles) for each in folders)
    variant = compared(found[0], found[1], zip(ours, theirs, strict=True))
    if write:
        write_report(folders[1], found[1], variant)
        write_comparison(folders[1], summary, variant, stand_ins(summary, variant) + edits)
    return replace(summary, versus=variant)
