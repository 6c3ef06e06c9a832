"""How the command follows a study as it runs. This is light enough for `--help` to import."""

from contextvars import ContextVar

TIME_LIMIT = 300.0
"""The seconds that one battle may take, unless a study is told otherwise."""


class Watcher:
    """Hears nothing. Workers' threads may call it."""

    def note(self, text: str) -> None:
        """Something is legal, but probably not meant."""

    def found(self, finished: int, wanted: int) -> None:
        """The folder is claimed, and has so many of the battles already."""

    def compiling(self) -> None:
        """A worker has kernels to compile."""

    def started(self) -> None:
        """The workers are ready."""

    def played(self, *, failed: bool) -> None:
        """One more battle is safely written."""


# Not an argument of `study`, whose signature is public and fixed.
watcher: ContextVar[Watcher] = ContextVar("watcher", default=Watcher())  # noqa: B039
