"""`battles.jsonl`: each battle's outcome, written as it comes. Reading it takes little memory."""

import codecs
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from sim.studies.errors import StudyError
from sim.studies.outcomes import Outcome
from sim.studies.plans import VERSION
from terrain.files import replacing

_HEADER = json.dumps({"format": "hulldown-study-battles", "version": VERSION}).encode() + b"\n"


def has_battles(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > len(_HEADER)


class Journal:
    def __init__(self, path: Path) -> None:
        """Open or begin a journal. A last line that a crash cut short is dropped."""
        self.path = path
        self._file = path.open("ab")
        try:
            whole = self._survey()
            if whole < self._file.tell():
                self._file.truncate(whole)
            if not whole:
                self._write(_HEADER)
        except BaseException:
            self._file.close()
            raise

    def missing(self, battles: int) -> Iterator[int]:
        """Those of the first so many battles that it lacked when it was opened or last sorted."""
        return (n for n in range(self._unbroken, battles) if n not in self._ahead)

    def count_missing(self, battles: int) -> int:
        return max(battles - self._unbroken, 0) - sum(n < battles for n in self._ahead)

    def add(self, line: str) -> None:
        self._write(line.encode() + b"\n")

    def sort(self, *, drop_failures: bool = False) -> None:
        """Put the lines in order, so that the file is the same however the work was shared."""
        self.close()
        with replacing(self.path) as draft, draft.open("wb") as file:
            file.write(_HEADER)
            for outcome, line in self._in_order():
                if not (drop_failures and outcome.failure):
                    file.write(line.strip() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._file = self.path.open("ab")
        self._survey()

    def outcomes(self, battles: int) -> Iterator[Outcome]:
        """The first so many, once it is sorted."""
        return (outcome for outcome, _, _ in islice(self._entries(), battles))

    def close(self) -> None:
        with suppress(OSError):  # a full disk has been reported already
            self._file.close()

    def _write(self, line: bytes) -> None:
        try:
            self._file.write(line)
            self._file.flush()
        except OSError as error:
            raise StudyError(f"{self.path}: cannot be written: {error.strerror}") from None

    def _survey(self) -> int:
        """Find its battles: an unbroken run from 0, and a few ahead. Returns its sound bytes."""
        self._unbroken, self._ahead = 0, set[int]()
        with self.path.open("rb") as file:
            whole = len(first) if (first := file.readline()).endswith(b"\n") else 0
        for outcome, line, start in self._entries():
            whole = start + len(line)
            if outcome.battle >= self._unbroken:
                self._ahead.add(outcome.battle)
            while self._unbroken in self._ahead:
                self._ahead.remove(self._unbroken)
                self._unbroken += 1
        return whole

    def _entries(self) -> Iterator[tuple[Outcome, bytes, int]]:
        """Each whole line, with where it starts."""
        with self.path.open("rb") as file:
            # A user may delete a line, in an editor that has its own way of saving.
            if not _HEADER.startswith(file.readline().removeprefix(codecs.BOM_UTF8).strip()):
                raise StudyError(f"{self.path}: is not a study's battles in version {VERSION}")
            start = file.tell()
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):
                    return
                try:
                    if line.strip():
                        yield Outcome.model_validate_json(line), line, start
                except ValidationError:
                    raise StudyError(
                        f"{self.path}: line {number} is damaged:"
                        " delete that line, and its battle will be played again"
                    ) from None
                start += len(line)

    def _in_order(self) -> Iterator[tuple[Outcome, bytes]]:
        """Lines come nearly in order, so only the places of the early ones need be remembered."""
        due, early = 0, dict[int, int]()
        with self.path.open("rb") as file:

            def line_at(start: int) -> tuple[Outcome, bytes]:
                file.seek(start)
                return Outcome.model_validate_json(line := file.readline()), line

            for outcome, line, start in self._entries():
                if outcome.battle == due:
                    yield outcome, line
                    due += 1
                elif outcome.battle > due:
                    early.setdefault(outcome.battle, start)
                while due in early:
                    yield line_at(early.pop(due))
                    due += 1
            yield from (line_at(early[battle]) for battle in sorted(early))
