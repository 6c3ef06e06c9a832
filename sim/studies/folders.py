"""A study's folder: claiming it, and refusing one that holds anything else."""

import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sim.standalone import as_toml
from sim.studies.changes import changes
from sim.studies.errors import StudyError
from sim.studies.journal import Journal, has_battles
from sim.studies.locks import try_lock
from sim.studies.own_commanders import unpack
from sim.studies.plans import FORMAT, VERSION, Plan
from terrain.files import read_text, read_toml, write_text
from terrain.parsing import check_json, check_version
from terrain.validation import validated

PLAN, SCENARIO, JOURNAL = "study.json", "scenario.toml", "battles.jsonl"
_LOCK, _DRAFTS = ".lock", ".hulldown-"
_MOST_DIFFERENCES = 8


class Folder(NamedTuple):
    path: Path
    plan: Plan
    journal: Journal


@contextmanager
def claimed(path: Path, plan: Plan, *, variant: bool = False) -> Iterator[Folder]:
    """A folder for this process alone, which is new or holds the same study."""
    with ExitStack() as held:
        try:
            _refuse_foreign(path)
            path.mkdir(parents=True, exist_ok=True)
            if not try_lock(held.enter_context((path / _LOCK).open("ab"))):
                raise StudyError(f"{path}: another study is running there: wait, or stop it first")
            begun = has_battles(path / JOURNAL)
            plan = _resumed(path, plan, variant) if begun else _begun(path, plan)
            for draft in path.glob(f"{_DRAFTS}*"):  # left by a run that was killed
                shutil.rmtree(draft, ignore_errors=True)
            unpack(plan.commander_files, path / "commanders")
            journal = held.enter_context(closing(Journal(path / JOURNAL)))
        except OSError as error:
            raise StudyError(f"{path}: cannot hold a study: {error.strerror}") from None
        yield Folder(path, plan, journal)


def refuse_mixing(folder: Folder, plan: Plan) -> None:
    """A study of another release may be read, but new battles would not be like its own."""
    if upgrades := list(plan.upgrades(folder.plan)):
        raise StudyError(
            f"{folder.path}: cannot take more battles: {'; '.join(upgrades)}."
            " Name another folder, or a smaller -n to report on those that it has."
        )


def _refuse_foreign(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise StudyError(f"{path}: is a file: name a folder")
    if (path / PLAN).exists():
        # A folder may come from someone else, and must not lead us to files outside it.
        for each in (path / PLAN, *path.iterdir(), *(path / "commanders").rglob("*")):
            if each.is_symlink() or not (each.is_file() or each.is_dir()):
                raise StudyError(f"{each}: is a link or a device: remove it from the study")
        _stored(path)
    elif path.is_dir():
        names = (each.name for each in path.iterdir())
        if strangers := sorted(n for n in names if not n.startswith((_LOCK, _DRAFTS, ".DS_Store"))):
            raise StudyError(
                f"{path}: is not a study, and holds {strangers[0]}: name a new or empty folder"
            )


def _stored(path: Path) -> Plan:
    text = read_text(path / PLAN)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise StudyError(f"{path / PLAN}: is damaged, or is not Hulldown's: name another folder")
    check_version(data.get("version"), VERSION, path / PLAN)
    check_json(data, path / PLAN)
    return validated(Plan, data, path / PLAN)


def _begun(path: Path, plan: Plan) -> Plan:
    """With no battle to lose, a plan that was stored by a false start gives way."""
    write_text(path / PLAN, json.dumps(plan.model_dump(), indent=1) + "\n")
    write_text(path / SCENARIO, as_toml(plan.scenario))
    return plan


def _resumed(path: Path, plan: Plan, variant: bool) -> Plan:
    stored, copy = _stored(path), path / SCENARIO
    if not copy.exists():
        write_text(copy, as_toml(stored.scenario))
    elif edit := next(changes(stored.scenario, read_toml(copy)), None):
        raise StudyError(
            f"{copy}: has been edited, so it no longer replays the study's battles: {edit}."
            " Move it elsewhere, and it will be written afresh."
        )
    if found := list(plan.differences(stored)):
        if len(found) > _MOST_DIFFERENCES:
            found[_MOST_DIFFERENCES:] = [f"and {len(found) - _MOST_DIFFERENCES} more"]
        advice = "Name another folder, or delete this one to begin again."
        if variant:
            advice = "Give the variant's file a new name, or delete this folder to begin it again."
        elif not any(plan.model_copy(update={"scenario": stored.scenario}).differences(stored)):
            advice += f" To compare the two, study {copy} --versus the changed file."
        raise StudyError("\n  ".join([f"{path}: holds a different study:", *found]) + f"\n{advice}")
    # Only labels are taken from the folder: what is run and written is what was asked for.
    return plan.model_copy(update=stored.model_dump(include={"name", "release", "rules_revision"}))
