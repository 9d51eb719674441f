"""How the store fails. Each message is fit to show to an operator."""


class StoreError(Exception):
    pass


class NoStore(StoreError):
    """There is no such file, or the database has no store in it."""


class StoreBusy(StoreError):
    """Another process holds the right to write."""


class Unavailable(StoreError):
    """The database did not answer. A write may or may not have happened."""


class Unreachable(Unavailable):
    """The folder or bucket of an archive did not answer. The database itself may be well."""


class Conflict(StoreError):
    """A write broke a uniqueness rule, and none of it happened."""


class VersionTaken(Conflict):
    """Someone else wrote to the stream, so the writer's state is stale."""


class ParentMissing(Conflict):
    """An append's parent is not its stream's head, so the writer's state is stale."""


class CommandIdTaken(Conflict):
    pass


class SeatTaken(Conflict):
    """The player has a seat already."""


class Damaged(StoreError):
    """A stream cannot be trusted from this version on."""

    def __init__(self, stream: str, version: int, problem: str) -> None:
        super().__init__(f"{stream} is damaged at version {version}: {problem}")
        self.stream, self.version, self.problem = stream, version, problem


class TooNew(StoreError):
    """A commit is sound, but this release cannot read it. That is no damage."""

    def __init__(self, stream: str, version: int, problem: str) -> None:
        super().__init__(f"{stream} needs a newer release at version {version}: {problem}")
        self.stream, self.version, self.problem = stream, version, problem


class FoldFailed(TooNew):
    """A fold raised on a sound commit, so the fault is the program's and not the store's."""


class Withheld(StoreError):
    """Nothing was written, because an older node of the cluster could not have read it."""


def first_line(error: BaseException) -> str:
    """Later lines may quote SQL or a player's text. Of SQLAlchemy's error, it is the driver's."""
    return str(getattr(error, "orig", None) or error).partition("\n")[0]
